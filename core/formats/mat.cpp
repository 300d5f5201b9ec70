#include <fmt/format.h>
#include <matio.h>

#include <bit>
#include <filesystem>
#include <future>

#include "core/array/rearrange.hpp"
#include "core/formats/byte_order.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/mat5_layout.hpp"
#include "core/formats/samples.hpp"
#include "core/formats/stated_unit.hpp"

namespace fftscope {
namespace {

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// matio's last error. Guarded by the lock that it shares with HDF5.
std::string matio_complaint;

std::optional<SampleType> mat_sample_type(const matvar_t& variable) {
  const auto kind = variable.class_type;
  if (kind < MAT_C_DOUBLE || kind > MAT_C_UINT64) return std::nullopt;
  SampleType type{.part_bytes = static_cast<int>(Mat_SizeOfClass(kind))};
  // The integer classes alternate, from MAT_C_INT8.
  if (kind >= MAT_C_INT8)
    type.kind =
        (kind - MAT_C_INT8) % 2 == 0 ? SampleType::Kind::signed_integer : SampleType::Kind::unsigned_integer;
  return type;
}

class MatFile {
 public:
  MatFile(const InputFile& file, const Source& source)
      : file_(file), source_(source), lock_(lock_hdf5()), mat_(nullptr, Mat_Close) {
    // The message is const in some versions of matio.
    Mat_LogInitFunc("fftscope", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING)
        matio_complaint = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
    });
    matio_complaint.clear();
    mat_.reset(Mat_Open(file.path().c_str(), MAT_ACC_RDONLY));
    if (!mat_) file.refuse_damaged("it has no MAT header");
    Index unlisted = Mat_GetVersion(mat_.get()) == MAT_FT_MAT5 ? count_mat5_variables(file) : 0;
    for (; MatVariable top{Mat_VarReadNextInfo(mat_.get()), Mat_VarFree}; --unlisted) {
      const bool had_wanted = wanted_ != nullptr;
      // What has no name is MATLAB's own store for the objects in the file.
      if (top->name != nullptr && *top->name != 0) list(*top, top->name);
      if (top->name == nullptr && top->class_type == MAT_C_OPAQUE) list(*top, "an object");
      if (wanted_ != nullptr && !had_wanted) owner_ = std::move(top);
      if (wanted_ == nullptr) ++owner_number_;
    }
    if (variables_.empty() && !matio_complaint.empty()) file.refuse_damaged(matio_complaint);
    if (unlisted > 0)
      variables_.push_back(
          {.name = "the rest of the file", .obstacle = "matio stops there, so save the array alone"});
  }

  [[nodiscard]] Array read() const {
    const Variable& wanted = chosen_variable(source_, variables_);
    if (std::ranges::count(variables_, wanted.name, &Variable::name) > 1)
      file_.refuse(fmt::format("has several variables named {}: load it and save it again", wanted.name));
    require_memory(32.0 * element_count(wanted.shape), "Reading " + file_.name());
    return with_stated_unit(values_of(wanted), wanted.name, unit_texts_);
  }

 private:
  [[nodiscard]] Array values_of(const Variable& wanted) const {
    // The check unpacks the variable a second time, so it runs beside matio.
    const bool has_checksums = Mat_GetVersion(mat_.get()) == MAT_FT_MAT5;
    auto is_intact =
        std::async([&] { return !has_checksums || is_intact_mat5_variable(file_, owner_number_); });
    matio_complaint.clear();
    const matvar_t* variable = Mat_VarReadDataAll(mat_.get(), wanted_) == 0 ? wanted_ : nullptr;
    const auto type = variable != nullptr ? mat_sample_type(*variable) : std::nullopt;
    if (!type || variable->data == nullptr || !matio_complaint.empty() ||
        static_cast<Index>(variable->nbytes) < element_count(wanted.shape) * type->part_bytes) {
      file_.refuse_damaged(matio_complaint.empty() ? wanted.name + " cannot be read" : matio_complaint);
    }
    if (!is_intact.get()) file_.refuse_damaged(wanted.name + " does not match its checksum");
    const auto part = [&](const void* values) {
      const Storage copy = allocate_host(variable->nbytes);
      parallel_copy(static_cast<const std::byte*>(values), copy.get(), variable->nbytes);
      return decode_samples(copy, 0, {wanted.shape.rbegin(), wanted.shape.rend()}, *type);
    };
    if (variable->isComplex == 0) return from_column_major(part(variable->data));
    const auto* parts = static_cast<const mat_complex_split_t*>(variable->data);
    return from_column_major(joined_parts(part(parts->Re), part(parts->Im)));
  }

  void note_unit(matvar_t& text, const std::string& name) {
    if (Mat_VarReadDataAll(mat_.get(), &text) != 0 || text.data == nullptr) return;
    unit_texts_[name] =
        text_of_characters({static_cast<const char*>(text.data), text.nbytes},
                           std::clamp<std::size_t>(Mat_SizeOf(text.data_type), 1, 4), is_big_endian_host);
  }

