#include <fmt/format.h>

#include "core/formats/formats.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/nesting.hpp"
#include "core/formats/samples.hpp"
#include "core/formats/stated_unit.hpp"

/// A MAT file of version 7.3 is HDF5 with reversed shapes. matio refuses the ones that hdf5storage writes.
namespace fftscope {
namespace {

class Mat73File {
 public:
  explicit Mat73File(const InputFile& file) : reader_(file) {
    for (const std::string& name : reader_.children("/")) {
      if (!name.starts_with('#')) list(name, name, 0);
    }
  }

  [[nodiscard]] Array read(const Source& source) const {
    const Variable& chosen = chosen_variable(source, variables_);
    return with_stated_unit(from_column_major(reader_.array(paths_[&chosen - variables_.data()])),
                            chosen.name, unit_texts_);
  }

 private:
  void note_unit(const std::string& path, const std::string& name) {
    const auto variable = reader_.variable(path);
    if (!variable || variable->type != "uint16" || !variable->obstacle.empty()) return;
    const Array codes = reader_.array(path);
    std::string bytes;
    for (Index i = 0; i < codes.size(); ++i) {
      const auto code = static_cast<int>(codes[i].real());
      bytes += {static_cast<char>(code / 256), static_cast<char>(code % 256)};
    }
    unit_texts_[name] = text_of_characters(bytes, 2, true);
  }

  void list(const std::string& path, const std::string& name, int depth) {
    constexpr std::size_t most_objects = 100000;
    constexpr auto numeric = name_list("", "double", "single", "logical", "int8", "uint8", "int16", "uint16",
                                       "int32", "uint32", "int64", "uint64");
    const std::string kind = reader_.text(path, "MATLAB_class").value_or("");
    const auto add = [&](Variable variable) {
      variable.name = name;
      std::ranges::reverse(variable.shape);
      variables_.push_back(std::move(variable));
      paths_.push_back(path);
    };
    if (kind == "char" && names_a_unit(name)) note_unit(path, name);
    if (kind == "char" || kind == "string" || reader_.has_attribute(path, "MATLAB_empty")) return;
    if (depth > max_nesting)
      reader_.file().refuse(nesting_complaint("structs or cells") +
                            ": save the array as a variable of its own");
    if (++objects_ > most_objects)
      return add({.obstacle = "the file has too many fields and cells, so save it as a variable of its own"});
    if (reader_.has_attribute(path, "MATLAB_sparse")) return add({.obstacle = sparse_matrix_obstacle});
    if (kind != "struct" && kind != "cell" && std::ranges::count(numeric, kind) == 0)
      return add({.obstacle = matlab_object_obstacle});
    for (const std::string& field : reader_.children(path))
      list(fmt::format("{}/{}", path, field), fmt::format("{}.{}", name, field), depth + 1);
    const std::vector<std::string> cells = reader_.references(path);
    for (std::size_t i = 0; i < cells.size(); ++i)
      list(cells[i], fmt::format("{}{{{}}}", name, i + 1), depth + 1);
    if (const auto variable = cells.empty() ? reader_.variable(path) : std::nullopt) add(*variable);
  }

  Hdf5Reader reader_;
  std::vector<Variable> variables_;
  std::vector<std::string> paths_;
  UnitTexts unit_texts_;
  std::size_t objects_ = 0;
};

}  // namespace

Array read_mat73(const InputFile& file, const Source& source) { return Mat73File(file).read(source); }

}  // namespace fftscope
