#include <fmt/format.h>

#include <map>
#include <set>

#include "core/array/memory_layout.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/named_numbers.hpp"
#include "core/formats/nesting.hpp"
#include "core/formats/pickle.hpp"
#include "core/formats/samples.hpp"
#include "core/formats/stated_unit.hpp"
#include "core/formats/zip_archive.hpp"

/// What torch.save writes: a zip with a pickle that describes tensors, and one entry for each storage.
namespace fftscope {
namespace {

using PickleValue = Pickle::Value;
using PickleKind = PickleValue::Kind;

/// A view of a storage, counted in elements.
struct Tensor {
  std::string storage;
  SampleType type;
  Index offset = 0;
  Shape shape;
  Shape strides;
  /// PyTorch conjugates and negates lazily, and saves only a flag.
  bool is_conjugated = false;
  bool is_negated = false;
};

/// From the name of a storage class or of a dtype.
std::optional<SampleType> torch_type(std::string_view name) {
  static const std::map<std::string_view, std::string_view> names{
      {"torch.DoubleStorage", "float64"},
      {"torch.FloatStorage", "float32"},
      {"torch.HalfStorage", "float16"},
      {"torch.BFloat16Storage", "bfloat16"},
      {"torch.ComplexDoubleStorage", "complex128"},
      {"torch.ComplexFloatStorage", "complex64"},
      {"torch.complex32", "complex32"},
      {"torch.LongStorage", "int64"},
      {"torch.IntStorage", "int32"},
      {"torch.ShortStorage", "int16"},
      {"torch.CharStorage", "int8"},
      {"torch.ByteStorage", "uint8"},
      {"torch.BoolStorage", "uint8"},
      {"torch.uint16", "uint16"},
      {"torch.uint32", "uint32"},
      {"torch.uint64", "uint64"}};
  return names.contains(name) ? std::optional(SampleType::named(names.at(name))) : std::nullopt;
}

/// Finds the tensors among a pickle's dictionaries and lists, and whatever else could be data.
class TensorSearch {
 public:
  TensorSearch(const InputFile& file, const PickleValue& root) : file_(file) { visit(root, "", 0); }

  std::vector<Variable> variables;
  /// Where each readable variable's tensor is, by its position.
  std::map<std::size_t, Tensor> tensors;
  NamedNumbers numbers;
  UnitTexts unit_texts;

 private:
  void visit(const PickleValue& value, const std::string& path, int depth) {
    constexpr std::size_t longest_key = 200;
    const auto below = [&](const std::string& key) {
      return (path.empty() ? "" : path + ".") + key.substr(0, longest_key);
    };
    if (value.kind == PickleKind::call) return add_object(value, path.empty() ? "tensor" : path);
    if (value.kind == PickleKind::text && names_a_unit(path))
      unit_texts[path] = value.text.substr(0, longest_key);
    if (value.items.empty() || !seen_.insert(&value).second) return;
    if (depth == max_nesting)
      file_.refuse(nesting_complaint("lists or dictionaries") + ": save the tensor alone");
    if (value.kind == PickleKind::sequence && is_list_of_values(value))
      return add_unreadable(path, "it is a Python list, so save it as a tensor");
    const bool has_keys = value.kind == PickleKind::dictionary;
    for (std::size_t i = has_keys ? 1 : 0; i < value.items.size(); i += has_keys ? 2 : 1) {
      const PickleValue* key = has_keys ? value.items[i - 1] : nullptr;
      // A key such as a tuple has no text, so its place names it.
      std::string name = has_keys ? fmt::format("item{}", i / 2) : std::to_string(i);
      if (key != nullptr && key->kind == PickleKind::text) name = key->text;
      if (key != nullptr && key->kind == PickleKind::integer) name = std::to_string(key->integer);
      const PickleValue& member = *value.items[i];
      // The numbers of a list go together, so that their count is compared too.
      if (member.kind == PickleKind::integer || member.kind == PickleKind::real)
        numbers.add(has_keys || path.empty() ? below(name) : path,
                    member.kind == PickleKind::real ? member.real : static_cast<double>(member.integer));
      visit(member, below(name), depth + 1);
    }
  }

  /// Whether it starts with more numbers than a shape has, be they in lists of their own.
  static bool is_list_of_values(const PickleValue& list) {
    constexpr int most_steps = 1000;  // Lists can hold themselves.
    std::vector<std::pair<const PickleValue*, std::size_t>> open{{&list, 0}};
    std::size_t found = 0;
    for (int step = 0; !open.empty() && found <= most_lengths && step < most_steps; ++step) {
      auto& [sequence, next] = open.back();
      if (next == sequence->items.size()) {
        open.pop_back();
        continue;
      }
      const PickleValue* item = sequence->items[next++];
      if (item->kind == PickleKind::sequence) {
        open.emplace_back(item, 0);
      } else if (item->kind == PickleKind::integer || item->kind == PickleKind::real) {
        ++found;
      } else {
        return false;
      }
    }
    return found > most_lengths;
  }

  void add_unreadable(const std::string& name, std::string obstacle) {
    variables.push_back({.name = name.empty() ? "object" : name, .obstacle = std::move(obstacle)});
  }

