#pragma once

#include <QToolButton>

namespace fftscope::ui {

/// A section that shows only its title until that is clicked.
class Fold : public QWidget {
  Q_OBJECT

 public:
  Fold(const QString& name, const QString& title, const std::vector<QWidget*>& parts);
  void setOpen(bool open) { title_->setChecked(open); }

 private:
  QToolButton* title_;
};

}  // namespace fftscope::ui
