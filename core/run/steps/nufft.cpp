#include "core/run/steps/nufft.hpp"

#include <numeric>

#include "core/array/error.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {
namespace {

/// Each further cell gains a digit, so the error is about 1e-5 in float32 and 1e-11 in float64.
struct SemicircleKernel {
  explicit SemicircleKernel(Precision precision) : width(precision == Precision::f32 ? 6 : 12) {}

  double operator()(double distance) const {
    constexpr double steepness_per_cell = 2.3;
    const double share = 2 * distance / width;
    return std::exp(steepness_per_cell * width * (std::sqrt(std::max(0.0, 1 - share * share)) - 1));
  }

  /// Its Fourier transform at each of `length` pixels round the middle of a grid, by the midpoint rule.
  [[nodiscard]] std::vector<double> transform(Index length, Index grid_length) const {
    constexpr int nodes = 64;
    const double step = 0.5 * width / nodes;
    std::vector<double> values(length);
    for (int node = nodes; node-- > 0;) {
      const double distance = (node + 0.5) * step;
      const double area = 2 * step * (*this)(distance);
      for (Index pixel = 0, middle = length / 2; pixel < length; ++pixel)
        values[pixel] += area * std::cos(full_turn * distance * (pixel - middle) / grid_length);
    }
    return values;
  }

  int width;
};

/// Its values at whole distances add up to one, wherever they start.
struct CubicSpline {
  double operator()(double distance) const {
    const auto cubed = [](double x) { return x > 0 ? x * x * x : 0; };
    return (cubed(2 - std::abs(distance)) - 4 * cubed(1 - std::abs(distance))) / 6;
  }

  int width = 4;
};

/// Ties samples to a grid, with the axes of a picture of lower rank as the last of three.
template <class Kernel>
class StencilMaker {
 public:
  StencilMaker(const SamplePositions& positions, const Shape& picture, const Shape& grid, Kernel kernel)
      : positions_(positions),
        kernel_(kernel),
        stencils_{grid, positions.sizes(), element_count(positions.frames())} {
    for (std::size_t axis = 0, skipped = 3 - grid.size(); axis < grid.size(); ++axis) {
      stencils_.axes.at(skipped + axis) = {static_cast<std::int32_t>(grid[axis]), kernel.width};
      cells_per_cycle_.at(skipped + axis) = static_cast<double>(grid[axis]) / picture[axis];
    }
  }

  Stencils make(Precision precision) && {
    const Index count = stencils_.frames * samples_;
    const Index cells = stencils_.frames * element_count(stencils_.grid_sizes);
    if (std::max(count, cells) >= std::numeric_limits<std::int32_t>::max())
      throw InputError(
          "A non-uniform FFT takes at most two thousand million samples, and as many cells of its grid.");
    require_memory(4.0 * cells + count * (24.0 + 8 * 3 * kernel_.width), "The non-uniform FFT");
    sort(count, cells);
    precision == Precision::f32 ? weigh<float>() : weigh<double>();
    return std::move(stencils_);
  }

 private:
  [[nodiscard]] double place_of(Index sample, int axis) const {
    return positions_.at(sample, 2 - axis) * cells_per_cycle_[axis];
  }
  [[nodiscard]] Index first_cell(double place, int axis) const {
    return static_cast<Index>(std::ceil(place - 0.5 * stencils_.axes[axis].width));
  }

  /// A counting sort, which keeps the samples of one cell in their order.
  void sort(Index count, Index cells) {
    std::vector<StencilCorner> unsorted(count);
    std::vector<std::int32_t> keys(count);
    parallel_for(count, default_grain / 4, [&](Index begin, Index end) {
      for (Index sample = begin; sample < end; ++sample) {
        std::array<std::int32_t, 3> corner{};
        Index key = sample / samples_;
        for (int axis = 0; axis < 3; ++axis) {
          corner[axis] = static_cast<std::int32_t>(
              wrapped(first_cell(place_of(sample, axis), axis), stencils_.axes[axis].length));
          key = key * stencils_.axes[axis].length + corner[axis];
        }
        unsorted[sample] = {static_cast<std::int32_t>(sample % samples_), corner[0], corner[1], corner[2]};
        keys[sample] = static_cast<std::int32_t>(key);
      }
    });
    std::vector<std::int32_t>& starts = stencils_.starts;
    starts.assign(cells + 1, 0);
    for (const std::int32_t key : keys) ++starts[key];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    stencils_.corners.resize(count);
    for (Index sample = count; sample-- > 0;) stencils_.corners[--starts[keys[sample]]] = unsorted[sample];
  }

