#include "core/view/render/plane.hpp"

#include <algorithm>
#include <bit>

namespace fftscope {
namespace {

constexpr Index span_length = 512;

template <Reduction Rule>
float joined(float a, float b) {
  if constexpr (Rule == Reduction::mean) return 0.5F * (a + b);
  if constexpr (Rule == Reduction::first) return a;
  const bool takes_b =
      Rule == Reduction::extreme ? std::abs(b) > std::abs(a) : (Rule == Reduction::least ? b < a : b > a);
  return (takes_b ? b : a) + 0 * (a + b);  // The last term is NaN unless both are finite.
}

/// `out[i]` joins `a[i * step]` and `b[i * step]`, where `step` is 1 or 2.
template <Reduction Rule>
FFTSCOPE_VECTORISED void join_runs(const float* a, const float* b, Index step, Index count, float* out) {
  if (step == 1) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) out[i] = joined<Rule>(a[i], b[i]);
  } else {
#pragma omp simd
    for (Index i = 0; i < count; ++i) out[i] = joined<Rule>(a[2 * i], b[2 * i]);
  }
}

constexpr std::array joiners{join_runs<Reduction::mean>, join_runs<Reduction::extreme>,
                             join_runs<Reduction::least>, join_runs<Reduction::greatest>,
                             join_runs<Reduction::first>};

}  // namespace

Plane::Plane(Index height, Index width, RowSource source, Reduction reduction)
    : source_(std::move(source)), reduction_(reduction), levels_{{0, 0, height, width}} {
  // The short side of a stretched picture starts to shrink that many levels later.
  const int lag = is_stretched(height, width)
                      ? std::ilogb(static_cast<double>(std::max(height, width)) / std::min(height, width))
                      : 0;
  for (int step = 1; std::max(levels_.back().height, levels_.back().width) > 1; ++step) {
    Level level{height < width ? std::max(0, step - lag) : step,
                height < width ? step : std::max(0, step - lag)};
    level.height = divide_up(height, Index{1} << level.row_shift);
    level.width = divide_up(width, Index{1} << level.column_shift);
    if (step > 1) {
      ArrayBuilder values({level.height, level.width}, float32);
      parallel_for(level.height, grain_for(16 * level.width), [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row)
          reduce(levels_.back(), level, row, 0, level.width, values.data<float>() + row * level.width);
      });
      level.values = std::move(values).finish();
    }
    levels_.push_back(std::move(level));
  }
}

void Plane::reduce(const Level& from, const Level& to, Index row, Index first, Index count,
                   float* out) const {
  const auto join = joiners.at(static_cast<std::size_t>(reduction_));
  const Index rows = Index{1} << (to.row_shift - from.row_shift);
  const Index columns = Index{1} << (to.column_shift - from.column_shift);
  std::array<float, 2 * span_length> upper;
  std::array<float, 2 * span_length> lower;
  for (Index done = 0; done < count; done += span_length) {
    const Index blocks = std::min(span_length, count - done);
    const Index start = (first + done) * columns;
    const Index length = std::min(blocks * columns, from.width - start);
    read(from, row * rows, start, length, upper.data());
    if (rows > 1 && row * rows + 1 < from.height && reduction_ != Reduction::first) {
      read(from, row * rows + 1, start, length, lower.data());
      join(upper.data(), lower.data(), 1, length, upper.data());
    }
    if (length < blocks * columns) upper[length] = upper[length - 1];
    join(upper.data(), upper.data() + columns - 1, columns, blocks, out + done);
  }
}

void Plane::read(const Level& level, Index row, Index first, Index count, float* out) const {
  if (!level.values.empty()) {
    std::copy_n(&level.values.values<float>()[row * level.width + first], count, out);
  } else if (&level == levels_.data()) {
    source_(row, first, count, out);
  } else {
    reduce(levels_.front(), level, row, first, count, out);
  }
}

const Plane::Level& Plane::level_for(double rows, double columns) const {
  const double slack = reduction_ == Reduction::mean ? 1.5 : 1;
  return *std::find_if(levels_.begin(), levels_.end() - 1, [&](const Level& level) {
    return std::ldexp(slack, level.row_shift) >= rows && std::ldexp(slack, level.column_shift) >= columns;
  });
}

float Plane::summary() const {
  float value = 0;
  read(levels_.back(), 0, 0, 1, &value);
  return value;
}

float Plane::at(Index row, Index column) const {
  float value = 0;
  source_(row, column, 1, &value);
  return value;
}

}  // namespace fftscope
