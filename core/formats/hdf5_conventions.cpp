#include "core/formats/hdf5_conventions.hpp"

#include <fmt/ranges.h>
#include <hdf5.h>

#include "core/formats/file_remarks.hpp"

namespace fftscope {
namespace {

/// The path of the dataset, or else of the nearest group above it, that has this attribute. Failing that, the
/// root.
std::string nearest_holder(const Hdf5Reader& reader, std::string path, const char* name) {
  while (!path.empty() && !reader.has_attribute(path, name))
    path.resize(path.find('/') == std::string::npos ? 0 : path.rfind('/'));
  return path.empty() ? "/" : path;
}

/// How a dataset's attributes say that its values are stored.
class StorageConventions {
 public:
  StorageConventions(const Hdf5Reader& reader, const std::string& path) : reader_(reader), path_(path) {
    scale_ = number("scale_factor").value_or(1);
    offset_ = number("add_offset").value_or(0);
    missing_ = numbers("missing_value");
    std::ranges::copy(numbers("_FillValue"), std::back_inserter(missing_));
    std::erase_if(missing_, [](double marker) { return std::isnan(marker); });
    is_unsigned_ = lower_case(reader.text(path, "_Unsigned").value_or("")) == "true";
  }

  [[nodiscard]] Array applied_to(const Array& stored) const {
    Array values = unpacked(stored);
    if (odd_names_.empty()) return values;
    return with_left_out(values,
                         fmt::format("In {}, the {} of {} is not a plain number, and was not applied.",
                                     short_name(reader_.file().name()), listed(odd_names_), path_));
  }

  /// netCDF's own readers disagree on whether values outside it are missing, so it is only compared.
  Attribute valid_range() {
    std::vector<double> range = numbers("valid_range");
    if (range.empty())
      range = {number("valid_min").value_or(-HUGE_VAL), number("valid_max").value_or(HUGE_VAL)};
    return {"valid range", fmt::format("{:.7g}", fmt::join(range, " "))};
  }

  /// HDF5 has no standard for where the samples lie. These are the usual names, on the dataset or on the
  /// nearest group above it.
  std::vector<Attribute> sampling() {
    std::vector<Attribute> attributes;
    for (const char* name : {"spacing", "element_size_um", "origin", "sample_rate", "sampling_rate",
                             "samplerate", "sampling_frequency", "fs", "dt", "dx"}) {
      if (std::vector<double> found = numbers(name, nearest_holder(reader_, path_, name)); !found.empty())
        attributes.push_back({.name = fmt::format("attribute '{}'", name), .numbers = std::move(found)});
    }
    return attributes;
  }

 private:
  [[nodiscard]] Array unpacked(const Array& stored) const {
    ArrayMetadata metadata = stored.metadata();
    // netCDF 3 has only signed integers.
    const double wrap = is_unsigned_ && metadata.stored_as.starts_with("int")
                            ? std::exp2(to_number(metadata.stored_as.substr(3)).value_or(0))
                            : 0;
    const bool is_packed = scale_ != 1 || offset_ != 0;
    if (!is_packed && wrap == 0 && missing_.empty()) return stored;
    // A marker such as 1e20 is often given in float64 for values in float32.
    std::vector<double> markers = missing_;
    for (double& marker : markers)
      marker = stored.type().precision == Precision::f32 ? static_cast<float>(marker) : marker;
    const ElementType type{is_packed ? Precision::f64 : stored.type().precision, stored.type().field};
    if (metadata.stored_as.empty() && type != stored.type()) metadata.stored_as = stored.type().name();
    if (metadata.stored_as_integers()) metadata.stored_step = std::abs(scale_);
    require_memory(static_cast<double>(stored.size() * type.bytes()), "Reading " + reader_.file().name());
    const auto value_at = [&](Index i) -> Complex {
      const Complex value = stored[i];
      if (std::ranges::any_of(markers, [&](double marker) { return value == marker; })) return NAN;
      const Complex whole = value.real() < 0 ? value + wrap : value;
      return is_packed ? whole * scale_ + offset_ : whole;
    };
    return Array::generate(stored.shape(), type, value_at).with_metadata(std::move(metadata));
  }

  /// Empty if there is no such attribute, or if it holds something else.
  std::vector<double> numbers(const char* name) { return numbers(name, path_); }
  std::vector<double> numbers(const char* name, const std::string& holder) {
    constexpr Index most_numbers = 64;
    if (!reader_.has_attribute(holder, name)) return {};
    if (const auto written = to_number(trimmed(reader_.text(holder, name).value_or("")))) return {*written};
    const Hdf5Id attribute(
        H5Aopen_by_name(reader_.dataset(path_), ("/" + holder).c_str(), name, H5P_DEFAULT, H5P_DEFAULT));
    const Index count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    std::vector<double> found(count > 0 && count <= most_numbers ? count : 0);
    if (!found.empty() && H5Aread(attribute, H5T_NATIVE_DOUBLE, found.data()) >= 0) return found;
    // For complex values, xarray's marker is a complex NaN.
    if (H5Tget_class(Hdf5Id(H5Aget_type(attribute))) != H5T_COMPOUND) odd_names_.emplace_back(name);
    return {};
  }

  std::optional<double> number(const char* name) {
    const std::vector<double> found = numbers(name);
    if (found.size() == 1 && std::isfinite(found.front())) return found.front();
    if (reader_.has_attribute(path_, name) && std::ranges::count(odd_names_, name) == 0)
      odd_names_.emplace_back(name);
    return std::nullopt;
  }

  const Hdf5Reader& reader_;
  const std::string& path_;
  double scale_ = 1;
  double offset_ = 0;
  std::vector<double> missing_;
  bool is_unsigned_ = false;
  std::vector<std::string> odd_names_;
};

}  // namespace

Array conventional_values(const Hdf5Reader& reader, const std::string& path, bool keeps_stored_values) {
  Array stored = reader.array(path);
  if (keeps_stored_values) return stored;
  StorageConventions conventions(reader, path);
  const Array values = conventions.applied_to(stored);
  std::vector<Attribute> attributes{conventions.valid_range()};
  for (const std::string& holder :
       {path, nearest_holder(reader, path, "units"), nearest_holder(reader, path, "unit")}) {
    for (const char* name : {"units", "unit"}) {
      if (const auto unit = reader.text(holder, name); unit && attributes.size() == 1)
        attributes.push_back({"unit", std::string(trimmed(*unit))});
    }
  }
  std::ranges::copy(conventions.sampling(), std::back_inserter(attributes));
  return with_attributes(values, attributes);
}

}  // namespace fftscope
