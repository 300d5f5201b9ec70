#include "ui/opener.hpp"

#include <QDropEvent>
#include <QFile>
#include <QFileInfo>
#include <QMimeData>
#include <QSettings>

#include "core/compare/request_loading.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/system/throwaway_folder.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/model/examples.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/model/modes.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int mostRecent = 10;

/// Whether a file is a program or a script, and not an array.
bool isProgram(const QString& path) {
  QFile file(path);
  if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) return false;
  const QByteArray start = file.read(4);
  return path.endsWith(".py") || start == "\177ELF" ||
         (start.startsWith("#!") && start.contains('/') && QFileInfo(path).isExecutable());
}

void addToRecent(const std::vector<std::string>& sources) {
  if (std::ranges::any_of(sources, isThrowaway)) return;
  QStringList entry;
  for (const std::string& source : sources)
    entry << (source.starts_with(Source::pattern_prefix) ? qs(source)
                                                         : QFileInfo(qs(source)).absoluteFilePath());
  QVariantList recent = QSettings().value("recent").toList();
  recent.removeIf([&](const QVariant& old) { return old.toStringList() == entry; });
  recent.prepend(entry);
  QSettings().setValue("recent", recent.mid(0, mostRecent));
}

/// A capture's experiment comes with it, so the other side stays only if it can run that.
void takeSideFromCapture(DocumentState& state, std::size_t side, const std::string& path) {
  const Side other = state.request.sides[side == 0 ? state.request.sides.size() - 1 : 0];
  std::vector<std::string> captures{path};
  const bool isRecorded = !is_live(other) && std::get<Run>(other).origin == Run::Origin::recorded;
  if (isRecorded && !state.captures.empty())
    captures.insert(side == 0 ? captures.end() : captures.begin(), state.captures.front());
  const DocumentState before = std::exchange(state, load({captures}));
  std::tie(state.mode, state.compares, state.display, state.files) =
      std::tie(before.mode, before.compares, before.display, before.files);
  if (captures.size() > 1 || isRecorded) return;
  std::vector<Side>& sides = state.request.sides;
  const auto own = std::find_if(sides.rbegin(), sides.rend(), [](const Side& run) {
    return !is_live(run) && source_of(run) != reference_engine;
  });
  sides = {other, own != sides.rend() ? *own : sides.back()};
  if (side == 0) std::swap(sides[0], sides[1]);
}

}  // namespace

QStringList localFilesIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

Opener::Opener(QWidget& window, Document& document, Talk& talk, DataListModel& dataModel)
    : window_(window), document_(document), talk_(talk), dataModel_(dataModel) {
  window.setAcceptDrops(true);
  window.installEventFilter(this);
  connect(&document, &Document::loadFailed, this, &Opener::ask);
  connect(&document, &Document::requestChanged, this, [this] {
    if (document_.error().isEmpty()) attempt_ = nullptr;
  });
}

void Opener::attempt(std::vector<std::string> sources, Attempt action) {
  sources_ = std::move(sources);
  attempt_ = std::move(action);
  attempt_(sources_);
}

void Opener::ask(const std::exception_ptr& error) {
  if (!attempt_) return;
  const auto retryWith = [this](const std::string& path) {
    return [this, path, sources = sources_, action = attempt_](const std::string& items) mutable {
      auto source = std::ranges::find(sources, path);
      if (source == sources.end())
        source = std::ranges::find_if(sources,
                                      [&](const std::string& text) { return text.starts_with(path + "::"); });
      if (source != sources.end()) *source = with_item(path, items);
      attempt(sources, action);
    };
  };
  try {
    std::rethrow_exception(error);
  } catch (const WhichVariable& question) {
    askForVariable(&window_, question, retryWith(question.path));
  } catch (const WhichLayout& question) {
    askForLayout(&window_, question, retryWith(question.path));
  } catch (const std::exception&) {
    return;  // It is shown above the pictures.
  }
  document_.report({});
}

