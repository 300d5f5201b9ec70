#pragma once

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// The four buttons that lead on from the first screen. They are shown while the first example is.
class StartCards : public QWidget {
  Q_OBJECT

 public:
  explicit StartCards(Commands& commands);
};

}  // namespace fftscope::ui
