#include <fmt/format.h>
#include <matio.h>

#include <fstream>

#include "core/io/formats.hpp"
#include "core/io/hdf5_file.hpp"
#include "core/io/samples.hpp"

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
  explicit MatFile(const InputFile& file) : file_(file), lock_(lock_hdf5()), mat_(nullptr, Mat_Close) {
    // The message is const in some versions of matio.
    Mat_LogInitFunc("fftscope", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING)
        matio_complaint = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
    });
    matio_complaint.clear();
    mat_.reset(Mat_Open(file.path().c_str(), MAT_ACC_RDONLY));
    if (!mat_) file.refuse_damaged("it has no MAT header");
    if (Mat_GetVersion(mat_.get()) == MAT_FT_MAT5) check_element_sizes();
    while (MatVariable top{Mat_VarReadNextInfo(mat_.get()), Mat_VarFree}) {
      if (top->name != nullptr) list(*top, top->name);
    }
    if (variables_.empty() && !matio_complaint.empty()) file.refuse_damaged(matio_complaint);
  }

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }

  [[nodiscard]] Array read(const Variable& wanted) const {
    require_memory(32.0 * element_count(wanted.shape), "Reading " + file_.name());
    const auto names = split(wanted.name, '.');
    matio_complaint.clear();
    const MatVariable top(Mat_VarRead(mat_.get(), names.front().c_str()), Mat_VarFree);
    matvar_t* variable = top.get();
    for (std::size_t i = 1; i < names.size() && variable != nullptr; ++i)
      variable = Mat_VarGetStructFieldByName(variable, names[i].c_str(), 0);
    const auto type = variable != nullptr ? mat_sample_type(*variable) : std::nullopt;
    if (!type || variable->data == nullptr || !matio_complaint.empty() ||
        static_cast<Index>(variable->nbytes) < element_count(wanted.shape) * type->part_bytes) {
      file_.refuse_damaged(matio_complaint.empty() ? wanted.name + " cannot be read" : matio_complaint);
    }
    const auto part = [&](const void* values) {
      const Storage copy = allocate_host(variable->nbytes);
      parallel_copy(static_cast<const std::byte*>(values), copy.get(), variable->nbytes);
      return decode_samples(copy, 0, {wanted.shape.rbegin(), wanted.shape.rend()}, *type);
    };
    if (variable->isComplex == 0) return from_column_major(part(variable->data));
    const auto* parts = static_cast<const mat_complex_split_t*>(variable->data);
    return from_column_major(joined_parts(part(parts->Re), part(parts->Im)));
  }

 private:
  void list(const matvar_t& variable, const std::string& name) {
    const Shape shape(variable.dims, variable.dims + (variable.dims != nullptr ? variable.rank : 0));
    if (auto type = mat_sample_type(variable); type && std::ranges::count(shape, 0) == 0) {
      type->field = variable.isComplex != 0 ? Field::complex : Field::real;
      variables_.push_back({name, shape, type->name()});
    } else if (variable.class_type == MAT_C_STRUCT && variable.data != nullptr &&
               squeezed(shape) == Shape{1}) {
      auto* record = const_cast<matvar_t*>(&variable);
      for (unsigned field = 0; field < Mat_VarGetNumberOfFields(record); ++field) {
        const matvar_t* member = Mat_VarGetStructFieldByIndex(record, field, 0);
        if (member != nullptr) list(*member, name + "." + Mat_VarGetStructFieldnames(record)[field]);
      }
    }
  }

  /// matio fills what a truncated version 5 file lacks with whatever was in memory.
  void check_element_sizes() const {
    std::ifstream stream(file_.path(), std::ios::binary);
    const bool big_endian = file_.head().size() > 126 && file_.head()[126] == 'M';
    Index end = 128;
    for (std::array<char, 4> field{}; stream.seekg(end + 4).read(field.data(), 4);) {
      if (!big_endian) std::ranges::reverse(field);
      Index bytes = 0;
      for (const char byte : field) bytes = 256 * bytes + static_cast<unsigned char>(byte);
      end += 8 + bytes;
    }
    if (end > file_.size())
      file_.refuse_damaged(fmt::format("its variables need {} bytes, and it has {}", end, file_.size()));
  }

  const InputFile& file_;
  std::unique_lock<std::mutex> lock_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> mat_;
  std::vector<Variable> variables_;
};

}  // namespace

Array read_mat(const InputFile& file, const Source& source) {
  const MatFile mat(file);
  return mat.read(chosen_variable(source, mat.variables()));
}

}  // namespace fftscope
