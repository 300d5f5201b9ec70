#include "core/run/readings.hpp"

#include <algorithm>

#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

using enum TransformKind;
using Specs = std::vector<TransformSpec>;

/// Each spec once for each of the values that `choices(spec)` offers for one of its parts.
template <class Part, class Choices>
Specs varied(const Specs& specs, Part TransformSpec::*part, const Choices& choices) {
  Specs result;
  for (const TransformSpec& spec : specs) {
    for (const Part& choice : choices(spec)) result.emplace_back(spec).*part = choice;
  }
  return result;
}

template <class Enum>
std::vector<Enum> stated_or(const std::optional<Enum>& stated, std::vector<Enum> others) {
  return stated ? std::vector{*stated} : others;
}

bool is_halved(const TransformSpec& spec) { return spec.kind == r2c || spec.kind == c2r; }

/// The result's lengths along the input's axes, if the two have equally many.
std::optional<Shape> seen_along(const Shape& input, const Shape& result) {
  const Shape lengths = squeezed(result);
  if (lengths.size() != squeezed(input).size() || element_count(input) == 1)
    return input.size() == result.size() ? std::optional(result) : std::nullopt;
  Shape seen = input;
  auto next = lengths.begin();
  for (Index& length : seen) {
    if (length != 1) length = *next++;
  }
  return seen;
}

/// The choices that are open for each part of a transform, given the parts before it.
class Choices {
 public:
  Choices(const Experiment& stated, const Array& input, const Array& result)
      : stated_(stated), input_(input), result_(result), seen_(seen_along(input.shape(), result.shape())) {}

  [[nodiscard]] Specs all() const {
    const auto by = [this](auto choices) { return std::bind_front(choices, this); };
    Specs specs = varied(operations(), &TransformSpec::axes, by(&Choices::axes));
    specs = varied(specs, &TransformSpec::packing, by(&Choices::packings));
    specs = varied(specs, &TransformSpec::keep, by(&Choices::kept_parts));
    specs = varied(specs, &TransformSpec::lengths, by(&Choices::lengths));
    specs = varied(specs, &TransformSpec::norm, by(&Choices::norms));
    specs = varied(specs, &TransformSpec::orthogonalize, by(&Choices::edge_weights));
    specs = varied(specs, &TransformSpec::input_shift, by(&Choices::input_shifts));
    return varied(specs, &TransformSpec::output_shift, by(&Choices::output_shifts));
  }

 private:
  [[nodiscard]] Specs operations() const {
    Specs specs;
    for (const TransformKind kind : {c2c, r2c, c2r, dct2, dct1, dct3, dct4, dst2, dst1, dst3, dst4}) {
      for (const Direction direction : {Direction::forward, Direction::inverse}) {
        if (const TransformSpec spec{kind, direction}; is_allowed(spec)) specs.push_back(spec);
      }
    }
    return specs;
  }

  [[nodiscard]] bool is_allowed(const TransformSpec& spec) const {
    if (stated_.operation != Operation::unknown && stated_.operation != operation_of(spec)) return false;
    if (!spec.is_fourier())
      return !is_shifted(stated_) && stated_.length == 0 &&
             stated_.transform.value_or(Transform::c2c) == Transform::c2c;
    if (stated_.orthogonalize || (stated_.centered && spec.kind != c2c)) return false;
    if (spec.kind == c2r) return stated_.transform.value_or(Transform::c2r) == Transform::c2r;
    // One side may hold half of the spectrum that the other holds whole, whichever was stated.
    return stated_.transform != Transform::c2r && stated_.length == 0;
  }

  /// Programs in column-major languages halve the first axis, so the order of stated axes is open too.
  [[nodiscard]] std::vector<Axes> axes(const TransformSpec& spec) const {
    std::vector<Axes> sets = plausible_axes(input_.shape());
    if (sets.empty()) sets = {{input_.rank() - 1}};
    if (!stated_.axes.empty()) sets = {checked_axes(stated_.axes, input_.rank())};
    if (!stated_.lengths.empty()) {
      std::erase_if(sets, [&](const Axes& set) { return set.size() != stated_.lengths.size(); });
      return sets;
    }
    for (std::size_t i = 0, count = is_halved(spec) ? sets.size() : 0; i < count; ++i) {
      for (Index halved = 0; halved + 1 < std::ssize(sets[i]); ++halved) {
        Axes& order = sets.emplace_back(Axes(sets[i]));
        std::rotate(order.begin() + halved, order.begin() + halved + 1, order.end());
      }
    }
    return sets;
  }

  [[nodiscard]] std::vector<Packing> packings(const TransformSpec& spec) const {
    using enum Packing;
    std::vector<Packing> choices = stated_or(stated_.packing, {none, nyquist_in_zero, halfcomplex, fftpack});
    if (spec.kind != r2c || spec.direction != Direction::forward || spec.axes.size() > 1 ||
        input_.is_complex())
      std::erase_if(choices, [](Packing packing) { return packing != none; });
    return choices;
  }

  [[nodiscard]] std::vector<Keep> kept_parts(TransformSpec spec) const {
    using enum Keep;
    std::vector<Keep> choices = stated_or(stated_.keep, {complex, magnitude, power, phase, real});
    const bool has_two_parts = spec.is_fourier() && spec.kind != c2r;
    std::erase_if(choices, [&](Keep keep) {
      spec.keep = keep;
      return spec.result_field(input_.type().field) != result_.type().field ||
             (keep != complex && spec.packing != Packing::none) ||
             (!stated_.keep && !has_two_parts && (keep == phase || keep == real));
    });
    return choices;
  }

