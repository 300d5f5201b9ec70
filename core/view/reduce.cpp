#include "core/view/reduce.hpp"

namespace fftscope {
namespace {

template <class T>
FFTSCOPE_VECTORISED void accumulate_run(AxisUse use, const T* values, Index count, double* totals) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(values);
  const auto square = [parts](Index i) {
    const double re = parts[is_complex_v<T> ? 2 * i : i];
    const double im = is_complex_v<T> ? parts[2 * i + 1] : 0;
    return re * re + im * im;
  };
  if (use == AxisUse::root_sum_of_squares) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) totals[i] += square(i);
  } else if (use == AxisUse::maximum) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) {
      const double value = is_complex_v<T> ? std::sqrt(square(i)) : parts[i];
      totals[i] = value > totals[i] || std::isnan(value) ? value : totals[i];
    }
  } else {
#pragma omp simd
    for (Index i = 0; i < count * (is_complex_v<T> ? 2 : 1); ++i) totals[i] += parts[i];
  }
}

}  // namespace

void Reducer::add(const Array& layer) {
  if (count_++ == 0) {
    shape_ = layer.shape();
    type_ = {layer.type().precision, use_ <= AxisUse::mean ? layer.type().field : Field::real};
    totals_.assign(layer.size() * type_.components(), use_ == AxisUse::maximum ? -HUGE_VAL : 0);
  }
  layer.visit([&](auto values) {
    parallel_for(layer.size(), default_grain, [&](Index begin, Index end) {
      accumulate_run(use_, &values[begin], end - begin, &totals_[begin * type_.components()]);
    });
  });
}

Array Reducer::result() const {
  const double divisor = use_ == AxisUse::mean ? count_ : 1;
  return Array::generate(shape_, type_, [&](Index i) {
    if (type_.field == Field::complex) return Complex(totals_[2 * i], totals_[2 * i + 1]) / divisor;
    return Complex(use_ == AxisUse::root_sum_of_squares ? std::sqrt(totals_[i]) : totals_[i] / divisor);
  });
}

std::vector<Array> reduced_layers(const LayerSource& source, const ViewSpec& spec, Axes axes,
                                  const Shape& shape, Shape position) {
  if (axes.empty()) return source(position);
  std::ranges::stable_sort(axes, {}, [&](int axis) { return spec.axes[axis].use; });
  const int outermost = axes.back();
  axes.pop_back();
  std::vector<Reducer> reducers;
  std::vector<Array> layers;
  for (position[outermost] = 0; position[outermost] < shape[outermost]; ++position[outermost]) {
    layers = reduced_layers(source, spec, axes, shape, position);
    reducers.resize(layers.size(), Reducer(spec.axes[outermost].use));
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (!layers[i].empty()) reducers[i].add(layers[i]);
    }
  }
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i].empty()) layers[i] = reducers[i].result();
  }
  return layers;
}

}  // namespace fftscope