void Opener::open(const OpenRequest& toOpen, const Preparation& prepare) {
  QStringList paths;
  std::ranges::transform(toOpen.sources, std::back_inserter(paths), qs);
  if (!paths.empty() && paths.size() <= 2 && std::ranges::all_of(paths, isProgram))
    return Q_EMIT programsGiven(paths);
  if (toOpen.sources.size() == 1 && lower_case(toOpen.sources.front()).ends_with(Talk::extension)) {
    addToRecent(toOpen.sources);
    return talk_.open(toOpen.sources.front());
  }
  attempt(toOpen.sources, [this, toOpen, prepare](const std::vector<std::string>& sources) {
    OpenRequest answered = toOpen;
    answered.sources = sources;
    document_.open([answered, prepare](const ShowEarly& showEarly) {
      DocumentState state = load(answered, showEarly);
      if (prepare) prepare(state.display->content);
      addToRecent(answered.sources);
      return state;
    });
  });
}

void Opener::openFiles(const QStringList& paths, bool runs) {
  OpenRequest toOpen{.runs = runs};
  for (const QString& path : paths) toOpen.sources.push_back(path.toStdString());
  for (const Side& side : document_.request().sides) {
    const auto* engine = std::get_if<std::string>(&side);
    if (engine != nullptr && EngineName::kind_of(*engine) != EngineName::Kind::injected &&
        *engine != reference_engine)
      toOpen.engines.push_back(*engine);
  }
  if (toOpen.engines.size() < 2) toOpen.engines = document_.state().engines;
  open(toOpen);
}

void Opener::openExample(const std::string& name, const Preparation& prepare) {
  const DifferenceMode difference = document_.state().display->content.options.difference;
  document_.open(
      [&example = exampleNamed(name), difference, prepare](const ShowEarly& /*showEarly*/) {
        DocumentState state = loadExample(example);
        state.display->content.options.difference = difference;
        if (prepare) prepare(state.display->content);
        return state;
      },
      Opened::example);
  example_ = name;
}

void Opener::stepExample(int steps) {
  const std::string& from = document_.isOpening(Opened::example) ? example_ : document_.state().example;
  const Index at = std::ranges::find(examples(), from, &Example::name) - examples().begin();
  openExample(examples()[wrapped(at + steps, std::ssize(examples()))].name);
}

void Opener::take(const Offer& offer) {
  if (offer.question.empty()) return open(offer.toOpen);
  askForFiles(&window_, qs(offer.question), false,
              [this, toOpen = offer.toOpen](const QStringList& paths) mutable {
                toOpen.sources.push_back(paths.front().toStdString());
                open(toOpen);
              });
}

void Opener::useAs(const std::string& source, Role role) {
  const bool isAlone = document_.request().sides.empty() && document_.state().viewing.source == source;
  if (!isAlone || role > Role::b) return dataModel_.assign(source, role);
  askForFiles(&window_, tr("Choose the other result"), false, [=, this](const QStringList& paths) {
    openFiles(role == Role::a ? QStringList(qs(source)) + paths : paths + QStringList(qs(source)));
  });
}

void Opener::chooseImage() {
  askForFiles(&window_, tr("Open an image, k-space or any array"), true,
              [this](const QStringList& paths) { openFiles(paths, true); });
}

void Opener::chooseTwoResults() {
  askForFiles(&window_, tr("Choose both results, or first A"), true, [this](const QStringList& first) {
    if (first.size() > 1 || is_capture(first.front().toStdString())) return openFiles(first);
    askForFiles(&window_, tr("Choose B, to compare with %1").arg(QFileInfo(first.front()).fileName()), true,
                [this, first](const QStringList& others) { openFiles(first + others); });
  });
}

void Opener::chooseFiles() {
  askForFiles(&window_, tr("Open one file to view it, or more to compare them"), true,
              [this](const QStringList& paths) { openFiles(paths); });
}