  template <class Weight>
  void weigh() {
    const Index each = stencils_.axes[0].width + stencils_.axes[1].width + stencils_.axes[2].width;
    ArrayBuilder weights({std::ssize(stencils_.corners), each}, element_type_of<Weight>);
    parallel_for(std::ssize(stencils_.corners), grain_for(each), [&](Index begin, Index end) {
      Weight* next = weights.data<Weight>() + begin * each;
      for (Index stencil = begin; stencil < end; ++stencil) {
        for (int axis = 0; axis < 3; ++axis) {
          const double place =
              place_of(stencil / samples_ * samples_ + stencils_.corners[stencil].sample, axis);
          const double offset = first_cell(place, axis) - place;
          const int width = stencils_.axes[axis].width;
          for (int cell = 0; cell < width; ++cell)
            *next++ = width == 1 ? 1 : static_cast<Weight>(kernel_(offset + cell));
        }
      }
    });
    stencils_.weights = std::move(weights).finish();
  }

  const SamplePositions& positions_;
  Kernel kernel_;
  Stencils stencils_;
  Index samples_ = element_count(positions_.sizes());
  std::array<double, 3> cells_per_cycle_{};
};

/// Scales each of one frame's areas so that they come nearer to covering k-space evenly. They are in the
/// stencils' order.
void even_out(const StencilView<double>& view, Index frame, std::span<double> areas,
              std::vector<double>& cover) {
  const Index first = frame * view.samples;
  std::ranges::fill(cover, 0);
  for (Index i = 0; i < view.samples; ++i)
    view.for_cells_of(first + i,
                      [&, area = areas[i]](Index cell, double weight) { cover[cell] += weight * area; });
  parallel_for(view.samples, default_grain / 8, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      double own = 0;
      view.for_cells_of(first + i, [&](Index cell, double weight) { own += weight * cover[cell]; });
      areas[i] /= own;
    }
  });
}

}  // namespace

Nufft::Nufft(const SamplePositions& positions, const Shape& picture, Precision precision) {
  const SemicircleKernel kernel(precision);
  Shape grid;
  for (const Index length : picture)
    grid.push_back(next_fast_size(2 * std::max<Index>(length, kernel.width)));
  stencils = std::make_shared<const Stencils>(StencilMaker(positions, picture, grid, kernel).make(precision));
  std::vector<std::vector<double>> transforms;
  for (std::size_t axis = 0; axis < picture.size(); ++axis)
    transforms.push_back(kernel.transform(picture[axis], grid[axis]));
  correction = Array::generate(picture, float64, [&](Index pixel) {
    double product = 1;
    for (std::size_t axis = picture.size(); axis-- > 0; pixel /= picture[axis])
      product *= transforms[axis][pixel % picture[axis]];
    return 1 / product;
  });
}

Array sample_areas(const SamplePositions& positions, const Shape& picture) {
  // On a coarser grid the iteration is slow to resolve the middle of a radial scan. On a finer one, samples
  // that are just a cycle apart no longer reach each other, and the picture comes out too dark.
  constexpr double cells_per_cycle = 1.75;
  constexpr int iterations = 10;
  const CubicSpline kernel;
  Shape grid;
  for (const Index length : picture)
    grid.push_back(std::max<Index>(kernel.width, std::llround(cells_per_cycle * length)));
  const Stencils stencils = StencilMaker(positions, picture, grid, kernel).make(Precision::f64);
  const StencilView<double> view = stencils.view<double>();
  const double cell_area = static_cast<double>(element_count(picture)) / view.cells();
  ArrayBuilder result({view.frames, view.samples}, float64);
  std::vector<double> cover(view.cells());
  for (Index frame = 0; frame < view.frames; ++frame) {
    std::vector<double> areas(view.samples, 1);
    for (int iteration = 0; iteration < iterations; ++iteration) even_out(view, frame, areas, cover);
    const Index first = frame * view.samples;
    for (Index i = 0; i < view.samples; ++i)
      result.data<double>()[first + view.corners[first + i].sample] = areas[i] * cell_area;
  }
  return std::move(result).finish();
}

}  // namespace fftscope
