#include <fmt/format.h>

#include "core/formats/formats.hpp"
#include "core/formats/samples.hpp"

namespace fftscope {

Array read_raw(const InputFile& file, const Source& source) {
  if (source.dtype.empty()) {
    const bool fits_complex64 = file.size() % 8 == 0;
    throw WhichLayout(fmt::format("{0} is in none of the formats that fftscope reads, which --help lists: if "
                                  "its {1} bytes are a raw dump, give their "
                                  "layout, as in {0}::shape={2},dtype={3}.",
                                  file.name(), file.size(), file.size() / (fits_complex64 ? 8 : 1),
                                  fits_complex64 ? "complex64" : "uint8"),
                      file.name(), file.size());
  }
  SampleType type = SampleType::named(source.dtype);
  type.big_endian = source.big_endian;
  if (source.pairs) type.field = Field::complex;
  const Index held = std::max<Index>(0, file.size() - source.offset);
  const Shape shape = source.shape.value_or(Shape{std::max<Index>(1, held / type.bytes())});
  const Index needed = element_count(shape) * type.bytes();
  if (needed != held || held == 0) {
    throw WhichLayout(
        fmt::format("{} holds {} bytes{}, and {} of {} needs {}: correct shape=, dtype= or offset=.",
                    file.name(), held, source.offset > 0 ? " after the offset" : "", format_shape(shape),
                    type.name(), needed),
        file.name(), file.size());
  }
  return decode_samples(file.bytes(), source.offset, shape, type);
}

}  // namespace fftscope
