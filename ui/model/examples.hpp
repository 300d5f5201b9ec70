#pragma once

#include "ui/model/document_state.hpp"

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
  /// Set for one that opens in View, and plays this scan.
  std::optional<Acquisition> scan;
};

/// In the order of a demonstration. The first is what the window starts with.
const std::vector<Example>& examples();

/// Throws InputError.
const Example& exampleNamed(std::string_view name);

DocumentState loadExample(const Example& example);

}  // namespace fftscope::ui
