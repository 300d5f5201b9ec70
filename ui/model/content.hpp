#pragma once

#include <map>

#include "core/run/run.hpp"
#include "core/view/measure/fit.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope {
namespace ui {

/// How a comparison or an experiment is set out.
enum class Arrangement {
  /// A, B and their difference, under the verdict.
  compare,
  /// k-space beside its image.
  explore,
  /// Every result beside a reference, with its measures.
  measure
};

/// Which sides of a view's transform are shown.
enum class Domains { both, stored, transformed };

/// What is shown under each result that is measured.
enum class ErrorPicture { difference, magnitudes, spectrum, none };

/// What the user has chosen to see. Changing it makes a new scene.
struct Content {
  /// The value of `playing` for the filling of k-space.
  static constexpr int scan = -1;

  Arrangement arrangement = Arrangement::compare;
  /// The stage to show. Empty means the first that goes wrong, or else the output.
  std::optional<Stage> stage;
  /// The execution to show. Empty means the first whose result differed from execution 1.
  std::optional<int> execution;
  bool permuted = false;
  bool undone = false;
  SceneOptions options{.difference = DifferenceMode::limit};
  /// Components that were shown or hidden by hand.
  std::map<Component, bool> components;
  /// The scene is to find the worst element and turn to its slice.
  bool seeksWorst = false;

  Domains domains = Domains::both;
  /// The row and column frequency whose wave is shown.
  std::optional<std::pair<Index, Index>> wave;
  /// The axis whose slider moves by itself.
  std::optional<int> playing;
  FitChoice fit;
  ErrorPicture errorPicture = ErrorPicture::difference;
  /// Colour scales that stay as they are from slice to slice, by Scene::scaleKey.
  std::map<std::string, ColourScale> heldScales;
  /// In a series of dumps, the quantity that is shown.
  std::string quantity;
  /// The domain that was guessed for the first dump of each quantity and shape, which then holds for the
  /// others.
  std::map<std::pair<std::string, Shape>, ArrayMetadata> heldDomains;
};

}  // namespace ui

template <>
struct Names<ui::Arrangement> {
  static constexpr std::string_view noun = "arrangement";
  static constexpr auto values = name_list("compare", "explore", "measure");
};

template <>
struct Names<ui::Domains> {
  static constexpr std::string_view noun = "choice of domains";
  static constexpr auto values = name_list("both", "stored", "transformed");
};

template <>
struct Names<ui::ErrorPicture> {
  static constexpr std::string_view noun = "picture of the error";
  static constexpr auto values = name_list("difference", "magnitudes", "spectrum", "none");
};

}  // namespace fftscope
