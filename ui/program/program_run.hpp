#pragma once

#include <QFile>
#include <QFileSystemWatcher>
#include <QProcess>
#include <QStringDecoder>

#include "core/system/throwaway_folder.hpp"
#include "ui/model/workspace.hpp"
#include "ui/program/call_table.hpp"

namespace fftscope::ui {

struct ProgramSetup {
  /// For /bin/sh. With a `port`, the two run in lockstep.
  QString command;
  QString port;
  QString folder;
  /// The file or folder that each writes, or none.
  QStringList results;
};

/// Some lines of a source file, both ends included.
struct SourceSpan {
  QString place;
  /// Empty if it is not known.
  QString path;
  int first = 0;
  int last = 0;
};

/// Runs the user's programs under fftscope-cli, lists their calls meanwhile, and opens what was found.
class ProgramRun : public QObject {
  Q_OBJECT

 public:
  explicit ProgramRun(Workspace& workspace);
  ~ProgramRun() override;

  /// Throws InputError.
  void start(const ProgramSetup& setup);
  /// Asks the programs to end, and the second time kills them.
  void stop();
  /// Opens what the last run found, unless that is on the screen.
  void showFindings();
  /// A capture has been saved, and is shown from its new `path` from now on.
  void moveTo(const std::string& capture, const std::string& path);
  /// From now on the verdict is marked as stale. `reason` is a sentence.
  void outdate(const QString& reason);
  /// Shows the source of a row's call, and its pictures if they were kept.
  void choose(int row);

  [[nodiscard]] CallTable& table() { return table_; }
  [[nodiscard]] bool isRunning() const { return polling_.isActive(); }
  /// The window shows what the last run found.
  [[nodiscard]] bool isShown() const {
    return !capture_.empty() && workspace_.state().series &&
           workspace_.state().series->request->sources() == std::vector{capture_};
  }
  /// Empty until a run has left one. Unless it is saved, it goes when the window does.
  [[nodiscard]] const std::string& capture() const { return capture_; }
  [[nodiscard]] const QString& status() const { return status_; }

 Q_SIGNALS:
  void started();
  void changed();
  /// Only the count of calls in the status has changed. This comes many times a second.
  void progressed();
  void printed(const QString& text);
  /// One for a recording, and A's and B's for a lockstep.
  void sourceChosen(const std::vector<SourceSpan>& spans);
  void rowDecided(int row);

 private:
  void poll();
  /// Returns whether more lines may be waiting.
  bool readFeed();
  void openFindings();
  void pointToVerdict();
  void markIfOutdated();
  [[nodiscard]] SourceSpan spanBetween(const std::string& from, const std::string& to,
                                       bool isOfPartner) const;
  void setStatus(const QString& status);

  Workspace& workspace_;
  /// For the captures of all runs, so that undo can go back to an earlier one.
  std::optional<ThrowawayFolder> folder_;
  int runs_ = 0;
  QProcess process_;
  QStringDecoder decoder_{QStringDecoder::Utf8};
  QFile feed_;
  QTimer polling_;
  CallTable table_;
  std::string capture_;
  QString status_;
  /// The source files that the calls came from.
  QFileSystemWatcher sources_;
  /// The captures whose programs or settings have changed since.
  std::set<std::string> outdated_;
  bool wasStopped_ = false;
  /// The process group of a run that is being stopped, until its remaining children have been signalled.
  pid_t group_ = 0;
};

}  // namespace fftscope::ui
