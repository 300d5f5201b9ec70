#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/modules/ismrmrd/acquisitions.hpp"

/// A frame is all the lines that make one picture or volume.
namespace fftscope {

struct FrameCounter {
  const char* name;
  AxisRole role;
  std::uint16_t EncodingCounters::*value;
};

/// Slowest first. Segments only say in which shot a line was taken, and so are no axis.
inline constexpr std::array frame_counters{
    FrameCounter{"average", AxisRole::none, &EncodingCounters::average},
    FrameCounter{"set", AxisRole::none, &EncodingCounters::set},
    FrameCounter{"repetition", AxisRole::time, &EncodingCounters::repetition},
    FrameCounter{"phase", AxisRole::time, &EncodingCounters::phase},
    FrameCounter{"contrast", AxisRole::none, &EncodingCounters::contrast},
    FrameCounter{"slice", AxisRole::slice, &EncodingCounters::slice}};

/// One for each counter, long enough for these lines.
inline FileAxes frame_axes(const std::vector<const AcquisitionHeader*>& lines) {
  FileAxes axes;
  for (const FrameCounter& counter : frame_counters) {
    FileAxis& axis = axes.emplace_back(FileAxis{1, counter.name, counter.role});
    for (const AcquisitionHeader* line : lines) {
      const EncodingCounters index = line->idx;
      axis.length = std::max<Index>(axis.length, index.*counter.value + 1);
    }
  }
  return axes;
}

/// `axes` start with those of the counters.
inline Index frame_of(const AcquisitionHeader& line, const FileAxes& axes) {
  const EncodingCounters index = line.idx;
  Index frame = 0;
  for (std::size_t axis = 0; axis < frame_counters.size(); ++axis)
    frame = frame * axes[axis].length + index.*frame_counters[axis].value;
  return frame;
}

/// Removes the axes of length 1, except the last three: the coils, the lines and their samples.
inline void drop_unused_counters(FileAxes& axes) {
  axes.erase(
      std::remove_if(axes.begin(), axes.end() - 3, [](const FileAxis& axis) { return axis.length == 1; }),
      axes.end() - 3);
}

}  // namespace fftscope
