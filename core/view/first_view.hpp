#pragma once

#include "core/view/view_spec.hpp"

namespace fftscope {

struct FirstView {
  ViewSpec spec;
  /// The values look like k-space, though the file does not say so.
  bool guessed_kspace = false;
  /// The axis that was taken for coils or colours, though the file does not say so.
  std::optional<int> guessed_axis;
};

/// The picture that most users want of an array: k-space beside its image with the coils combined, colours in
/// colour, and the middle slice of a volume. Without `guesses`, it goes only by what the file says.
FirstView first_view(const Array& array, bool guesses = true);

}  // namespace fftscope
