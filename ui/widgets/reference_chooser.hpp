#pragma once

#include <QToolButton>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// Names the user's own reference, or offers to take one.
class ReferenceChooser : public QWidget {
  Q_OBJECT

 public:
  explicit ReferenceChooser(Document& document);

 Q_SIGNALS:
  void wanted();
};

}  // namespace fftscope::ui
