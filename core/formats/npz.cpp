#include "core/formats/formats.hpp"
#include "core/formats/stated_unit.hpp"
#include "core/formats/zip_archive.hpp"

namespace fftscope {

Array read_npz(const InputFile& file, const Source& source) {
  constexpr Index longest_header = 65536;
  const ZipArchive archive(file);
  std::vector<Variable> variables;
  UnitTexts unit_texts;
  for (const std::string& name : archive.names()) {
    if (name.ends_with('/')) continue;
    if (!name.ends_with(".npy")) {
      variables.push_back({.name = name, .obstacle = "it is not a .npy file, so unpack it first"});
    } else if (auto variable = npy_variable(file, archive.text(name, longest_header))) {
      variable->name = name.substr(0, name.size() - 4);
      variables.push_back(*variable);
    } else if (const std::string stem = name.substr(0, name.size() - 4); names_a_unit(stem)) {
      unit_texts[stem] = npy_text(file, archive.text(name, longest_header));
    }
  }
  const std::string& chosen = chosen_variable(source, variables).name;
  const std::string name = chosen + ".npy";
  if (std::ranges::count(archive.names(), name) > 1)
    file.refuse("has several entries named " + name + ": load it and save it again");
  return with_stated_unit(decode_npy(file, archive.bytes(name), archive.size_of(name)), chosen, unit_texts);
}

}  // namespace fftscope
