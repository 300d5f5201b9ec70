#pragma once

#include <functional>

#include "core/array/array.hpp"

namespace fftscope {

/// How a block of values becomes one when zoomed out. All but `first` give NaN if the block has one.
enum class Reduction { mean, extreme, least, greatest, first };

/// A picture that is much longer than it is wide fills its panel, and its samples are not square.
constexpr bool is_stretched(Index height, Index width) {
  return std::max(height, width) > 4 * std::min(height, width);
}

/// One scalar picture at every power of two. The two finest levels are computed as they are read, so
/// the pyramid takes a twelfth of the picture's memory.
class Plane {
 public:
  /// Fills `out` with `count` values of a row. Is called from several threads.
  using RowSource = std::function<void(Index row, Index first, Index count, float* out)>;

  Plane(Index height, Index width, RowSource source, Reduction reduction);

  struct Level {
    /// A block has 2^shift rows or columns.
    int row_shift = 0;
    int column_shift = 0;
    Index height = 0;
    Index width = 0;
    Array values;
  };

  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] Index height() const { return levels_.front().height; }
  [[nodiscard]] Index width() const { return levels_.front().width; }
  /// The level to draw at this many samples to a pixel. Unless blocks are averaged, none is smaller than a
  /// pixel.
  [[nodiscard]] const Level& level_for(double rows, double columns) const;
  void read(const Level& level, Index row, Index first, Index count, float* out) const;
  [[nodiscard]] float at(Index row, Index column) const;
  /// The whole picture reduced to one value.
  [[nodiscard]] float summary() const;

 private:
  void reduce(const Level& from, const Level& to, Index row, Index first, Index count, float* out) const;

  RowSource source_;
  Reduction reduction_;
  std::vector<Level> levels_;
};

}  // namespace fftscope
