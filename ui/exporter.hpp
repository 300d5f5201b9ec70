#pragma once

#include <QMenu>

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// The Export menu. Files are written off the GUI thread, and replace an old one only when they are whole.
class Exporter : public QObject {
  Q_OBJECT

 public:
  Exporter(QWidget& window, Workspace& workspace);

  using Writer = std::function<void(const std::string& path)>;

  void addCommands(QMenu& menu, Commands& commands);
  /// `write` runs on another thread, and so must own what it needs.
  /// `saved` is called on the GUI thread once the file is whole.
  void askAndSave(const QString& title, const QStringList& filters, const Writer& write,
                  const Writer& saved = {});
  [[nodiscard]] bool busy() const { return job_.busy(); }

 private:
  void exportFigure();
  void exportReport();
  void exportValues();
  void exportCapture();
  [[nodiscard]] ComparisonPtr finishedComparison() const;
  [[nodiscard]] std::string command() const;
  void writeNext();

  QWidget& window_;
  Workspace& workspace_;
  LatestJob job_;
  /// A LatestJob would drop all but the newest export, so they wait here.
  std::deque<LatestJob::Work> queue_;
};

}  // namespace fftscope::ui
