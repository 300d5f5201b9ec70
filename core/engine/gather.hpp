#pragma once

#include <cstdint>

namespace fftscope {

/// One axis of a cyclic copy between two lengths.
struct GatherAxis {
  std::int64_t from = 1;
  std::int64_t to = 1;
  /// The source position of target position 0, in [0, period).
  std::int64_t offset = 0;

  [[nodiscard]] std::int64_t period() const { return from > to ? from : to; }

  /// A result of `from` or more stands for a zero.
  [[nodiscard]] std::int64_t source(std::int64_t target) const {
    const std::int64_t position = target + offset;
    return position < period() ? position : position - period();
  }
};

/// A copy that pads, crops, rolls, scales and changes the row pitch, for each member of a batch.
struct Gather {
  GatherAxis z, y, x;
  std::int64_t batch = 1;
  std::int64_t from_pitch = 1;
  std::int64_t to_pitch = 1;
  /// The values are multiplied by `multiplier / divisor`. Each engine divides in its own precision.
  double multiplier = 1;
  double divisor = 1;

  [[nodiscard]] std::int64_t target_rows() const { return batch * z.to * y.to; }

  /// The source row that fills a target row, or -1 for a row of zeros.
  [[nodiscard]] std::int64_t source_row(std::int64_t row) const {
    const std::int64_t line = y.source(row % y.to);
    const std::int64_t plane = z.source(row / y.to % z.to);
    if (line >= y.from || plane >= z.from) return -1;
    return (row / y.to / z.to * z.from + plane) * y.from + line;
  }
};

}  // namespace fftscope