  [[nodiscard]] std::vector<Shape> lengths(TransformSpec spec) const {
    std::vector<Shape> choices;
    const auto consider = [&](const Shape& candidate) {
      spec.lengths = candidate;
      if (gives_the_result(spec) && std::ranges::count(choices, candidate) == 0) choices.push_back(candidate);
    };
    if (!stated_.lengths.empty()) {
      consider(stated_.lengths);
      return choices;
    }
    for (const Shape& shape : {input_.shape(), seen_.value_or(input_.shape())}) {
      Shape candidate = lengths_along(shape, spec.axes);
      const Index bins = candidate.back();
      for (const Index last :
           is_halved(spec) ? Shape{bins, 2 * bins - 2, 2 * bins - 1, 2 * bins} : Shape{bins}) {
        candidate.back() = last;
        if (stated_.length == 0 || stated_.length == last) consider(candidate);
      }
    }
    return choices;
  }

  [[nodiscard]] bool gives_the_result(const TransformSpec& spec) const {
    if (std::ranges::min(spec.lengths) < (spec.kind == dct1 ? 2 : 1)) return false;
    if (spec.packing == Packing::nyquist_in_zero && spec.lengths.back() % 2 == 1) return false;
    const Shape shape = squeezed(spec.result_shape(input_.shape()));
    const Shape result = squeezed(result_.shape());
    if (result.size() > 1) return shape == result;
    double count = 1;
    for (const Index length : shape) count *= static_cast<double>(length);
    return count == static_cast<double>(result_.size());
  }

  /// `none` is the same as one of the others in either direction, and is the better name for an inverse.
  [[nodiscard]] std::vector<Norm> norms(const TransformSpec& spec) const {
    using enum Norm;
    if (spec.keep == Keep::phase) return stated_or(stated_.norm, {backward});
    return stated_or(stated_.norm, {backward, ortho, spec.direction == Direction::forward ? forward : none});
  }

  [[nodiscard]] std::vector<Orthogonalize> edge_weights(const TransformSpec& spec) const {
    std::vector<Orthogonalize> ways = ways_to_orthogonalize(spec.kind, spec.norm);
    if (ways.size() > 1 && stated_.orthogonalize) {
      std::erase_if(ways, [&](Orthogonalize way) { return way != stated_.orthogonalize; });
    } else if (spec.norm != Norm::ortho) {
      ways.resize(1);
    }
    return ways;
  }

  [[nodiscard]] static std::vector<Shift> shifts(const TransformSpec& spec, TransformKind halved_on_this_side,
                                                 const std::optional<Shift>& stated) {
    const bool has_full_axis =
        spec.is_fourier() && (spec.kind != halved_on_this_side || spec.axes.size() > 1);
    return stated_or(stated, has_full_axis ? std::vector{Shift::none, Shift::ifftshift, Shift::fftshift}
                                           : std::vector{Shift::none});
  }

  [[nodiscard]] std::vector<Shift> input_shifts(const TransformSpec& spec) const {
    std::vector<Shift> choices = shifts(spec, c2r, stated_.centered ? Shift::ifftshift : stated_.input_shift);
    if (spec.resized_shape(input_.shape()) != input_.shape())
      std::erase_if(choices, [](Shift shift) { return shift != Shift::none; });
    return choices;
  }

  [[nodiscard]] std::vector<Shift> output_shifts(const TransformSpec& spec) const {
    return shifts(spec, r2c, stated_.centered ? Shift::fftshift : stated_.output_shift);
  }

  const Experiment& stated_;
  const Array& input_;
  const Array& result_;
  std::optional<Shape> seen_;
};

/// No set of axes counts as plainer than another: fft and fft2, and NumPy and MATLAB, all differ in them.
Complexity complexity_of(const TransformSpec& spec, const Shape& input) {
  const Operation operation = operation_of(spec);
  const std::array<std::pair<bool, int>, 12> costs{
      {{spec.direction == Direction::inverse, 1},
       {operation == Operation::hfft || operation == Operation::ihfft, 3},
       {!spec.is_fourier(), spec.kind == dct2 ? 1 : 2},
       {is_halved(spec) && spec.axes.back() != std::ranges::max(spec.axes), 1},
       {spec.resized_shape(input) != input, 3},
       {spec.norm != Norm::backward, 2},
       {spec.orthogonalize != ways_to_orthogonalize(spec.kind, spec.norm).front(), 2},
       {spec.input_shift != Shift::none || spec.output_shift != Shift::none, 2},
       {spec.input_shift == Shift::fftshift, 1},
       {spec.output_shift == Shift::ifftshift, 1},
       {spec.keep != Keep::complex, 1},
       {spec.packing != Packing::none, 2}}};
  Complexity complexity;
  for (std::size_t part = 0; part < costs.size(); ++part) {
    const auto [applies, cost] = costs.at(part);
    complexity.departures[part] = applies;
    complexity.total += applies ? cost : 0;
  }
  return complexity;
}

}  // namespace

std::vector<Reading> readings_of(const Experiment& stated, const Array& input, const Array& result) {
  std::vector<Reading> readings;
  if (input.empty() || result.empty() || stated.iterations > 1) return readings;
  for (TransformSpec& spec : Choices(stated, input, result).all()) {
    const Complexity complexity = complexity_of(spec, input.shape());
    readings.push_back({std::move(spec), complexity});
  }
  std::ranges::stable_sort(readings, {}, [](const Reading& reading) { return reading.complexity.total; });
  return readings;
}

}  // namespace fftscope
