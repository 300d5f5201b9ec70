#pragma once

#include <map>

#include "core/array/statistics.hpp"
#include "core/transform/transform_spec.hpp"

namespace fftscope {

/// Single elements of any transform of one input, each by a direct sum over one batch member. Transforms that
/// differ only in their scaling, their shifts or what they keep share their sums, so thousands can be tried
/// in the time that one takes to compute whole.
class ElementProbe {
 public:
  explicit ElementProbe(Array input) : input_(std::move(input)), input_size_(magnitude_of(input_)) {}

  [[nodiscard]] const Array& input() const { return input_; }
  [[nodiscard]] const Magnitude& input_size() const { return input_size_; }
  /// The element of exact_transform(input(), spec) at `position`.
  Complex transformed_at(const TransformSpec& spec, const Shape& position);

  /// Along one axis, element j of the input is multiplied by a wave at (step·j + start)/period turns.
  struct Basis {
    enum class Wave { exponential, cosine, sine };

    int axis = 0;
    Wave wave = Wave::exponential;
    Index step = 0;
    Index start = 0;
    Index period = 1;
    /// How many elements of the input count, and the length to whose ends the weights belong.
    Index count = 0;
    Index length = 0;
    EdgeWeights weights;

    auto operator<=>(const Basis&) const = default;  // NOLINT(modernize-use-nullptr): Clang 14 misreads it.
  };

 private:
  Array input_;
  Magnitude input_size_;
  /// By the first element of the batch member, and the basis along each transformed axis.
  std::map<std::pair<Index, std::vector<Basis>>, Complex> sums_;
};

}  // namespace fftscope
