#pragma once

#include "core/run/experiment.hpp"

namespace fftscope {

/// One option of the command line.
struct Option {
  std::string flag;
  /// Empty for a switch.
  std::string value;

  [[nodiscard]] std::string text() const { return value.empty() ? flag : flag + " " + value; }
  bool operator==(const Option&) const = default;
};

/// The options that state what the experiment does. Its input, edits and padding have none.
std::vector<Option> options_of(const Experiment& experiment);

/// "--op ifft --norm ortho".
std::string format_options(const std::vector<Option>& options);

}  // namespace fftscope
