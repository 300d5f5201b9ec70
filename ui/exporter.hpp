#pragma once

#include <QMenu>
#include <QStatusBar>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The Export menu. Files are written off the GUI thread, and replace an old one only when they are whole.
class Exporter : public QObject {
  Q_OBJECT

 public:
  Exporter(QWidget& window, Workspace& workspace);

  using Writer = std::function<void(const std::string& path)>;

  void fill(QMenu& menu);
  /// `prepare` takes what is needed from the window, or throws why it cannot.
  QAction* addExport(QMenu& menu, const QString& title, const QStringList& filters,
                     const std::function<Writer()>& prepare);
  [[nodiscard]] bool busy() const { return job_.busy(); }

 private:
  void askAndSave(const QString& title, const QStringList& filters, const Writer& write);
  void exportFigure();
  void exportReport();
  void addDataExports(QMenu& menu);
  [[nodiscard]] ComparisonPtr finishedComparison() const;
  [[nodiscard]] std::string command() const;
  void writeNext();

  QWidget& window_;
  Workspace& workspace_;
  LatestJob job_;
  /// The job keeps only its newest work, and every export counts.
  std::deque<LatestJob::Work> queue_;
};

}  // namespace fftscope::ui
