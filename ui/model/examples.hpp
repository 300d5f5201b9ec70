#pragma once

#include "ui/model/opening.hpp"

namespace fftscope::ui {

struct Example {
  /// For --example.
  std::string name;
  std::string group;
  std::string title;
  std::string caption;
  Experiment experiment;
  /// Empty for the default ones.
  std::vector<std::string> engines;
  std::optional<Stage> stage;
  Arrangement arrangement = Arrangement::compare;
  std::optional<Component> component;
};

/// In the order of a demonstration. The first is the capture from a real GPU.
const std::vector<Example>& examples();

Opening loadExample(const Example& example);

}  // namespace fftscope::ui
