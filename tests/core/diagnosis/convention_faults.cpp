#include "tests/core/diagnosis/faults.hpp"
#include "tests/support/direct.hpp"

/// Pairs in which each side is a right transform, under other conventions or in another storage order.
namespace fftscope::test {
namespace {

using enum TransformKind;
using SpecChange = std::function<void(TransformSpec&, Dice&)>;

/// Along one axis of a vector or a picture, or along both.
std::function<Injection(Dice&)> differing(TransformKind kind, int count, const SpecChange& change) {
  return [=](Dice& dice) {
    const Shape shape{2 * dice.between(8, 14), 2 * dice.between(15, 20)};
    const Array input = noise(shape, kind == c2c ? complex64 : float32, dice.between(1, 999));
    const Axes axes = count == 2 ? Axes{0, 1} : Axes{static_cast<int>(dice.between(0, 1))};
    const TransformSpec right{kind, Direction::forward, axes, lengths_along(shape, axes)};
    TransformSpec wrong = right;
    change(wrong, dice);
    if (wrong.axes != right.axes) wrong.lengths = lengths_along(shape, wrong.axes);
    Injection injection{direct_transform(input, right, float32_format),
                        direct_transform(input, wrong, float32_format)};
    if (dice.coin()) return injection;
    injection.experiment = {
        .operation = kind == dct2 ? Operation::dct2 : Operation::fft, .axes = axes, .norm = Norm::backward};
    injection.operands = {input};
    return injection;
  };
}

/// The same fault in a program whose arrays are column-major.
Injection in_column_major_order(Injection injection) {
  const int rank = injection.right.rank();
  Axes backwards = all_axes(rank);
  std::ranges::reverse(backwards);
  for (Array* array : {&injection.right, &injection.wrong, &injection.operands.input}) {
    if (array->rank() == rank && !array->empty()) *array = transposed(*array, backwards).with_metadata({});
  }
  for (int& axis : injection.experiment.axes) axis = rank - 1 - axis;
  return injection;
}

}  // namespace

std::vector<NamedFault> convention_faults() {
  std::vector<NamedFault> faults{
      {"PackedReal", "packed-real",
       differing(
           r2c, 1,
           [](TransformSpec& spec, Dice& dice) {
             spec.packing = dice.pick({Packing::nyquist_in_zero, Packing::halfcomplex, Packing::fftpack});
           })},
      {"OtherAxis", "axes",
       differing(c2c, 1,
                 [](TransformSpec& spec, Dice& dice) {
                   spec.axes = dice.coin() ? Axes{0, 1} : Axes{1 - spec.axes[0]};
                 })},
      {"OtherAxisHalved", "axes",
       differing(r2c, 2,
                 [](TransformSpec& spec, Dice& /*dice*/) {
                   spec.axes = {1, 0};
                 })},
      {"OtherLength", "length",
       differing(c2c, 1,
                 [](TransformSpec& spec, Dice& dice) {
                   spec.lengths[0] += dice.pick({-3, 5, 24});
                 })},
      {"OtherDctWeights", "dct-scaling", differing(dct2, 2, [](TransformSpec& spec, Dice& /*dice*/) {
         spec.norm = Norm::ortho;
         spec.orthogonalize = Orthogonalize::yes;
       })}};
  for (const NamedFault& fault : named_faults()) {
    if (std::ranges::count(
            std::array{"planar", "swapped-sizes", "row-pitch", "non-hermitian", "input-overwritten"},
            fault.causes) > 0)
      faults.push_back({fault.title + "InColumnMajorOrder", fault.causes,
                        [fault](Dice& dice) { return in_column_major_order(fault.inject(dice)); }});
  }
  return faults;
}

}  // namespace fftscope::test
