#include <fmt/format.h>

#include <map>

#include "core/formats/format_module.hpp"
#include "core/formats/modules/ismrmrd/cartesian_grid.hpp"
#include "core/formats/modules/ismrmrd/frames.hpp"
#include "core/formats/modules/ismrmrd/readout_table.hpp"

/// Raw data, sorted by the counters of each acquisition: into k-space if it is Cartesian, and otherwise into
/// readouts.
namespace fftscope {
namespace {

using namespace ISMRMRD;

/// What an acquisition is for. The first three are no part of the array, and are named in `side_data`.
enum class Purpose { noise, calibration, auxiliary, other_encoding, embedded_calibration, imaging };

constexpr auto side_data =
    name_list("noise scans", "calibration scans", "navigators or other auxiliary scans");

/// Only calibration lines of the image's own sequence are samples of its k-space.
bool calibrates_in_place(const Encoding& encoding) {
  if (!encoding.parallelImaging || !encoding.parallelImaging->calibrationMode) return false;
  const std::string& mode = *encoding.parallelImaging->calibrationMode;
  return mode == "embedded" || mode == "interleaved";
}

Purpose purpose_of(const AcquisitionHeader& head, const Encoding& encoding) {
  constexpr std::array auxiliary{ISMRMRD_ACQ_IS_NAVIGATION_DATA,
                                 ISMRMRD_ACQ_IS_PHASECORR_DATA,
                                 ISMRMRD_ACQ_IS_HPFEEDBACK_DATA,
                                 ISMRMRD_ACQ_IS_DUMMYSCAN_DATA,
                                 ISMRMRD_ACQ_IS_RTFEEDBACK_DATA,
                                 ISMRMRD_ACQ_IS_SURFACECOILCORRECTIONSCAN_DATA,
                                 ISMRMRD_ACQ_IS_PHASE_STABILIZATION_REFERENCE,
                                 ISMRMRD_ACQ_IS_PHASE_STABILIZATION};
  if (has_flag(head, ISMRMRD_ACQ_IS_NOISE_MEASUREMENT)) return Purpose::noise;
  if (std::ranges::any_of(auxiliary, [&](int flag) { return has_flag(head, flag); }))
    return Purpose::auxiliary;
  if (has_flag(head, ISMRMRD_ACQ_IS_PARALLEL_CALIBRATION) &&
      !has_flag(head, ISMRMRD_ACQ_IS_PARALLEL_CALIBRATION_AND_IMAGING))
    return head.encoding_space_ref == 0 && calibrates_in_place(encoding) ? Purpose::embedded_calibration
                                                                         : Purpose::calibration;
  return head.encoding_space_ref == 0 ? Purpose::imaging : Purpose::other_encoding;
}

Encoding first_encoding(const InputFile& file, const std::string& xml) {
  IsmrmrdHeader header;
  try {
    deserialize(xml.c_str(), header);
  } catch (const std::runtime_error& error) {
    file.refuse(
        fmt::format("has an ISMRMRD header that cannot be read ({}): convert the scan again", error.what()));
  }
  if (header.encoding.empty()) file.refuse_damaged("its header describes no encoding");
  return header.encoding.front();
}

/// What becomes of the acquisitions of a scan.
struct Plan {
  /// One for each acquisition.
  std::vector<Purpose> purposes;
  /// Those that belong in the grid.
  std::vector<const AcquisitionHeader*> lines;
};

Plan plan_of(const Acquisitions& acquisitions, const Encoding& encoding) {
  Plan plan;
  for (const AcquisitionHeader& head : acquisitions.heads) {
    if (plan.purposes.emplace_back(purpose_of(head, encoding)) >= Purpose::embedded_calibration)
      plan.lines.push_back(&head);
  }
  return plan;
}

/// A calibration line fills a row that no other line has, and otherwise stays beside the array. Returns how
/// many imaging lines will replace an earlier one.
Index settle_shared_rows(const Acquisitions& acquisitions, const CartesianGrid& grid,
                         std::vector<Purpose>& purposes) {
  std::vector<bool> is_taken(element_count(shape_of(grid.axes())) / grid.axes().back().length);
  Index replacing = 0;
  for (const Purpose turn : {Purpose::imaging, Purpose::embedded_calibration}) {
    for (std::size_t i = 0; i < purposes.size(); ++i) {
      if (purposes[i] != turn) continue;
      const Index row = grid.row_of(acquisitions.heads[i]);
      if (is_taken[row] && turn == Purpose::imaging) ++replacing;
      if (is_taken[row] && turn == Purpose::embedded_calibration) purposes[i] = Purpose::calibration;
      is_taken[row] = true;
    }
  }
  return replacing;
}

/// One digest of many acquisitions, each with its counters.
class AcquisitionDigest {
 public:
  void add(const AcquisitionHeader& head, std::span<const std::byte> bytes) {
    const EncodingCounters index = head.idx;
    text_ += digest_of(std::as_bytes(std::span(&index, 1))) + digest_of(bytes);
  }
  [[nodiscard]] std::string text() const { return digest_unless_empty(text_); }

