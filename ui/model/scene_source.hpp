#pragma once

#include "ui/model/modes.hpp"
#include "ui/model/scene.hpp"
#include "ui/model/view_cache.hpp"

namespace fftscope::ui {

/// Everything that a scene is made from. It owns all of it, so it can be built on any thread.
struct SceneSource {
  /// `comparison` is that of the state's request. It is used only if the state shows a verdict.
  static SceneSource of(const DocumentState& state, const ComparisonPtr& comparison);

  [[nodiscard]] Scene build(const std::stop_token& stop) const;

  Content content;
  /// Null unless a verdict is shown.
  ComparisonPtr comparison;
  Viewing viewing;
  /// The results to measure. Empty unless measures are shown.
  std::vector<Result> results;
  std::shared_ptr<ViewCache> cache = std::make_shared<ViewCache>();
};

Scene comparisonScene(const ComparisonPtr& comparison, const Content& content, const std::stop_token& stop);
Scene viewScene(const SceneSource& source, const std::stop_token& stop);
Scene measureScene(const SceneSource& source, const std::stop_token& stop);

/// The stages that any run of the comparison has.
std::vector<Stage> stagesOf(const Comparison& comparison);

/// The components to show of one picture of a view. While another picture is complex, the choice of
/// components applies to that one, and a real picture shows its plain values.
std::vector<Component> viewComponents(const Array& picture, bool anyIsComplex, const Content& content);

}  // namespace fftscope::ui
