#pragma once

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// The four ways on from the first screen. They are there for as long as that example is.
class StartCards : public QWidget {
  Q_OBJECT

 public:
  explicit StartCards(Commands& commands);
};

}  // namespace fftscope::ui