  /// The cells of a cell array, or the fields of each element of a struct array.
  static std::span<matvar_t* const> members_of(const matvar_t& variable) {
    if ((variable.class_type != MAT_C_STRUCT && variable.class_type != MAT_C_CELL) ||
        variable.data == nullptr)
      return {};
    return {static_cast<matvar_t* const*>(variable.data), variable.nbytes / sizeof(void*)};
  }

  static std::string member_name(const matvar_t& variable, const std::string& name, std::size_t member) {
    if (variable.class_type == MAT_C_CELL) return fmt::format("{}{{{}}}", name, member + 1);
    const std::size_t fields = Mat_VarGetNumberOfFields(const_cast<matvar_t*>(&variable));
    const std::string element =
        members_of(variable).size() > fields ? fmt::format("({})", member / fields + 1) : "";
    return fmt::format("{}{}.{}", name, element, Mat_VarGetStructFieldnames(&variable)[member % fields]);
  }

  void list(matvar_t& variable, const std::string& name) {
    const Shape shape(variable.dims, variable.dims + (variable.dims != nullptr ? variable.rank : 0));
    const auto kind = variable.class_type;
    if (kind == MAT_C_CHAR && names_a_unit(name)) note_unit(variable, name);
    if (kind == MAT_C_CHAR || kind == MAT_C_EMPTY ||
        (kind != MAT_C_OPAQUE && std::ranges::count(shape, 0) > 0))
      return;
    if (kind == MAT_C_STRUCT || kind == MAT_C_CELL) {
      for (std::size_t i = 0; i < members_of(variable).size(); ++i) {
        if (matvar_t* member = members_of(variable)[i]) list(*member, member_name(variable, name, i));
      }
      return;
    }
    if (wanted_ == nullptr &&
        (source_.variable.empty() || source_.variable == name || source_.variable == "/" + name))
      wanted_ = &variable;
    if (auto type = mat_sample_type(variable)) {
      type->field = variable.isComplex != 0 ? Field::complex : Field::real;
      variables_.push_back({name, shape, type->name()});
    } else {
      variables_.push_back(
          {name, shape, "", kind == MAT_C_SPARSE ? sparse_matrix_obstacle : matlab_object_obstacle});
    }
  }

  const InputFile& file_;
  const Source& source_;
  std::unique_lock<std::mutex> lock_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> mat_;
  std::vector<Variable> variables_;
  /// The array that the source names, or else the first, and the variable of the file that holds it.
  matvar_t* wanted_ = nullptr;
  MatVariable owner_{nullptr, Mat_VarFree};
  Index owner_number_ = 0;
  UnitTexts unit_texts_;
};

}  // namespace

Array read_mat(const InputFile& file, const Source& source) {
  if (file.head().starts_with("MATLAB 7.3")) return read_mat73(file, source);
  return MatFile(file, source).read();
}

void write_mat(const std::string& path, const Array& array) {
  if (array.bytes().size() >= INT32_MAX - 1024)
    throw InputError(path +
                     " could not hold these values, as a MAT file of version 5 ends at 2 GiB: write .h5, "
                     "which MATLAB reads too.");
  std::vector<std::size_t> lengths(array.shape().begin(), array.shape().end());
  if (lengths.size() == 1) lengths.push_back(1);
  const Array reversed = from_column_major(array);
  const ElementType real{array.type().precision, Field::real};
  const Array real_parts = converted(reversed, real);
  const Array imaginary_parts = Array::generate({array.is_complex() ? array.size() : 0}, real,
                                                [&](Index i) { return reversed[i].imag(); });
  mat_complex_split_t parts{real_parts.storage().get(), imaginary_parts.storage().get()};
  const bool is_single = real == float32;

  OutputFile file(path);
  const auto lock = lock_hdf5();
  std::unique_ptr<mat_t, int (*)(mat_t*)> mat(Mat_CreateVer(file.path().c_str(), nullptr, MAT_FT_MAT5),
                                              Mat_Close);
  const MatVariable variable(
      Mat_VarCreate("data", is_single ? MAT_C_SINGLE : MAT_C_DOUBLE, is_single ? MAT_T_SINGLE : MAT_T_DOUBLE,
                    static_cast<int>(lengths.size()), lengths.data(), array.is_complex() ? &parts : parts.Re,
                    MAT_F_DONT_COPY_DATA | (array.is_complex() ? MAT_F_COMPLEX : 0)),
      Mat_VarFree);
  if (!mat || !variable || Mat_VarWrite(mat.get(), variable.get(), MAT_COMPRESSION_NONE) != 0)
    refuse_write(path);
  mat.reset();
  // matio does not notice a full disk, so the size must show that all was written: a header, and padded
  // elements.
  const auto element = [](std::size_t bytes) { return 8 + (bytes + 7) / 8 * 8; };
  const std::size_t size = 128 + 8 + element(8) + element(4 * lengths.size()) + 8 +
                           array.type().components() * element(real_parts.bytes().size());
  if (std::filesystem::file_size(file.path()) < size) refuse_write(path);
  file.commit();
}

}  // namespace fftscope