void Opener::chooseResults() {
  askForFiles(&window_, tr("Choose results to compare with what is open"), true,
              [this](const QStringList& paths) {
                if (document_.state().viewing.data.empty()) return openFiles(paths);
                std::vector<std::string> chosen;
                for (const QString& path : paths) chosen.push_back(path.toStdString());
                attempt(chosen, [this](const std::vector<std::string>& sources) {
                  document_.amend([sources](DocumentState& state) { addResults(state, sources); });
                });
              });
}

void Opener::chooseFolder() {
  askForFolder(&window_, tr("Open a DICOM series, or a folder of numbered slices"),
               [this](const QStringList& paths) { openFiles(paths); });
}

void Opener::chooseDumpFolders() {
  askForFolder(&window_, tr("Choose A: the first program's folder of dumps"),
               [this](const QStringList& first) {
                 askForFolder(&window_, tr("Choose B: the second program's folder of dumps"),
                              [this, first](const QStringList& second) { openFiles(first + second); });
               });
}

void Opener::chooseReference() {
  if (!document_.state().series)
    return amendWithFile(tr("Choose the result in a higher precision"), setReference);
  askForFolder(
      &window_, tr("Choose the dumps of a run in a higher precision"), [this](const QStringList& paths) {
        document_.amend(
            [folder = paths.front().toStdString()](DocumentState& state) { setReference(state, folder); });
      });
}

void Opener::amendWithFile(const QString& title,
                           const std::function<void(DocumentState&, const std::string&)>& amendment) {
  askForFiles(&window_, title, false, [=, this](const QStringList& paths) {
    attempt({paths.front().toStdString()}, [=, this](const std::vector<std::string>& sources) {
      if (document_.request().sides.empty()) return open({sources});
      document_.amend([=](DocumentState& state) { amendment(state, sources.front()); });
    });
  });
}

void Opener::chooseInput() { amendWithFile(tr("Choose the input"), setInput); }

void Opener::chooseKernel(Domain domain) {
  amendWithFile(tr("Choose the kernel"), [domain](DocumentState& state, const std::string& source) {
    const ArrayRequest before = state.request;
    Experiment& experiment = state.request.experiment;
    experiment.kernel = source;
    experiment.kernel_domain = domain;
    if (domain == Domain::frequency) experiment.mode = Mode::circular;
    state.request.operands.kernel = load_array(source);
    dropOutdatedRuns(state, before);
  });
}

void Opener::chooseSide(std::size_t side) {
  amendWithFile(tr("Choose a result or a capture"), [side](DocumentState& state, const std::string& source) {
    if (is_capture(source)) return takeSideFromCapture(state, side, source);
    state.request.sides.at(side) = file_run(source, load_array(source));
    state.files.insert(source);
    state.example.clear();
    state.offer.reset();
  });
}

void Opener::chooseLibrary(std::size_t side) {
  askForFiles(&window_, tr("Choose a libcufft.so"), false, [this, side](const QStringList& paths) {
    document_.change([&](ArrayRequest& request) {
      const auto* current = std::get_if<std::string>(&request.sides.at(side));
      const std::string device = current != nullptr &&
                                         EngineName::kind_of(*current) == EngineName::Kind::cuda &&
                                         EngineName::machine_of(*current).empty()
                                     ? current->substr(0, current->find('@'))
                                     : "cuda:0";
      request.sides.at(side) = device + "@" + paths.front().toStdString();
    });
  });
}

void Opener::fillRecent(QMenu& menu) {
  menu.clear();
  for (const QVariant& entry : QSettings().value("recent").toList()) {
    QStringList names;
    for (const QString& source : entry.toStringList()) names << qs(short_name(source.toStdString()));
    menu.addAction(escapedMnemonics(names.join(", ")), this,
                   [this, entry] { openFiles(entry.toStringList()); });
  }
  if (menu.isEmpty()) menu.addAction(tr("Nothing yet"))->setEnabled(false);
}

bool Opener::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
  auto* drop = static_cast<QDropEvent*>(event);
  const QStringList paths = localFilesIn(*drop->mimeData());
  if (paths.empty()) return false;
  drop->acceptProposedAction();
  if (event->type() == QEvent::Drop) openFiles(paths);
  return true;
}

}  // namespace fftscope::ui
