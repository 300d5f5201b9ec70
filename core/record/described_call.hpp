#pragma once

#include "core/record/recording.hpp"

namespace fftscope {

/// Why a call is not judged whose description does not suit its arrays.
inline constexpr std::string_view undescribed_call = "they could not be described as one transform";

/// A call that a language binding has described in its own terms, with any axes, padding and scaling, in the
/// form that recordings have: the batch first, and the input at the transform's own lengths.
class DescribedCall {
 public:
  /// The experiment states the operation, the axes and the kind of transform. Throws InputError if the
  /// description does not suit the arrays.
  DescribedCall(Experiment experiment, const Array& input, const Array& output);

  /// It has no caller yet. `library` is a name and a version.
  [[nodiscard]] CallSite site(std::string library, std::string function) const;
  [[nodiscard]] const record::Signature& signature() const { return site_.signature; }
  /// Copies, which the program cannot change.
  [[nodiscard]] const CallData& data() const { return data_; }

  /// Another output, from the form of a recording into that of the program.
  [[nodiscard]] Array in_own_axes(const Array& output) const;

 private:
  CallSite site_;
  CallData data_;
  /// The program's axes in the order of the recording, and the lengths of the output along them.
  Axes order_;
  Shape ordered_lengths_;
};

}  // namespace fftscope
