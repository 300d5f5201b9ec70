#pragma once

#include "ui/model/scene.hpp"
#include "ui/model/view_settings.hpp"

namespace fftscope::ui {

/// What lies under the cursor. Both are empty if nothing does.
struct Readout {
  /// "x 12 (4.8 mm)".
  QStringList place;
  /// Names and numbers.
  std::vector<std::pair<QString, QString>> values;
};

Readout readoutOf(const Scene& scene, const ViewSettings& viewSettings, int digits);

}  // namespace fftscope::ui
