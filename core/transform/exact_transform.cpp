#include "core/transform/exact_transform.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/memory_layout.hpp"
#include "core/engine/fftw/column_transform.hpp"

namespace fftscope {
namespace {

/// What a copy does along one axis: it rolls, cuts or pads with zeros, and weights the edges.
struct AxisCopy {
  Index from = 1;
  Index to = 1;
  Index roll = 0;
  EdgeWeights weights;

  /// Negative for a zero.
  [[nodiscard]] Index source(Index i) const {
    if (i >= from) return -1;
    return roll == 0 ? i : wrapped(i - roll, from);
  }
};

struct Copy {
  Copy(const Shape& from, const Shape& to) {
    for (std::size_t axis = 0; axis < from.size(); ++axis) axes.push_back({from[axis], to[axis]});
  }

  [[nodiscard]] bool changes_nothing() const {
    return scale == 1 && !conjugates && std::ranges::all_of(axes, [](const AxisCopy& axis) {
             return axis.from == axis.to && axis.roll == 0 && axis.weights == EdgeWeights();
           });
  }

  /// `from` and `to` may be one buffer if nothing moves.
  template <class From, class To>
  void apply(const From* from, To* to) const {
    Index count = 1;
    for (const AxisCopy& axis : axes) count *= axis.to;
    const Index width = axes.back().to;
    parallel_for(count, default_grain, [&](Index begin, Index end) {
      for (Index row = begin / width; row * width < end; ++row)
        apply_to_row(from, to, row, std::max<Index>(0, begin - row * width),
                     std::min(width, end - row * width));
    });
  }

  std::vector<AxisCopy> axes;
  double scale = 1;
  bool conjugates = false;

 private:
  template <class From, class To>
  void apply_to_row(const From* from, To* to, Index row, Index begin, Index end) const {
    using Real = decltype(RealOf<From>() * RealOf<To>());
    const AxisCopy along = axes.back();
    to += row * along.to;
    Real weight = scale;
    Index stride = along.from;
    for (std::size_t axis = axes.size() - 1; axis-- > 0; row /= axes[axis].to, stride *= axes[axis].from) {
      const Index source = axes[axis].source(row % axes[axis].to);
      if (source < 0) return std::fill(to + begin, to + end, To());
      from += source * stride;
      weight *= axes[axis].weights.at(row % axes[axis].to, axes[axis].to);
    }
    if (along.from == along.to && along.roll == 0 && along.weights == EdgeWeights() && weight == 1 &&
        !conjugates) {
      std::transform(from + begin, from + end, to + begin, element_cast<To, From>);
      return;
    }
    for (Index x = begin; x < end; ++x) {
      const Index source = along.source(x);
      const auto value = source < 0 ? Real() : element_cast<std::complex<Real>>(from[source]);
      to[x] = element_cast<To>((conjugates ? std::conj(value) : value) *
                               (weight * along.weights.at(x, along.to)));
    }
  }
};

/// Numbers of type `Real`, which may be wider than any that an Array holds.
template <class Real>
struct WideArray {
  WideArray(const Shape& lengths, Field kind)
      : shape(lengths),
        field(kind),
        storage(allocate_host(element_count(shape) * (field == Field::complex ? 2 : 1) * sizeof(Real))) {}

  [[nodiscard]] Real* reals() const { return reinterpret_cast<Real*>(storage.get()); }
  [[nodiscard]] auto* pairs() const { return reinterpret_cast<typename Fftw<Real>::Pair*>(storage.get()); }
  template <class Function>
  void visit(const Function& function) const {
    field == Field::real ? function(reals()) : function(reinterpret_cast<std::complex<Real>*>(reals()));
  }

