#pragma once

#include "ui/model/modes.hpp"
#include "ui/model/scene.hpp"
#include "ui/model/view_cache.hpp"

namespace fftscope::ui {

/// Everything that a scene is made from. It owns all of it, so it can be built on any thread.
struct SceneSource {
  [[nodiscard]] Scene build(const std::stop_token& stop) const;

  Content content;
  /// Null for View, and for the measures of Compare.
  ComparisonPtr comparison;
  Viewing viewing;
  /// Empty but for the measures of Compare.
  std::vector<Result> results;
  std::shared_ptr<ViewCache> cache = std::make_shared<ViewCache>();
};

Scene comparisonScene(const ComparisonPtr& comparison, const Content& content, const std::stop_token& stop);
Scene viewScene(const SceneSource& source, const std::stop_token& stop);
Scene measureScene(const SceneSource& source, const std::stop_token& stop);

/// The stages that any run of the comparison has.
std::vector<Stage> stagesOf(const Comparison& comparison);

/// The components to show of a picture of a view. A real one has only its value while another is complex.
std::vector<Component> viewComponents(const Array& picture, bool anyIsComplex, const Content& content);

}  // namespace fftscope::ui