  void add_object(const PickleValue& object, const std::string& name) {
    const bool is_parameter =
        object.text.starts_with("torch._utils._rebuild_parameter") && !object.items.empty();
    const PickleValue& call = is_parameter ? *object.items.front() : object;
    const bool has_dtype = call.text == "torch._utils._rebuild_tensor_v3";
    if (!has_dtype && call.text != "torch._utils._rebuild_tensor_v2")
      return add_unreadable(
          name,
          fmt::format("it needs {} to be run, which fftscope never does, so save a plain tensor", call.text));
    // The arguments are the storage, offset, shape, strides, two more, perhaps a dtype, and perhaps flags.
    const PickleValue& storage = item(item(call, 0), 0);
    const std::string& type_name = has_dtype ? item(call, 6).text : item(storage, 1).text;
    const auto type = torch_type(type_name);
    if (!type)
      return add_unreadable(name,
                            fmt::format("its type is {}, so save it as float32", type_name.substr(0, 60)));
    Tensor tensor{item(storage, 2).text.substr(0, 200), *type, count(item(call, 1)), counts(item(call, 2)),
                  counts(item(call, 3))};
    if (tensor.strides.size() != tensor.shape.size())
      file_.refuse_damaged(name + " does not have one stride per axis");
    const PickleValue& flags = *call.items.back();
    for (std::size_t i = 0; i + 1 < std::min(flags.items.size(), most_lengths); i += 2) {
      tensor.is_conjugated |= flags.items[i]->text == "conj" && flags.items[i + 1]->integer != 0;
      tensor.is_negated |= flags.items[i]->text == "neg" && flags.items[i + 1]->integer != 0;
    }
    tensors[variables.size()] = tensor;
    variables.push_back({name, tensor.shape, type->name()});
  }

  [[nodiscard]] const PickleValue& item(const PickleValue& list, std::size_t index) const {
    if (index >= list.items.size()) file_.refuse_damaged("a tensor's record is incomplete");
    return *list.items[index];
  }

  [[nodiscard]] Index count(const PickleValue& value) const {
    if (value.kind != PickleKind::integer || value.integer < 0 || value.integer > max_elements)
      file_.refuse_damaged("a tensor has an impossible size");
    return value.integer;
  }

  [[nodiscard]] Shape counts(const PickleValue& list) const {
    if (list.items.size() > most_lengths) file_.refuse("has a tensor with more than 16 axes");
    Shape all(list.items.size());
    std::ranges::transform(list.items, all.begin(), [&](const PickleValue* each) { return count(*each); });
    return all;
  }

  /// A shorter list of numbers is a shape or a setting, and not the data.
  static constexpr std::size_t most_lengths = max_rank;

  const InputFile& file_;
  std::set<const PickleValue*> seen_;
};

Array values_of_view(const InputFile& file, const Array& storage, const Tensor& tensor) {
  auto reach = static_cast<double>(tensor.offset);
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis)
    reach += static_cast<double>(tensor.shape[axis] - 1) * tensor.strides[axis];
  const Index count = element_count(tensor.shape);
  if (count > 0 && reach >= static_cast<double>(storage.size()))
    file.refuse_damaged("a tensor reaches beyond its storage");
  if (count == storage.size() && tensor.strides == strides_of(tensor.shape) && !tensor.is_conjugated &&
      !tensor.is_negated)
    return storage.reshaped(tensor.shape);
  require_memory(static_cast<double>(count * storage.type().bytes()), "Reading " + file.name());
  const MemoryLayout layout{tensor.shape, tensor.strides};
  const auto value_at = [&](Index i) {
    const Complex value = storage[tensor.offset + layout.offset_of(i)];
    return (tensor.is_conjugated ? std::conj(value) : value) * (tensor.is_negated ? -1.0 : 1.0);
  };
  return Array::generate(tensor.shape, storage.type(), value_at).with_metadata(storage.metadata());
}

}  // namespace

bool is_torch_file(const InputFile& file) {
  return !file.head().starts_with("PK") ||
         file.head().substr(0, 512).find("/data.pkl") != std::string_view::npos ||
         file.extension() == ".pt" || file.extension() == ".pth";
}

Array read_torch(const InputFile& file, const Source& source) {
  constexpr Index longest_pickle = Index{1} << 26;
  if (!file.head().starts_with("PK"))
    file.refuse("is in the format of PyTorch before 1.6: load it and save it again with torch.save");
  const ZipArchive archive(file);
  const std::vector<std::string> names = archive.names();
  const auto pickle_name =
      std::ranges::find_if(names, [](const std::string& name) { return name.ends_with("/data.pkl"); });
  if (pickle_name == names.end())
    file.refuse("is a zip archive without the data.pkl of torch.save: unpack it first");
  if (archive.size_of(*pickle_name) > longest_pickle)
    file.refuse("has more than 64 MiB of Python objects: save the values as tensors");
  const std::string folder = pickle_name->substr(0, pickle_name->rfind('/') + 1);
  const Pickle pickle(file, archive.text(*pickle_name, longest_pickle));
  const TensorSearch search(file, pickle.root());
  const Variable& chosen = chosen_variable(source, search.variables);
  Tensor tensor = search.tensors.at(&chosen - search.variables.data());
  tensor.type.big_endian =
      std::ranges::count(names, folder + "byteorder") > 0 && archive.text(folder + "byteorder", 8) == "big";
  const std::string entry = folder + "data/" + tensor.storage;
  Array values = values_of_view(
      file,
      decode_samples(archive.bytes(entry), 0, {archive.size_of(entry) / tensor.type.bytes()}, tensor.type),
      tensor);
  // A source that names a tensor asks for that alone, so the file's other numbers are not compared.
  if (source.variable.empty()) values = with_attributes(values, search.numbers.attributes);
  return with_stated_unit(values, chosen.name, search.unit_texts);
}

}  // namespace fftscope
