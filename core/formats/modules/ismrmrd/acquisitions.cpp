#include "core/formats/modules/ismrmrd/acquisitions.hpp"

#include <fmt/format.h>
#include <hdf5.h>

namespace fftscope {
namespace {

/// HDF5 finds a member of a compound type by its name, which is that of the library's field.
#define ADD_FIELD(type, Struct, field, field_type) \
  H5Tinsert(type, #field, offsetof(Struct, field), field_type)

Hdf5Id counters_type() {
  Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(EncodingCounters)));
  ADD_FIELD(type, EncodingCounters, kspace_encode_step_1, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, kspace_encode_step_2, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, average, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, slice, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, contrast, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, phase, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, repetition, H5T_NATIVE_UINT16);
  ADD_FIELD(type, EncodingCounters, set, H5T_NATIVE_UINT16);
  return type;
}

/// A row of the table, of which only the header is read.
Hdf5Id header_row_type() {
  constexpr hsize_t three = 3;
  const Hdf5Id vector(H5Tarray_create2(H5T_NATIVE_FLOAT, 1, &three));
  const Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(AcquisitionHeader)));
  ADD_FIELD(type, AcquisitionHeader, flags, H5T_NATIVE_UINT64);
  ADD_FIELD(type, AcquisitionHeader, number_of_samples, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, active_channels, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, discard_pre, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, discard_post, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, center_sample, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, encoding_space_ref, H5T_NATIVE_UINT16);
  ADD_FIELD(type, AcquisitionHeader, position, vector);
  ADD_FIELD(type, AcquisitionHeader, read_dir, vector);
  ADD_FIELD(type, AcquisitionHeader, phase_dir, vector);
  ADD_FIELD(type, AcquisitionHeader, slice_dir, vector);
  ADD_FIELD(type, AcquisitionHeader, idx, counters_type());
  Hdf5Id row(H5Tcreate(H5T_COMPOUND, sizeof(AcquisitionHeader)));
  H5Tinsert(row, "head", 0, type);
  return row;
}

/// The rest of a row, in memory that HDF5 has allocated.
struct SampleRow {
  SampleRow() = default;
  SampleRow(const SampleRow&) = delete;
  SampleRow& operator=(const SampleRow&) = delete;
  ~SampleRow() {
    std::free(traj.p);
    std::free(data.p);
  }

  hvl_t traj{};
  hvl_t data{};
};

Hdf5Id sample_row_type() {
  const Hdf5Id floats(H5Tvlen_create(H5T_NATIVE_FLOAT));
  Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(SampleRow)));
  ADD_FIELD(type, SampleRow, traj, floats);
  ADD_FIELD(type, SampleRow, data, floats);
  return type;
}

#undef ADD_FIELD

}  // namespace

Acquisitions::Acquisitions(const Hdf5Reader& reader, const std::string& group)
    : reader_(reader), table_(reader.dataset(group + "/data")) {
  const Hdf5Id space(H5Dget_space(table_));
  if (H5Sget_simple_extent_ndims(space) != 1) reader.file().refuse_damaged("its acquisitions are not a list");
  const Index count = H5Sget_simple_extent_npoints(space);
  require_memory(static_cast<double>(count) * sizeof(AcquisitionHeader), "Reading " + reader.file().name());
  heads.resize(count);
  reader.check(H5Dread(table_, header_row_type(), H5S_ALL, H5S_ALL, H5P_DEFAULT, heads.data()));
}

void Acquisitions::for_each(const std::function<void(const AcquisitionData&)>& take) const {
  constexpr hsize_t at_once = 256;
  const Hdf5Id type = sample_row_type();
  const Hdf5Id all(H5Dget_space(table_));
  for (hsize_t first = 0; first < heads.size(); first += at_once) {
    const hsize_t count = std::min<hsize_t>(at_once, heads.size() - first);
    std::vector<SampleRow> rows(count);
    reader_.check(H5Sselect_hyperslab(all, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    reader_.check(
        H5Dread(table_, type, Hdf5Id(H5Screate_simple(1, &count, nullptr)), all, H5P_DEFAULT, rows.data()));
    for (std::size_t number = first; number < first + count; ++number) {
      const SampleRow& row = rows[number - first];
      const AcquisitionHeader& head = heads[number];
      if (row.data.len != std::size_t{2} * head.number_of_samples * head.active_channels ||
          head.discard_pre + head.discard_post > head.number_of_samples)
        reader_.file().refuse_damaged(
            fmt::format("acquisition {} does not have the number of samples that its header states", number));
      take({number,
            {static_cast<const std::complex<float>*>(row.data.p), row.data.len / 2},
            {static_cast<const float*>(row.traj.p), row.traj.len}});
    }
  }
}

}  // namespace fftscope