 private:
  std::string text_;
};

/// Where the slices lie, and to what size they are to be reconstructed.
std::vector<Attribute> geometry_of(const Encoding& encoding,
                                   const std::vector<const AcquisitionHeader*>& lines) {
  std::map<int, const AcquisitionHeader*> first_of_slice;
  for (const AcquisitionHeader* line : lines) first_of_slice.try_emplace(line->idx.slice, line);
  Attribute positions{.name = "slice positions", .allowance = 0.01};
  Attribute directions{.name = "slice directions", .allowance = 1e-4};
  for (const auto& [slice, line] : first_of_slice) {
    for (int i = 0; i < 3; ++i) {
      positions.numbers.push_back(double{line->position[i]});
      directions.numbers.insert(directions.numbers.end(),
                                {line->read_dir[i], line->phase_dir[i], line->slice_dir[i]});
    }
  }
  const auto& [matrix, view] = encoding.reconSpace;
  return {positions,
          directions,
          {"reconstruction space",
           fmt::format("{}x{}x{}", matrix.x, matrix.y, matrix.z),
           {view.x, view.y, view.z}}};
}

std::vector<std::string> left_out_of(const std::string& name, const Plan& plan, Index replacing) {
  std::vector<std::string> left_out;
  if (replacing > 0)
    left_out.push_back(fmt::format("In {}, {} replaced an earlier one with the same counters.", name,
                                   counted(replacing, "line")));
  if (const Index others = std::ranges::count(plan.purposes, Purpose::other_encoding); others > 0)
    left_out.push_back(fmt::format("{} has {} of other encodings than the first, which were not read.", name,
                                   counted(others, "acquisition")));
  const auto coils_of = [](const AcquisitionHeader* line) -> int { return line->active_channels; };
  if (const auto [fewest, most] = std::ranges::minmax(plan.lines, {}, coils_of);
      coils_of(fewest) < coils_of(most))
    left_out.push_back(fmt::format("In {}, some lines have {} and others {}, so the missing ones are zero.",
                                   name, counted(coils_of(most), "coil"), coils_of(fewest)));
  return left_out;
}

/// Drops the counter axes of length 1, and says that the rest is centred k-space.
Array as_kspace(const Array& values, FileAxes axes, FileHeader header) {
  drop_unused_counters(axes);
  const Array kspace = described(values, axes, std::move(header));
  ArrayMetadata metadata = kspace.metadata();
  metadata.domain = Domain::frequency;
  metadata.centered = true;
  for (const int axis : all_axes(kspace.rank())) {
    if (axes[axis].name.starts_with('k')) metadata.transformed.push_back(axis);
  }
  return kspace.with_metadata(metadata);
}

class ScanReader {
 public:
  ScanReader(const Hdf5Reader& reader, const std::string& group)
      : file_(reader.file()),
        xml_(reader.text_dataset(group + "/xml")),
        encoding_(first_encoding(file_, xml_)),
        acquisitions_(reader, group),
        plan_(plan_of(acquisitions_, encoding_)) {
    if (std::ranges::count(plan_.purposes, Purpose::imaging) == 0)
      file_.refuse("has no imaging acquisitions, only noise or calibration scans");
  }

  Array read() && {
    return encoding_.trajectory == TrajectoryType::CARTESIAN ? read_grid() : read_readouts();
  }

 private:
  Array read_grid() {
    const CartesianGrid grid(encoding_, plan_.lines);
    const Shape shape = shape_of(grid.axes());
    require_memory(8.0 * element_count(shape), "Reading " + file_.name());
    const Index replacing = settle_shared_rows(acquisitions_, grid, plan_.purposes);
    ArrayBuilder values(shape, complex64);
    std::fill_n(values.data<std::complex<float>>(), element_count(shape), 0);
    ArrayMetadata metadata =
        read_lines(replacing, [&](const AcquisitionHeader& head, const AcquisitionData& acquisition) {
          grid.place(head, acquisition.samples, values.data<std::complex<float>>());
        });
    return as_kspace(std::move(values).finish(std::move(metadata)), grid.axes(), header());
  }

  Array read_readouts() {
    ReadoutTable table(file_, encoding_, plan_.lines);
    ArrayMetadata metadata = read_lines(0, std::bind_front(&ReadoutTable::add, &table));
    return std::move(table).finish(std::move(metadata), header());
  }

  /// Gives `take` each line of the array, and returns what the file holds beside those.
  ArrayMetadata read_lines(
      Index replacing,
      const std::function<void(const AcquisitionHeader&, const AcquisitionData&)>& take) const {
    std::array<AcquisitionDigest, side_data.size()> beside;
    AcquisitionDigest trajectories;
    acquisitions_.for_each([&](const AcquisitionData& acquisition) {
      const AcquisitionHeader& head = acquisitions_.heads[acquisition.number];
      const Purpose purpose = plan_.purposes[acquisition.number];
      if (!acquisition.trajectory.empty()) trajectories.add(head, std::as_bytes(acquisition.trajectory));
      if (purpose >= Purpose::embedded_calibration) take(head, acquisition);
      if (purpose <= Purpose::auxiliary)
        beside.at(static_cast<std::size_t>(purpose)).add(head, std::as_bytes(acquisition.samples));
    });
    ArrayMetadata metadata{.attributes = geometry_of(encoding_, plan_.lines),
                           .left_out = left_out_of(short_name(file_.name()), plan_, replacing)};
    metadata.attributes.push_back({"stored trajectories", trajectories.text()});
    for (std::size_t kind = 0; kind < side_data.size(); ++kind)
      metadata.attributes.push_back({std::string(side_data[kind]), beside[kind].text()});
    return metadata;
  }

  [[nodiscard]] FileHeader header() const {
    FileHeader header;
    for (std::size_t kind = 0; kind < side_data.size(); ++kind) {
      if (const Index count = std::ranges::count(plan_.purposes, static_cast<Purpose>(kind)); count > 0)
        header.emplace_back(side_data[kind], counted(count, "acquisition") + " beside the array");
    }
    header.emplace_back("xml", xml_);
    return header;
  }

  const InputFile& file_;
  std::string xml_;
  Encoding encoding_;
  Acquisitions acquisitions_;
  Plan plan_;
};

Array read_ismrmrd(const Hdf5Reader& reader, const std::string& group) {
  return ScanReader(reader, group).read();
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read_group = fftscope::read_ismrmrd};
