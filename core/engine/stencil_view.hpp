#pragma once

#include <cstdint>

namespace fftscope {

enum class Resample { to_samples, to_grid };

struct StencilAxis {
  /// The cells of the grid, which is periodic.
  std::int32_t length = 1;
  /// The cells that one sample reaches. It is at most `length`.
  std::int32_t width = 1;

  /// Wraps a position that is less than one period outside the grid.
  [[nodiscard]] std::int32_t inside(std::int32_t position) const {
    return position < 0 ? position + length : (position < length ? position : position - length);
  }
};

/// One sample, and the first cell that it reaches along each axis.
struct StencilCorner {
  /// Its place among the samples of its frame.
  std::int32_t sample;
  std::int32_t z, y, x;
};

/// The weights that tie samples to the cells of a grid around them. Each frame has its own samples, which are
/// sorted by their first cells. So a cell can collect from its samples, and no two threads add to one place.
template <class Weight>
struct StencilView {
  StencilAxis z, y, x;
  std::int64_t frames = 1;
  /// How many each frame has.
  std::int64_t samples = 0;
  /// One for each stencil.
  const StencilCorner* corners = nullptr;
  /// For each stencil, the weights along z, then y, then x.
  const Weight* weights = nullptr;
  /// For each cell of each frame, the first stencil that starts there or later. One more entry ends the list.
  const std::int32_t* starts = nullptr;

  [[nodiscard]] std::int64_t cells() const { return std::int64_t{z.length} * y.length * x.length; }
  [[nodiscard]] std::int64_t weights_each() const { return z.width + y.width + x.width; }

  /// Calls `visit(cell, weight)` for the cells of one stencil.
  template <class Visit>
  void for_cells_of(std::int64_t stencil, const Visit& visit) const {
    const StencilCorner corner = corners[stencil];
    const Weight* own = weights + stencil * weights_each();
    for (std::int32_t dz = 0; dz < z.width; ++dz) {
      for (std::int32_t dy = 0; dy < y.width; ++dy) {
        const std::int64_t row = row_at(corner.z + dz, corner.y + dy);
        const Weight of_row = own[dz] * own[z.width + dy];
        for (std::int32_t dx = 0; dx < x.width; ++dx)
          visit(row + x.inside(corner.x + dx), of_row * own[z.width + y.width + dx]);
      }
    }
  }

  /// Calls `visit(sample, weight)` for the samples of a frame that reach one cell.
  template <class Visit>
  void for_samples_at(std::int64_t frame, std::int32_t cell, const Visit& visit) const {
    const std::int32_t column = cell % x.length;
    const std::int32_t line = cell / x.length % y.length;
    const std::int32_t plane = cell / x.length / y.length;
    const std::int32_t leftmost = column - x.width + 1;
    for (std::int32_t dz = 0; dz < z.width; ++dz) {
      for (std::int32_t dy = 0; dy < y.width; ++dy) {
        const std::int32_t* row = starts + frame * cells() + row_at(plane - dz, line - dy);
        const auto visit_run = [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t stencil = begin; stencil < end; ++stencil) {
            const Weight* own = weights + stencil * weights_each();
            visit(
                corners[stencil].sample,
                own[dz] * own[z.width + dy] * own[z.width + y.width + x.inside(column - corners[stencil].x)]);
          }
        };
        if (leftmost < 0) visit_run(row[leftmost + x.length], row[x.length]);
        visit_run(row[leftmost < 0 ? 0 : leftmost], row[column + 1]);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t row_at(std::int32_t plane, std::int32_t line) const {
    return (std::int64_t{z.inside(plane)} * y.length + y.inside(line)) * x.length;
  }
};

/// One step of Kahan's summation. Every spoke crosses the middle of k-space, where a plain sum would lose
/// digits.
template <class Real>
void add_compensated(Real& sum, Real& excess, Real term) {
  const Real corrected = term - excess;
  const Real next = sum + corrected;
  excess = (next - sum) - corrected;
  sum = next;
}

}  // namespace fftscope
