#include "core/formats/modules/ismrmrd/readout_table.hpp"

#include <fmt/format.h>

#include "core/system/host_memory.hpp"

namespace fftscope {

ReadoutTable::ReadoutTable(const InputFile& file, const ISMRMRD::Encoding& encoding,
                           std::vector<const AcquisitionHeader*> lines)
    : file_(file), encoding_(encoding), axes_(frame_axes(lines)) {
  const auto steps_of = [](const AcquisitionHeader* line) {
    return std::pair<int, int>(+line->idx.kspace_encode_step_2, +line->idx.kspace_encode_step_1);
  };
  const auto length_of = [](const AcquisitionHeader* line) {
    return line->number_of_samples - line->discard_pre - line->discard_post;
  };
  std::ranges::stable_sort(lines, {}, steps_of);
  const Index frames = element_count(shape_of(axes_));
  require_memory(8.0 * frames, "Reading " + file.name());
  readouts_.resize(frames);
  samples_ = length_of(lines.front());
  if (samples_ < 1) file.refuse_damaged("a readout has no samples");
  for (const AcquisitionHeader* line : lines) {
    if (length_of(line) != samples_)
      file.refuse(
          fmt::format("has readouts of {} and of {} samples, which make no array: save them as two scans",
                      samples_, length_of(line)));
    place_in_frame_[line] = readouts_[frame_of(*line, axes_)]++;
    coils_ = std::max<Index>(coils_, line->active_channels);
  }
  most_readouts_ = std::ranges::max(readouts_);
  if (const Index partitions = steps_of(lines.back()).first + 1;
      partitions > 1 && encoding.encodedSpace.matrixSize.z > 1) {
    const auto& limit = encoding.encodingLimits.kspace_encoding_step_2;
    middle_partition_ = limit && limit->center > 0
                            ? limit->center
                            : std::max<Index>(partitions, encoding.encodedSpace.matrixSize.z) / 2;
  }
  axes_.insert(axes_.end(),
               {{coils_, "coil", AxisRole::coil}, {most_readouts_, "readout"}, {samples_, "sample"}});
  require_memory(40.0 * element_count(shape_of(axes_)), "Reading " + file.name());
  values_.resize(element_count(shape_of(axes_)));
  positions_.resize(3 * frames * most_readouts_ * samples_);
}

void ReadoutTable::add(const AcquisitionHeader& line, const AcquisitionData& acquisition) {
  const Index frame = frame_of(line, axes_);
  const Index place = place_in_frame_.at(&line);
  for (Index coil = 0; coil < line.active_channels; ++coil)
    std::ranges::copy(acquisition.samples.subspan(coil * line.number_of_samples + line.discard_pre, samples_),
                      &values_[((frame * coils_ + coil) * most_readouts_ + place) * samples_]);
  add_positions(line, acquisition.trajectory, frame * most_readouts_ + place);
}

void ReadoutTable::add_positions(const AcquisitionHeader& line, std::span<const float> stored, Index row) {
  const Index each = std::ssize(stored) / line.number_of_samples;
  if (each * line.number_of_samples != std::ssize(stored))
    file_.refuse_damaged("a trajectory does not have a position for each sample");
  has_all_positions_ = has_all_positions_ && each >= 2;
  // In a scan of planes, writers keep a density weight in the third place.
  const bool has_kz = each > 2 && encoding_.encodedSpace.matrixSize.z > 1;
  stores_kz_ = stores_kz_ || has_kz;
  for (Index sample = 0; has_all_positions_ && sample < samples_; ++sample) {
    float* position = &positions_[3 * (row * samples_ + sample)];
    std::copy_n(&stored[(line.discard_pre + sample) * each], has_kz ? 3 : 2, position);
    if (!has_kz && middle_partition_)
      position[2] = static_cast<float>(line.idx.kspace_encode_step_2 - *middle_partition_);
  }
}

Index ReadoutTable::fill_frames() {
  const auto repeat_row = [](auto& table, Index row, Index length) {
    std::copy_n(&table[(row - 1) * length], length, &table[row * length]);
  };
  Index missing = 0;
  for (Index frame = 0; frame < std::ssize(readouts_); ++frame) {
    missing += most_readouts_ - readouts_[frame];
    for (Index place = readouts_[frame]; place > 0 && place < most_readouts_; ++place) {
      repeat_row(positions_, frame * most_readouts_ + place, 3 * samples_);
      for (Index coil = 0; coil < coils_; ++coil)
        repeat_row(values_, (frame * coils_ + coil) * most_readouts_ + place, samples_);
    }
  }
  return missing;
}

std::shared_ptr<const Array> ReadoutTable::trajectory(const Shape& frames) const {
  if (!has_all_positions_) return nullptr;
  std::array<double, 3> reach{};
  for (std::size_t i = 0; i < positions_.size(); ++i)
    reach.at(i % 3) = std::max<double>(reach.at(i % 3), std::abs(positions_[i]));
  const ISMRMRD::MatrixSize& matrix = encoding_.reconSpace.matrixSize;
  Shape picture{matrix.z, matrix.y, matrix.x};
  if (reach[2] == 0) picture.erase(picture.begin());
  // The format leaves the unit open. Writers use cycles per field of view, or else cycles per pixel, which
  // end at a half.
  const bool is_per_pixel = std::max(reach[0], reach[1]) < 0.55;
  std::array<double, 3> scale{1, 1, 1};
  bool fits = true;
  for (std::size_t coordinate = 0; coordinate < picture.size(); ++coordinate) {
    const auto length = static_cast<double>(picture.rbegin()[static_cast<Index>(coordinate)]);
    if (is_per_pixel && (coordinate < 2 || stores_kz_)) scale.at(coordinate) = length;
    fits = fits && length > 0 && reach.at(coordinate) * scale.at(coordinate) <= length / 2 + 1;
  }
  Shape shape = frames;
  shape.insert(shape.end(), {most_readouts_, samples_, 3});
  ArrayMetadata metadata;
  if (fits) metadata.attributes.push_back({picture_shape_name, format_shape(picture)});
  return std::make_shared<const Array>(Array::generate(shape, float32, [&](Index i) {
                                         return positions_[i] * scale.at(i % 3);
                                       }).with_metadata(metadata));
}

Array ReadoutTable::finish(ArrayMetadata metadata, FileHeader header) && {
  const std::string name = short_name(file_.name());
  if (const Index missing = fill_frames(); missing > 0)
    metadata.left_out.push_back(
        fmt::format("In {}, some frames have fewer readouts than others, so {} filled in: with a frame's "
                    "last one, or with zeros.",
                    name, counted(missing, "readout") + (missing == 1 ? " was" : " were")));
  if (!has_all_positions_)
    metadata.warnings.push_back(
        name + " is not Cartesian, and does not store its trajectory: name one in a gridding step.");
  drop_unused_counters(axes_);
  const Shape shape = shape_of(axes_);
  const Array samples = described(Array::copy_of(values_.data(), shape).with_metadata(std::move(metadata)),
                                  axes_, std::move(header));
  ArrayMetadata described_metadata = samples.metadata();
  described_metadata.trajectory = trajectory({shape.begin(), shape.end() - 3});
  return samples.with_metadata(std::move(described_metadata));
}

}  // namespace fftscope