  Shape shape;
  Field field;
  Storage storage;
};

fftw_r2r_kind fftw_kind(TransformKind kind) {
  constexpr std::array kinds{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                             FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  return kinds.at(static_cast<int>(kind) - static_cast<int>(TransformKind::dct1));
}

/// Unscaled. FFTW's r2c is always forward and its c2r always inverse.
template <class Real>
void run_fftw(const TransformSpec& spec, const WideArray<Real>& input, const WideArray<Real>& output) {
  using Api = Fftw<Real>;
  MemoryLayout from = MemoryLayout::row_major(input.shape);
  MemoryLayout to = MemoryLayout::row_major(output.shape);
  // A DCT or DST takes the two parts of complex values as two members of its batch.
  if (!spec.is_fourier() && input.field == Field::complex) from = to = from.interleaved();
  std::vector<fftw_iodim64> axes;
  std::vector<fftw_iodim64> batch;
  for (std::size_t i = 0; i < spec.axes.size(); ++i)
    axes.push_back({spec.lengths[i], from.strides[spec.axes[i]], to.strides[spec.axes[i]]});
  for (const int axis : other_axes(static_cast<int>(from.lengths.size()), spec.axes))
    batch.push_back({from.lengths[axis], from.strides[axis], to.strides[axis]});

  const auto planned = [&](auto planner, auto... arguments) {
    const auto lock = lock_fftw_planner<Real>(element_count(input.shape));
    return planner(static_cast<int>(axes.size()), axes.data(), static_cast<int>(batch.size()), batch.data(),
                   arguments..., FFTW_ESTIMATE);
  };
  require_fftw_memory<Real>(spec.lengths);
  typename Api::Plan plan = nullptr;
  if (spec.kind == TransformKind::c2c) {
    const int sign = spec.direction == Direction::forward ? FFTW_FORWARD : FFTW_BACKWARD;
    plan = planned(Api::plan_c2c, input.pairs(), output.pairs(), sign);
  } else if (spec.kind == TransformKind::r2c) {
    plan = planned(Api::plan_r2c, input.reals(), output.pairs());
  } else if (spec.kind == TransformKind::c2r) {
    plan = planned(Api::plan_c2r, input.pairs(), output.reals());
  } else {
    const std::vector<fftw_r2r_kind> kinds(axes.size(), fftw_kind(spec.computed_kind()));
    plan = planned(Api::plan_r2r, input.reals(), output.reals(), kinds.data());
  }
  if (plan == nullptr) throw Unsupported(fmt::format("FFTW has no plan for {}.", format_shape(spec.lengths)));
  Api::execute(owned_fftw_plan<Real>(plan).get());
}

/// FFTW is given only the last axis, which is the halved one of a real transform.
template <class Real>
void run_axis_by_axis(const TransformSpec& spec, const WideArray<Real>& input,
                      const WideArray<Real>& output) {
  TransformSpec last = spec;
  last.axes = {spec.axes.back()};
  last.lengths = {spec.lengths.back()};
  Transform transform = spec.kind == TransformKind::r2c ? Transform::r2c : Transform::c2c;
  if (spec.kind == TransformKind::c2r) transform = Transform::c2r;
  const WideArray<Real>& spectrum = transform == Transform::c2r ? input : output;
  transform_axis_by_axis([&] { run_fftw(last, input, output); },
                         reinterpret_cast<std::complex<Real>*>(spectrum.reals()), spectrum.shape,
                         std::span(spec.axes).first(spec.axes.size() - 1), transform, spec.direction);
}

template <class Real>
WideArray<Real> unscaled_transform(const Array& input, const TransformSpec& spec) {
  Field field = spec.kind == TransformKind::r2c ? Field::real : Field::complex;
  if (!spec.is_fourier()) field = input.type().field;
  const WideArray<Real> resized(spec.resized_shape(input.shape()), field);
  Copy copy(input.shape(), resized.shape);
  copy.conjugates = spec.kind == TransformKind::c2r && spec.direction == Direction::forward;
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    copy.axes[spec.axes[i]].roll = spec.input_roll(i);
    copy.axes[spec.axes[i]].weights = spec.input_weights();
  }
  input.visit([&](auto values) { resized.visit([&](auto* wide) { copy.apply(values.data(), wide); }); });

  const Field output_field = spec.transformed_field(field);
  WideArray<Real> output =
      output_field == field ? resized : WideArray<Real>(spec.transformed_shape(input.shape()), output_field);
  spec.is_fourier() ? run_axis_by_axis(spec, resized, output) : run_fftw(spec, resized, output);
  return output;
}

template <class Real>
Array finished(const WideArray<Real>& unscaled, const TransformSpec& spec) {
  Copy copy(unscaled.shape, unscaled.shape);
  copy.scale = spec.scale();
  copy.conjugates = spec.kind == TransformKind::r2c && spec.direction == Direction::inverse;
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    copy.axes[spec.axes[i]].roll = spec.output_roll(i);
    copy.axes[spec.axes[i]].weights = spec.output_weights();
  }
  const bool in_place = std::is_same_v<Real, double> && spec.output_shift == Shift::none;
  WideArray<double> result(in_place ? Shape{0} : unscaled.shape, unscaled.field);
  if (in_place) result.storage = unscaled.storage;
  if (!in_place || !copy.changes_nothing())
    unscaled.visit([&](const auto* from) { result.visit([&](auto* to) { copy.apply(from, to); }); });
  return {unscaled.shape, {Precision::f64, unscaled.field}, result.storage};
}

}  // namespace

Array exact_transform(const Array& input, const TransformSpec& spec, Width width) {
  if (width == Width::long_double) return finished(unscaled_transform<long double>(input, spec), spec);
  return finished(unscaled_transform<double>(input, spec), spec);
}

}  // namespace fftscope
