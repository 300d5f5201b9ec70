#include "core/formats/modules/ismrmrd/cartesian_grid.hpp"
#include "core/formats/modules/ismrmrd/frames.hpp"

namespace fftscope {
namespace {

using namespace ISMRMRD;

constexpr std::size_t kz = frame_counters.size();
constexpr std::size_t coil_axis = kz + 1;
constexpr std::size_t ky = kz + 2;
constexpr std::size_t kx = kz + 3;

/// The positions from `begin` up to `end`.
struct Reach {
  void include(Index first, Index count) {
    begin = std::min(begin, first);
    end = std::max(end, first + count);
  }

  Index begin = std::numeric_limits<Index>::max();
  Index end = std::numeric_limits<Index>::min();
};

/// The encoded length, or else the least even one that holds the positions with `centre` in its middle.
Index centred_length(Index encoded, const Reach& reach, Index centre) {
  const Index before = centre - reach.begin;
  const Index after = reach.end - centre;
  return before <= encoded / 2 && after <= encoded - encoded / 2 ? encoded : 2 * std::max(before, after);
}

/// Many writers leave a centre at 0. That is believed only where the positions are one half of the matrix.
bool is_unset(Index centre, Index count, Index encoded) { return centre == 0 && count > encoded / 2 + 1; }

/// Sets the length of a phase-encoded axis, and returns what to add to its counter.
Index centre_steps(FileAxis& axis, Index encoded, const Reach& reach, const Optional<Limit>& limit) {
  const Index whole = std::max(encoded, reach.end);
  const Index centre = limit && !is_unset(limit->center, reach.end, encoded) ? limit->center : whole / 2;
  axis.length = centred_length(centre == whole / 2 ? whole : encoded, reach, centre);
  return axis.length / 2 - centre;
}

/// The samples of a line that are not discarded, in the order of rising kx.
struct Readout {
  Readout(const AcquisitionHeader& line, Index encoded)
      : count(std::max(0, line.number_of_samples - line.discard_pre - line.discard_post)),
        centre(is_unset(line.center_sample, count, encoded) ? count / 2
                                                            : line.center_sample - line.discard_pre),
        is_reversed(has_flag(line, ISMRMRD_ACQ_IS_REVERSE)) {
    // Converters call n/2 the centre of a symmetric readout in either direction, so that one stays.
    if (is_reversed && centre != count / 2) centre = count - 1 - centre;
  }

  Index count;
  Index centre;
  bool is_reversed;
};

}  // namespace

CartesianGrid::CartesianGrid(const Encoding& encoding, const std::vector<const AcquisitionHeader*>& lines)
    : encoded_samples_(encoding.encodedSpace.matrixSize.x) {
  const MatrixSize& matrix = encoding.encodedSpace.matrixSize;
  const FieldOfView_mm& view = encoding.encodedSpace.fieldOfView_mm;
  axes_ = frame_axes(lines);
  axes_.insert(axes_.end(), {{1, "kz", AxisRole::slice, 1.0 / view.z, "1/mm"},
                             {1, "coil", AxisRole::coil},
                             {1, "ky", AxisRole::none, 1.0 / view.y, "1/mm"},
                             {1, "kx", AxisRole::none, 1.0 / view.x, "1/mm"}});
  Reach partitions;
  Reach steps;
  Reach samples;
  for (const AcquisitionHeader* line : lines) {
    const EncodingCounters index = line->idx;
    axes_[coil_axis].length = std::max<Index>(axes_[coil_axis].length, line->active_channels);
    partitions.include(index.kspace_encode_step_2, 1);
    steps.include(index.kspace_encode_step_1, 1);
    const Readout readout(*line, encoded_samples_);
    samples.include(-readout.centre, readout.count);
  }
  const EncodingLimits& limits = encoding.encodingLimits;
  if (partitions.end > 1)
    kz_shift_ = centre_steps(axes_[kz], matrix.z, partitions, limits.kspace_encoding_step_2);
  ky_shift_ = centre_steps(axes_[ky], matrix.y, steps, limits.kspace_encoding_step_1);
  axes_[kx].length =
      centred_length(std::max({Index{1}, encoded_samples_, samples.end - samples.begin}), samples, 0);
}

Index CartesianGrid::row_of(const AcquisitionHeader& line) const {
  const EncodingCounters index = line.idx;
  const Index volume = frame_of(line, axes_) * axes_[kz].length + index.kspace_encode_step_2;
  return (volume + kz_shift_) * axes_[coil_axis].length * axes_[ky].length + index.kspace_encode_step_1 +
         ky_shift_;
}

void CartesianGrid::place(const AcquisitionHeader& line, std::span<const std::complex<float>> samples,
                          std::complex<float>* kspace) const {
  const Readout readout(line, encoded_samples_);
  const Index width = axes_[kx].length;
  std::complex<float>* first = kspace + row_of(line) * width + (width / 2 - readout.centre);
  for (Index channel = 0; channel < line.active_channels; ++channel) {
    const auto kept = samples.subspan(channel * line.number_of_samples + line.discard_pre, readout.count);
    std::complex<float>* target = first + channel * axes_[ky].length * width;
    if (readout.is_reversed) {
      std::ranges::reverse_copy(kept, target);
    } else {
      std::ranges::copy(kept, target);
    }
  }
}

}  // namespace fftscope
