#pragma once

#include "ui/model/scene_source.hpp"

namespace fftscope::ui {

/// A slider, as the frames of an animation.
struct FrameSeries {
  QString name;
  Index count = 0;
  std::function<void(SceneSource&, Index frame)> moveTo;
};

/// One for each slider that `scene`, which was built from `source`, has.
std::vector<FrameSeries> frameSeriesOf(const SceneSource& source, const Scene& scene);

}  // namespace fftscope::ui
