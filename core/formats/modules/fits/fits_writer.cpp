#include <fmt/format.h>

#include "core/formats/file_remarks.hpp"
#include "core/formats/modules/fits/fits_file.hpp"
#include "core/formats/modules/fits/world_coordinates.hpp"

namespace fftscope {
namespace {

/// Headers are ASCII, and FITS has its own names for these units.
std::string fits_unit(std::string unit) {
  for (const auto& [sign, letters] :
       {std::pair<std::string_view, std::string_view>("µ", "u"), {"Å", "Angstrom"}}) {
    if (const auto at = unit.find(sign); at != std::string::npos) unit.replace(at, sign.size(), letters);
  }
  return unit;
}

void write_fits_geometry(fitsfile* fits, const Array& array, int& status) {
  // An array that was given another shape has lost its labels, and the coordinates no longer fit it.
  const Attribute* place =
      array.metadata().labels.empty() ? nullptr : find_attribute(array, world_coordinates_name);
  for (const std::string& card : place != nullptr ? cards_of(*place) : std::vector<std::string>())
    fits_write_record(fits, card.c_str(), &status);
  for (int n = 1; n <= array.rank(); ++n) {
    const AxisLabel label = array.metadata().label(array.rank() - n);
    if (place != nullptr) {
      // The attribute leaves out a step of 1, without which the spacing would be unknown.
      const std::string step = fmt::format("CDELT{}", n);
      if (label.spacing && place->text.find(step) == std::string::npos)
        fits_write_key_lng(fits, step.c_str(), 1, nullptr, &status);
      continue;
    }
    if (!label.name.empty())
      fits_write_key_str(fits, fmt::format("CTYPE{}", n).c_str(), label.name.c_str(), nullptr, &status);
    if (label.spacing)
      fits_write_key_dbl(fits, fmt::format("CDELT{}", n).c_str(), *label.spacing, -17, nullptr, &status);
    if (!label.unit.empty())
      fits_write_key_str(fits, fmt::format("CUNIT{}", n).c_str(), fits_unit(label.unit).c_str(), nullptr,
                         &status);
  }
}

}  // namespace

void write_fits(const std::string& path, const Array& array) {
  if (array.empty() || array.is_complex())
    throw InputError(
        path + " could not hold these values, as a FITS image is real and never empty: write .npy or .h5.");
  const std::scoped_lock lock(cfitsio_mutex);
  require_memory(static_cast<double>(array.bytes().size()), "Writing " + path);
  // In memory, since CFITSIO creates no file under a name that exists.
  void* memory = nullptr;
  std::size_t size = 0;
  fitsfile* fits = nullptr;
  int status = 0;
  fits_create_memfile(&fits, &memory, &size, array.bytes().size() + 2880, std::realloc, &status);
  std::vector<LONGLONG> lengths(array.shape().rbegin(), array.shape().rend());
  const bool is_single = array.type().precision == Precision::f32;
  fits_create_imgll(fits, is_single ? FLOAT_IMG : DOUBLE_IMG, array.rank(), lengths.data(), &status);
  write_fits_geometry(fits, array, status);
  if (const Attribute* unit = find_attribute(array, "unit"))
    fits_write_key_str(fits, "BUNIT", fits_unit(unit->text).c_str(), nullptr, &status);
  // CFITSIO swaps the bytes where they lie, so it gets copies.
  for (Index first = 0; first < array.size(); first += default_grain) {
    const Index count = std::min(default_grain, array.size() - first);
    const auto bytes = array.bytes().subspan(first * array.type().bytes(), count * array.type().bytes());
    std::vector<std::byte> piece(bytes.begin(), bytes.end());
    fits_write_img(fits, is_single ? TFLOAT : TDOUBLE, first + 1, count, piece.data(), &status);
  }
  LONGLONG end = 0;
  fits_get_hduaddrll(fits, nullptr, nullptr, &end, &status);
  fits_close_file(fits, &status);
  const std::unique_ptr<void, void (*)(void*)> owner(memory, std::free);
  if (status != 0)
    throw InputError(
        fmt::format("{} cannot be written ({}): write .npy or .h5.", path, fits_complaint(status)));
  write_file(path, {static_cast<const char*>(memory), static_cast<std::size_t>(end)});
}

}  // namespace fftscope
