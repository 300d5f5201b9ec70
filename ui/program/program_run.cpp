#include "ui/program/program_run.hpp"

#include <sys/prctl.h>
#include <unistd.h>
#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <csignal>

#include "core/array/error.hpp"
#include "core/record/lockstep/lockstep.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int feedIntervalMs = 30;
/// The window stays quick however much a program calls or prints.
constexpr std::size_t mostLinesAtOnce = 2500;
constexpr qsizetype mostPrintedAtOnce = 8192;

SourceSpan spanOf(const CallTable::Site& site) {
  const int line = QRegularExpression(R"(:(\d+)(,|$))").match(site.place).captured(1).toInt();
  return {site.place, site.path, line, line};
}

QStringList argumentsFor(const ProgramSetup& setup, const QString& capture, const QString& feed) {
  QStringList words{setup.port.isEmpty() ? "record" : "lockstep", "--capture", capture, "--call-feed", feed};
  if (setup.port.isEmpty())
    return words << "--"
                 << "/bin/sh"
                 << "-c" << setup.command;
  if (!setup.results.empty()) words << "--results" << setup.results;
  return words << "--" << setup.command << setup.port;
}

}  // namespace

ProgramRun::ProgramRun(Workspace& workspace) : workspace_(workspace) {
  process_.setProgram(QCoreApplication::applicationDirPath() + "/fftscope-cli");
  process_.setProcessChannelMode(QProcess::MergedChannels);
  process_.setStandardInputFile(QProcess::nullDevice());
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("PYTHONUNBUFFERED", "1");
  process_.setProcessEnvironment(environment);
  // The programs form a group that can be stopped as one, and they do not outlive the window.
  process_.setChildProcessModifier([] {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
  });
  polling_.setInterval(feedIntervalMs);
  connect(&polling_, &QTimer::timeout, this, &ProgramRun::poll);
  connect(&workspace.document(), &Document::opened, this, &ProgramRun::pointToVerdict);
  connect(&workspace.document(), &Document::opened, this, &ProgramRun::markIfOutdated);
  connect(&sources_, &QFileSystemWatcher::fileChanged, this, [this](const QString& path) {
    outdate(tr("%1 has changed since this run.").arg(QFileInfo(path).fileName()));
  });
  connect(&workspace.document(), &Document::loadFailed, this, [this](const std::exception_ptr& error) {
    if (!capture_.empty() && !isShown()) setStatus(qs(message_of(error)));
  });
}

ProgramRun::~ProgramRun() {
  if (process_.processId() <= 0) return;
  kill(-static_cast<pid_t>(process_.processId()), SIGTERM);
  process_.waitForFinished(2000);
}

void ProgramRun::start(const ProgramSetup& setup) {
  if (setup.command.isEmpty()) throw InputError("Type the command that runs your program.");
  if (!QFileInfo(setup.folder).isDir()) throw InputError(setup.folder.toStdString() + " is not a folder.");
  try {
    if (!folder_) folder_.emplace();
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(std::string("There is no room for the recording: ") + error.what());
  }
  const QString stem = qs(folder_->root().string()) + QString("/run-%1").arg(++runs_);
  if (feed_.isOpen()) feed_.remove();
  feed_.setFileName(stem + ".calls");
  outdate({});
  if (!sources_.files().empty()) sources_.removePaths(sources_.files());
  capture_.clear();
  wasStopped_ = false;
  table_.clear();
  process_.setWorkingDirectory(setup.folder);
  process_.setArguments(argumentsFor(setup, stem + ".h5", feed_.fileName()));
  process_.start();
  polling_.start();
  Q_EMIT started();
  setStatus(tr("Running…"));
}

void ProgramRun::stop() {
  if (process_.processId() <= 0) return;
  // The command line passes the signal on, and then still saves what it has found.
  group_ = static_cast<pid_t>(process_.processId());
  std::exchange(wasStopped_, true) ? kill(-group_, SIGKILL) : kill(group_, SIGTERM);
  setStatus(tr("Stopping… Press Stop again to kill it."));
}

bool ProgramRun::readFeed() {
  if (!feed_.isOpen() && !feed_.open(QIODevice::ReadOnly)) return false;
  std::vector<QJsonArray> lines;
  while (lines.size() < mostLinesAtOnce) {
    const qint64 start = feed_.pos();
    const QByteArray line = feed_.readLine();
    if (!line.endsWith('\n')) {
      feed_.seek(start);
      break;
    }
    if (const QJsonArray parts = QJsonDocument::fromJson(line).array(); !parts.empty())
      lines.push_back(parts);
  }
  table_.take(lines);
  return lines.size() == mostLinesAtOnce;
}

void ProgramRun::poll() {
  const bool hasEnded = process_.state() == QProcess::NotRunning;
  if (const QString text = decoder_(process_.readAll()); !text.isEmpty())
    Q_EMIT printed(text.size() > mostPrintedAtOnce ? "…\n" + text.last(mostPrintedAtOnce) : text);
  const bool isBehind = readFeed();
  if (!wasStopped_ && table_.callCount() > 0) {
    status_ = tr("Running: %1 so far.").arg(qs(counted(table_.callCount(), "call")));
    Q_EMIT progressed();
  }
  if (hasEnded && group_ > 0) kill(-std::exchange(group_, 0), SIGTERM);
  if (!hasEnded || isBehind) return;
  polling_.stop();
  openFindings();
}

