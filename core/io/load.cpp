#include "core/io/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/array/rearrange.hpp"
#include "core/experiment/kernels.hpp"
#include "core/experiment/patterns.hpp"
#include "core/io/formats.hpp"
#include "core/io/samples.hpp"

namespace fftscope {
namespace {

using namespace std::string_view_literals;

struct Reader {
  Array (*read)(const InputFile&, const Source&);
  bool has_variables = false;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

std::optional<Reader> reader_by_signature(const InputFile& file) {
  const std::string_view head = file.head();
  const auto has = [&](std::size_t offset, std::initializer_list<std::string_view> signatures) {
    return offset < head.size() && std::ranges::any_of(signatures, [&](auto signature) {
             return head.substr(offset).starts_with(signature);
           });
  };
  if (has(0, {"\x93NUMPY"})) return Reader{read_npy};
  if (has(0, {"PK\3\4", "PK\5\6"})) return Reader{read_npz, true};
  if (has(0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return Reader{read_tiff, true};
  if (has(0, {"MATLAB 5.0 MAT", "MATLAB 7.3 MAT"})) return Reader{read_mat, true};
  for (const std::size_t offset : {0, 512, 1024, 2048}) {
    if (has(offset, {"\x89HDF\r\n\x1a\n"})) return Reader{read_hdf5, true};
  }
  const bool is_bitmap = has(0, {"BM"}) && has(6, {"\0\0\0\0"sv});
  const bool is_portable =
      has(0, {"P1", "P2", "P3", "P4", "P5", "P6", "P7", "Pf", "PF"}) && has(2, {"\n", " ", "\r"});
  if (has(0, {"\x89PNG", "\xFF\xD8\xFF", "v/1\1", "#?RADIANCE", "#?RGBE", "\0\0\0\x0CjP"sv}) ||
      has(8, {"WEBP"}) || is_bitmap || is_portable) {
    return Reader{read_image};
  }
  return std::nullopt;
}

Reader reader_for(const InputFile& file, const Source& source) {
  if (!source.dtype.empty()) return {read_raw};
  const std::string extension = file.extension();
  if (extension == ".cfl") return {read_cfl};
  if (const auto reader = reader_by_signature(file)) return *reader;
  if (extension == ".hdr") return {read_cfl};
  if (file.head().starts_with("\xFF\xFE") || file.head().starts_with("\xFE\xFF")) {
    if (!is_among(extension, {".bin", ".raw"})) file.refuse("is UTF-16 text: save it as UTF-8");
  }
  if (is_among(extension, {".npy", ".npz", ".tif", ".tiff", ".h5", ".hdf5", ".png", ".jpg", ".jpeg"})) {
    file.refuse_damaged(fmt::format("it does not start as a {} file does", extension));
  }
  const bool is_text = std::ranges::none_of(file.head(), [](char c) { return c >= 0 && c < '\t'; });
  if (is_text) return {read_text};
  return extension == ".mat" ? Reader{read_mat, true} : Reader{read_raw};
}

/// BART names a pair of files without their extension.
std::string existing_path(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::exists(path, ignored) && std::filesystem::exists(path + ".cfl", ignored)
             ? path + ".cfl"
             : path;
}

Array pattern_of(const Source& source) {
  const auto pattern = from_name<Pattern>(source.path.substr(Source::pattern_prefix.size()));
  const ElementType type = source.dtype.empty() ? float32 : SampleType::named(source.dtype).element_type();
  Array plain = make_pattern(pattern, source.shape.value_or(Shape{512, 512}), type, source.seed);
  if (source.gain == 1) return plain;
  return Array::generate(plain.shape(), plain.type(), [&](Index i) { return plain[i] * source.gain; })
      .with_meaning(plain.meaning());
}

Array paired(const Source& source, const Array& array) {
  if (array.is_complex()) return array;
  if (array.shape().back() % 2 != 0) {
    throw InputError(fmt::format("{} has rows of {}, which cannot be pairs: leave out ::complex.",
                                 source.path, counted(array.shape().back(), "value")));
  }
  return as_complex_pairs(array);
}

Array load_one(const Source& source, Access access) {
  if (source.is_pattern()) return pattern_of(source);
  const InputFile file(existing_path(source.path), access);
  const Reader reader = reader_for(file, source);
  if (!reader.has_variables && !source.variable.empty()) {
    file.refuse(fmt::format("holds one array without a name: leave out '{}'", source.variable));
  }
  if (reader.read != read_raw && (source.offset != 0 || source.big_endian))
    file.refuse("has offset= or endian= without dtype=: add that, or leave them out");
  Array array;
  try {
    array = reader.read(file, source);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(source.path) != std::string_view::npos || source.path == "-")
      throw;
    throw InputError(fmt::format("{}: {}", file.name(), error.what()));
  }
  if (source.pairs) array = paired(source, array);
  if (source.shape && element_count(*source.shape) != array.size()) {
    file.refuse(
        fmt::format("holds {}, and a shape of {} needs {}: correct shape=", counted(array.size(), "value"),
                    format_shape(*source.shape), element_count(*source.shape)));
  }
  return source.shape ? array.reshaped(*source.shape) : array;
}

/// Another variable of the same container, or another file, which is laid out like this one unless it says
/// otherwise.
Source imaginary_source(const Source& real) {
  if (real.imaginary.find("::") != std::string::npos) return Source::parse(real.imaginary);
  Source source = real;
  std::error_code ignored;
  const bool is_variable = !real.variable.empty() && !std::filesystem::exists(real.imaginary, ignored);
  (is_variable ? source.variable : source.path) = real.imaginary;
  return source;
}

using Writer = void (*)(const std::string&, const Array&);

Writer writer_for(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".npy") return write_npy;
  if (is_among(extension, {".tif", ".tiff"})) return write_tiff;
  if (is_among(extension, {".h5", ".hdf5"})) return write_hdf5;
  if (is_among(extension, {".cfl", ".hdr"})) return write_cfl;
  if (extension == ".png") return write_png;
  throw InputError(
      fmt::format("{} names no format that can be written: end it in .npy, .tif, .h5, .cfl or .png.", path));
}

}  // namespace

Array load_array(std::string_view source, Access access) {
  const Source parsed = Source::parse(source);
  Array real = load_one(parsed, access);
  if (parsed.imaginary.empty()) return real;
  const Array imaginary = load_one(imaginary_source(parsed), access);
  if (real.is_complex() || imaginary.is_complex()) {
    throw InputError(fmt::format("{} is already complex: leave out imag=.",
                                 real.is_complex() ? parsed.path : parsed.imaginary));
  }
  if (real.shape() != imaginary.shape()) {
    throw InputError(fmt::format("{} is {} and {} is {}: real and imaginary parts need one shape.",
                                 parsed.path, format_shape(real.shape()), parsed.imaginary,
                                 format_shape(imaginary.shape())));
  }
  return joined_parts(real, imaginary);
}

Array load_kernel(const Experiment& experiment, Access access) {
  if (experiment.operation != Operation::convolve || NamedKernel::parse(experiment.kernel)) return {};
  std::error_code ignored;
  const Source source = Source::parse(experiment.kernel);
  if (!source.is_pattern() && !std::filesystem::exists(existing_path(source.path), ignored)) {
    const auto& names = Names<NamedKernel::Kind>::values;
    throw InputError(fmt::format("The kernel '{}' is neither a file nor one of {}.", experiment.kernel,
                                 listed({names.begin(), names.end()})));
  }
  return load_array(experiment.kernel, access);
}

Operands load_operands(const Experiment& experiment, Access access) {
  return {load_array(experiment.input, access), load_kernel(experiment, access)};
}

void save_array(const std::string& path, const Array& array) { writer_for(path)(path, array); }

void check_array_path(const std::string& path) { writer_for(path); }

}  // namespace fftscope
