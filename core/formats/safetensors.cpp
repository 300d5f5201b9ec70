#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/nesting.hpp"
#include "core/formats/sample_decoder.hpp"

/// Eight bytes give the length of a JSON header, and the tensors follow that.
namespace fftscope {
namespace {

std::uint64_t header_length(const InputFile& file) { return little_endian_from(file.head().substr(0, 8)); }

std::optional<SampleType> tensor_type(const std::string& name) {
  static const std::map<std::string_view, std::string_view> names{
      {"F64", "float64"}, {"F32", "float32"}, {"F16", "float16"}, {"BF16", "bfloat16"}, {"C64", "complex64"},
      {"I64", "int64"},   {"I32", "int32"},   {"I16", "int16"},   {"I8", "int8"},       {"U64", "uint64"},
      {"U32", "uint32"},  {"U16", "uint16"},  {"U8", "uint8"},    {"BOOL", "uint8"}};
  return names.contains(name) ? std::optional(SampleType::named(names.at(name))) : std::nullopt;
}

Shape counts_in(const InputFile& file, const nlohmann::json& list) {
  Shape counts;
  for (const auto& count : list) {
    if (!count.is_number_unsigned() || count > Index{1} << 60)
      file.refuse_damaged("its header has an impossible size");
    counts.push_back(count);
  }
  return counts;
}

Array read_tensor(const InputFile& file, const Source& source, const nlohmann::json& tensors,
                  Index data_offset) {
  std::vector<Variable> variables;
  FileHeader header;
  Index unclaimed_bytes = file.size() - data_offset;
  for (const auto& [name, tensor] : tensors.items()) {
    if (name == "__metadata__") {
      for (const auto& [key, value] : tensor.items()) header.emplace_back(key, value.get<std::string>());
      continue;
    }
    if (const Shape range = counts_in(file, tensor.at("data_offsets"));
        range.size() == 2 && unclaimed_bytes > 0)
      unclaimed_bytes -= std::max<Index>(0, range[1] - range[0]);
    const auto dtype = tensor.at("dtype").get<std::string>();
    const auto type = tensor_type(dtype);
    variables.push_back({name, counts_in(file, tensor.at("shape")), type ? type->name() : dtype,
                         type ? "" : "its type is " + dtype + ", so save it as float32"});
  }
  const Variable& chosen = chosen_variable(source, variables);
  const SampleType type = *tensor_type(tensors[chosen.name]["dtype"]);
  const Shape offsets = counts_in(file, tensors[chosen.name].at("data_offsets"));
  if (offsets.size() != 2 || offsets[1] - offsets[0] != element_count(chosen.shape) * type.bytes())
    file.refuse_damaged(fmt::format("the offsets of {} do not fit its shape", chosen.name));
  const Array values = read_samples(file, data_offset + offsets[0], chosen.shape, type);
  ArrayMetadata metadata = values.metadata();
  if (!header.empty()) metadata.header = std::make_shared<const FileHeader>(std::move(header));
  return with_unread_bytes(values.with_metadata(metadata), file, unclaimed_bytes);
}

}  // namespace

bool has_safetensors_header(const InputFile& file) {
  constexpr std::uint64_t longest_header = 100'000'000;
  const std::string_view start = trimmed(file.head().substr(9, 64));
  return header_length(file) >= 2 && header_length(file) <= longest_header &&
         (start.starts_with('"') || start.starts_with('}'));
}

Array read_safetensors(const InputFile& file, const Source& source) {
  const auto length = static_cast<Index>(header_length(file));
  if (8 + length > file.size()) file.refuse_damaged("its header is incomplete");
  const std::string header = file.text_at(8, length);
  if (is_json_too_deep(header)) file.refuse_damaged("its header " + nesting_complaint("JSON"));
  try {
    return read_tensor(file, source, nlohmann::json::parse(header), 8 + length);
  } catch (const nlohmann::json::exception&) {
    file.refuse_damaged("its header is not the JSON of tensors");
  }
}

}  // namespace fftscope
