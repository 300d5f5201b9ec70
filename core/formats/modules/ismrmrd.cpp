#include <fmt/format.h>
#include <hdf5.h>
#include <ismrmrd/ismrmrd.h>
#include <ismrmrd/xml.h>

#include "core/formats/file_axes.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/hdf5_file.hpp"

/// Cartesian raw data, sorted into k-space by the counters of each acquisition.
namespace fftscope {
namespace {

using namespace ISMRMRD;

struct Counter {
  const char* name;
  AxisRole role;
  std::uint16_t ISMRMRD_EncodingCounters::*value;
};

/// Slowest first. Segments only say in which shot a line was taken, and so are no axis.
constexpr std::array counters{
    Counter{"average", AxisRole::none, &ISMRMRD_EncodingCounters::average},
    Counter{"set", AxisRole::none, &ISMRMRD_EncodingCounters::set},
    Counter{"repetition", AxisRole::time, &ISMRMRD_EncodingCounters::repetition},
    Counter{"phase", AxisRole::time, &ISMRMRD_EncodingCounters::phase},
    Counter{"contrast", AxisRole::none, &ISMRMRD_EncodingCounters::contrast},
    Counter{"slice", AxisRole::slice, &ISMRMRD_EncodingCounters::slice},
    Counter{"kz", AxisRole::slice, &ISMRMRD_EncodingCounters::kspace_encode_step_2}};

bool is_image_data(const ISMRMRD_AcquisitionHeader& head) {
  constexpr std::array others{ISMRMRD_ACQ_IS_NOISE_MEASUREMENT,
                              ISMRMRD_ACQ_IS_NAVIGATION_DATA,
                              ISMRMRD_ACQ_IS_PHASECORR_DATA,
                              ISMRMRD_ACQ_IS_HPFEEDBACK_DATA,
                              ISMRMRD_ACQ_IS_DUMMYSCAN_DATA,
                              ISMRMRD_ACQ_IS_RTFEEDBACK_DATA,
                              ISMRMRD_ACQ_IS_SURFACECOILCORRECTIONSCAN_DATA,
                              ISMRMRD_ACQ_IS_PHASE_STABILIZATION_REFERENCE,
                              ISMRMRD_ACQ_IS_PHASE_STABILIZATION};
  return head.encoding_space_ref == 0 &&
         std::ranges::none_of(others, [&](int flag) { return ismrmrd_is_flag_set(head.flags, flag); });
}

/// The acquisitions are read through HDF5 and not the library's Dataset, which opens a file for writing,
/// and trusts the sizes in each header.
class Acquisitions {
 public:
  Acquisitions(const Hdf5Reader& reader, const std::string& group)
      : reader_(reader), table_(reader.dataset(group + "/data")) {
    const Hdf5Id index(H5Tcreate(H5T_COMPOUND, sizeof(ISMRMRD_EncodingCounters)));
    ISMRMRD_EncodingCounters sample{};
    const auto add_counter = [&](const char* name, const std::uint16_t& field) {
      H5Tinsert(index, name, reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample),
                H5T_NATIVE_UINT16);
    };
    add_counter("kspace_encode_step_1", sample.kspace_encode_step_1);
    for (const Counter& counter : counters)
      add_counter(&counter == &counters.back() ? "kspace_encode_step_2" : counter.name,
                  sample.*counter.value);
    using Head = ISMRMRD_AcquisitionHeader;
    const Hdf5Id head(H5Tcreate(H5T_COMPOUND, sizeof(Head)));
    H5Tinsert(head, "flags", offsetof(Head, flags), H5T_NATIVE_UINT64);
    H5Tinsert(head, "number_of_samples", offsetof(Head, number_of_samples), H5T_NATIVE_UINT16);
    H5Tinsert(head, "active_channels", offsetof(Head, active_channels), H5T_NATIVE_UINT16);
    H5Tinsert(head, "center_sample", offsetof(Head, center_sample), H5T_NATIVE_UINT16);
    H5Tinsert(head, "encoding_space_ref", offsetof(Head, encoding_space_ref), H5T_NATIVE_UINT16);
    H5Tinsert(head, "idx", offsetof(Head, idx), index);
    const Index count = H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(table_)));
    require_memory(static_cast<double>(count) * sizeof(Head), "Reading " + reader.file().name());
    heads.resize(count);
    reader.check(H5Dread(table_, with_member("head", head), H5S_ALL, H5S_ALL, H5P_DEFAULT, heads.data()));
  }

  /// Gives `take` each acquisition's number and its samples, one coil after another.
  void for_each(const std::function<void(std::size_t, std::span<const std::complex<float>>)>& take) const {
    constexpr hsize_t at_once = 256;
    const Hdf5Id type = with_member("data", Hdf5Id(H5Tvlen_create(H5T_NATIVE_FLOAT)));
    const Hdf5Id all(H5Dget_space(table_));
    for (hsize_t first = 0; first < heads.size(); first += at_once) {
      const hsize_t count = std::min<hsize_t>(at_once, heads.size() - first);
      std::vector<hvl_t> rows(count);
      reader_.check(H5Sselect_hyperslab(all, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
      reader_.check(
          H5Dread(table_, type, Hdf5Id(H5Screate_simple(1, &count, nullptr)), all, H5P_DEFAULT, rows.data()));
      std::vector<std::unique_ptr<void, void (*)(void*)>> owners;
      owners.reserve(count);
      for (const hvl_t& row : rows) owners.emplace_back(row.p, std::free);
      for (std::size_t i = 0; i < count; ++i)
        take(first + i, {static_cast<const std::complex<float>*>(rows[i].p), rows[i].len / 2});
    }
  }

  std::vector<ISMRMRD_AcquisitionHeader> heads;

 private:
  static Hdf5Id with_member(const char* name, hid_t member) {
    Hdf5Id row(H5Tcreate(H5T_COMPOUND, H5Tget_size(member)));
    H5Tinsert(row, name, 0, member);
    return row;
  }

  const Hdf5Reader& reader_;
  Hdf5Id table_;
};

Encoding cartesian_encoding(const InputFile& file, const std::string& xml) {
  IsmrmrdHeader header;
  try {
    deserialize(xml.c_str(), header);
  } catch (const std::runtime_error& error) {
    file.refuse(
        fmt::format("has an ISMRMRD header that cannot be read ({}): convert the scan again", error.what()));
  }
  if (header.encoding.empty() || header.encoding.front().trajectory != TrajectoryType::CARTESIAN)
    file.refuse(
        "holds raw data that is not Cartesian, and so lies on no grid: grid it first, for example with BART");
  return header.encoding.front();
}

/// Where the lines and samples go, so that zero frequency is in the middle of the encoded matrix.
struct Grid {
  Grid(const Encoding& encoding, const std::vector<ISMRMRD_AcquisitionHeader>& heads) {
    const MatrixSize& matrix = encoding.encodedSpace.matrixSize;
    const FieldOfView_mm& view = encoding.encodedSpace.fieldOfView_mm;
    for (const Counter& counter : counters) axes.push_back({1, counter.name, counter.role});
    axes.back() = {1, "kz", AxisRole::slice, 1.0 / view.z, "1/mm"};
    axes.insert(axes.end(), {{1, "coil", AxisRole::coil},
                             {1, "ky", AxisRole::none, 1.0 / view.y, "1/mm"},
                             {1, "kx", AxisRole::none, 1.0 / view.x, "1/mm"}});
    for (const auto& head : heads) {
      const Shape position = last_position(head);
      for (std::size_t axis = 0; is_image_data(head) && axis < axes.size(); ++axis)
        axes[axis].length = std::max(axes[axis].length, position[axis] + 1);
    }
    const auto widen = [&](std::size_t axis, Index encoded, Index centre) {
      shift[axis] = axes[axis].length < encoded
                        ? std::clamp<Index>(encoded / 2 - centre, 0, encoded - axes[axis].length)
                        : 0;
      axes[axis].length = std::max(axes[axis].length, encoded);
    };
    const auto centre_of = [](const Optional<Limit>& limit, Index encoded) -> Index {
      return limit ? limit->center : encoded / 2;
    };
    if (axes[coil - 1].length > 1)
      widen(coil - 1, matrix.z, centre_of(encoding.encodingLimits.kspace_encoding_step_2, matrix.z));
    widen(coil + 1, matrix.y, centre_of(encoding.encodingLimits.kspace_encoding_step_1, matrix.y));
    widen(coil + 2, matrix.x, std::ranges::find_if(heads, is_image_data)->center_sample);
  }

  /// Of an acquisition's last sample in its last coil, before the shift.
  static Shape last_position(const ISMRMRD_AcquisitionHeader& head) {
    const ISMRMRD_EncodingCounters index = head.idx;
    Shape position;
    for (const Counter& counter : counters) position.push_back(index.*counter.value);
    position.insert(position.end(),
                    {head.active_channels - 1, index.kspace_encode_step_1, head.number_of_samples - 1});
    return position;
  }

  static constexpr std::size_t coil = counters.size();
  FileAxes axes;
  Shape shift = Shape(coil + 3, 0);
};

/// Drops the counter axes of length 1, and says that the rest is centred k-space.
Array as_kspace(const Array& values, FileAxes axes, const std::string& xml) {
  axes.erase(
      std::remove_if(axes.begin(), axes.end() - 3, [](const FileAxis& axis) { return axis.length == 1; }),
      axes.end() - 3);
  const Array kspace = described(values, axes, {{"xml", xml}});
  ArrayMetadata metadata = kspace.metadata();
  metadata.domain = Domain::frequency;
  metadata.centered = true;
  for (const int axis : all_axes(kspace.rank())) {
    if (axes[axis].name.starts_with('k')) metadata.transformed.push_back(axis);
  }
  return kspace.with_metadata(metadata);
}

Array read_ismrmrd(const Hdf5Reader& reader, const std::string& group) {
  const InputFile& file = reader.file();
  const std::string xml = reader.text_dataset(group + "/xml");
  const Encoding encoding = cartesian_encoding(file, xml);
  const Acquisitions acquisitions(reader, group);
  if (std::ranges::none_of(acquisitions.heads, is_image_data))
    file.refuse("has no imaging acquisitions, only noise or calibration scans");
  const Grid grid(encoding, acquisitions.heads);
  const Shape shape = shape_of(grid.axes);
  require_memory(8.0 * element_count(shape), "Reading " + file.name());
  ArrayBuilder values(shape, complex64);
  std::fill_n(values.data<std::complex<float>>(), element_count(shape), 0);
  std::vector<bool> has_image_line(element_count(shape) / shape.back());
  Index repeated = 0;
  acquisitions.for_each([&](std::size_t number, std::span<const std::complex<float>> samples) {
    const auto& head = acquisitions.heads[number];
    if (!is_image_data(head)) return;
    const std::size_t length = head.number_of_samples;
    if (samples.size() != length * head.active_channels)
      file.refuse_damaged(
          fmt::format("acquisition {} does not have the number of samples that its header states", number));
    Shape position = Grid::last_position(head);
    position[Grid::coil] = position.back() = 0;
    std::ranges::transform(position, grid.shift, position.begin(), std::plus());
    const Index first = ravel(position, shape);
    // A calibration line fills a gap, but never replaces an imaging one.
    const bool only_calibrates = ismrmrd_is_flag_set(head.flags, ISMRMRD_ACQ_IS_PARALLEL_CALIBRATION);
    if (only_calibrates && has_image_line[first / shape.back()]) return;
    repeated += has_image_line[first / shape.back()] ? 1 : 0;
    has_image_line[first / shape.back()] = !only_calibrates;
    for (Index coil = 0; coil < head.active_channels; ++coil) {
      auto* line = values.data<std::complex<float>>() + first + coil * strides_of(shape)[Grid::coil];
      std::ranges::copy(samples.subspan(coil * length, length), line);
      if (ismrmrd_is_flag_set(head.flags, ISMRMRD_ACQ_IS_REVERSE)) std::reverse(line, line + length);
    }
  });
  Array kspace = as_kspace(std::move(values).finish(), grid.axes, xml);
  if (repeated > 0)
    kspace = with_warning(kspace, fmt::format("In {}, {} replaced an earlier one with the same counters.",
                                              file.name(), counted(repeated, "line")));
  const auto others = std::ranges::count_if(acquisitions.heads,
                                            [](const auto& head) { return head.encoding_space_ref != 0; });
  return others == 0
             ? kspace
             : with_warning(kspace, fmt::format("In {}, {} of other encodings than the first were left out.",
                                                file.name(), counted(others, "acquisition")));
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read_group = fftscope::read_ismrmrd};
