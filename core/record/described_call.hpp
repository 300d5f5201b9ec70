#pragma once

#include "core/record/recording.hpp"

namespace fftscope {

/// A call that a language binding has described in its own terms, with any axes, padding and scaling, in the
/// form that recordings have: the batch first, and the input at the transform's own lengths.
class DescribedCall {
 public:
  /// The experiment states the operation, the axes and the kind of transform. Throws InputError if the
  /// description does not suit the arrays.
  DescribedCall(Experiment experiment, const Array& input, const Array& output);

  /// It has no names yet.
  [[nodiscard]] const CallSite& site() const { return site_; }
  /// Copies, which the program cannot change.
  [[nodiscard]] const CallData& data() const { return data_; }

  /// The output with its own axes, as another correct library might give it. Empty for half precision.
  [[nodiscard]] Array disturbed_output(std::uint64_t seed, Index number) const;

 private:
  CallSite site_;
  CallData data_;
  /// The program's axes in the order of the recording, and the lengths of the output along them.
  Axes order_;
  Shape ordered_lengths_;
};

}  // namespace fftscope