void ProgramRun::openFindings() {
  const QString capture = feed_.fileName().chopped(6) + ".h5";
  if (process_.error() == QProcess::FailedToStart)
    return setStatus(tr("%1 cannot be started.").arg(process_.program()));
  if (!QFile::exists(capture))
    return setStatus(wasStopped_ ? tr("It was stopped before there was a verdict.")
                                 : tr("⚠ The check could not be made: the output says why."));
  if (table_.callCount() == 0) return setStatus(tr("⚠ No FFT was judged: the output says why."));
  capture_ = capture.toStdString();
  for (const CallTable::Site& site : table_.sites()) {
    if (QFile::exists(site.path)) sources_.addPath(site.path);
  }
  showFindings();
  setStatus((wasStopped_ ? tr("Stopped after %1.") : tr("Finished after %1."))
                .arg(qs(counted(table_.callCount(), "call"))));
}

void ProgramRun::moveTo(const std::string& capture, const std::string& path) {
  if (!isShown() || capture != capture_ || outdated_.contains(capture)) return;
  outdated_.erase(path);
  capture_ = path;
  showFindings();
}

void ProgramRun::outdate(const QString& reason) {
  if (capture_.empty() || !outdated_.insert(capture_).second) return;
  markIfOutdated();
  setStatus("⚠ " + reason + tr(" Run it again."));
}

void ProgramRun::markIfOutdated() {
  if (!workspace_.state().series) return;
  // A saved capture that the user opens as a file is a record of its own run, and so is not stale.
  const std::string source = workspace_.state().series->request->sources().front();
  if (outdated_.contains(source) && (isShown() || isThrowaway(source))) workspace_.series().markStale();
}

void ProgramRun::showFindings() {
  if (capture_.empty() || isShown()) return;
  workspace_.document().open([path = capture_](const ShowEarly& /*showEarly*/) {
    DocumentState state = load({{path}});
    state.title =
        state.series && state.series->calls.lockstep ? "Two programs in lockstep" : "A program's calls";
    return state;
  });
}

SourceSpan ProgramRun::spanBetween(const std::string& from, const std::string& to, bool isOfPartner) const {
  // Two programs can have files of one name, so a site must be of the right one.
  const auto spanAt = [&](const std::string& place) {
    const auto isIt = [&](const CallTable::Site& site) {
      return site.place == qs(place) && (site.calls == 0) == isOfPartner;
    };
    auto site = std::ranges::find_if(table_.sites(), isIt);
    if (site == table_.sites().end())
      site = std::ranges::find(table_.sites(), qs(place), &CallTable::Site::place);
    return spanOf(site != table_.sites().end() ? *site : CallTable::Site{.place = qs(place)});
  };
  SourceSpan span = spanAt(to);
  if (const SourceSpan start = spanAt(from);
      start.path == span.path && start.first > 0 && start.first < span.last)
    span.first = start.first;
  return span;
}

void ProgramRun::pointToVerdict() {
  if (!isShown()) return;
  const Comparison& series = *workspace_.state().series;
  const Lockstep* lockstep = series.calls.lockstep.get();
  const Index call = lockstep != nullptr ? lockstep->shown_call
                                         : to_integer(series.timeline.deciding_step().name).value_or(0);
  const bool isAtCall = lockstep != nullptr && lockstep->call == call;
  const int row = table_.settle(call, isAtCall ? lockstep->verdict : Verdict::identical);
  if (row < 0) return;
  Q_EMIT rowDecided(row);
  choose(row);
}

void ProgramRun::choose(int row) {
  const CallTable::Call call = table_.callAt(row);
  std::vector<SourceSpan> spans{spanOf(table_.sites().at(call.site))};
  if (call.partner >= 0) spans.insert(spans.begin(), spanOf(table_.sites().at(call.partner)));
  const Lockstep* lockstep = isShown() ? workspace_.state().series->calls.lockstep.get() : nullptr;
  if (lockstep != nullptr && lockstep->call == call.number && lockstep->where == Lockstep::Where::program) {
    const auto& [a, b] = lockstep->callers;
    spans = {spanBetween(a[0], a[1], true), spanBetween(b[0], b[1], false)};
  }
  Q_EMIT sourceChosen(spans);

  if (lockstep != nullptr && lockstep->shown_call != call.number)
    Q_EMIT workspace_.told(
        tr("Lockstep keeps the pictures of one call, which here is call %1.").arg(lockstep->shown_call));
  if (!isShown() || lockstep != nullptr) return;
  const std::vector<StepResult>& steps = workspace_.state().series->timeline.steps;
  const std::size_t step = std::ranges::find(steps, std::to_string(call.number), &Step::name) - steps.begin();
  if (step != workspace_.state().step) workspace_.series().showStep(step);
}

void ProgramRun::setStatus(const QString& status) {
  status_ = status;
  Q_EMIT changed();
}

}  // namespace fftscope::ui
