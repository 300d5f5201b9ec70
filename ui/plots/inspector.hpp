#pragma once

#include <QComboBox>
#include <QLabel>
#include <QTabWidget>
#include <QTextBrowser>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

class ErrorHistogramView;
class Probe;

/// The figures behind the pictures: metrics, histograms, profiles, provenance and timings.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  explicit Inspector(Workspace& workspace);

  [[nodiscard]] bool busy() const;

 private:
  void refresh();
  void refreshCursor();
  void refreshComparison(const Scene& scene);

  Workspace& workspace_;
  QWidget* compared_ = new QWidget;
  QLabel* heading_;
  QComboBox* difference_;
  QLabel* metrics_ = new QLabel;
  ErrorHistogramView* errors_;
  QLabel* cursor_;
  Probe* probe_;
  QTabWidget* tabs_ = new QTabWidget;
  QTextBrowser* runs_ = new QTextBrowser;
  QTextBrowser* header_ = new QTextBrowser;
  /// The array that `header_` describes.
  std::weak_ptr<std::byte> described_;
};

}  // namespace fftscope::ui
