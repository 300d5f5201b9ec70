#pragma once

#include <QLabel>
#include <QTabWidget>
#include <QTextBrowser>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

class Plot;
class Probe;

/// The figures behind the pictures: metrics, histograms, profiles, provenance and timings.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  explicit Inspector(Workspace& workspace);

  [[nodiscard]] bool busy() const;
  [[nodiscard]] QSize sizeHint() const override { return {34 * fontMetrics().horizontalAdvance('8'), 400}; }

 private:
  void refresh();
  void refreshComparison(const Scene& scene);

  Workspace& workspace_;
  QLabel* heading_;
  QLabel* metrics_ = new QLabel;
  Plot* errors_;
  Probe* probe_;
  QTabWidget* tabs_ = new QTabWidget;
  QTextBrowser* runs_ = new QTextBrowser;
  QTextBrowser* header_ = new QTextBrowser;
  /// The array that `header_` describes.
  std::weak_ptr<std::byte> described_;
};

}  // namespace fftscope::ui
