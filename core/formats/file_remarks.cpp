#include "core/formats/file_remarks.hpp"

#include <fmt/ranges.h>

#include "core/capture/metadata_json.hpp"
#include "core/formats/byte_order.hpp"
#include "core/formats/nesting.hpp"
#include "core/formats/text_lines.hpp"

namespace fftscope {
namespace {

constexpr std::string_view further_numbers_name = "further named numbers";

/// Whether a word shows that a number differs from run to run, measures rounding, or belongs to a person.
bool tells_of_the_run(std::string_view word) {
  constexpr auto words = name_list(
      "time", "timing", "timestamp", "elapsed", "took", "runtime", "walltime", "wall", "duration", "latency",
      "ms", "msec", "us", "ns", "sec", "second", "date", "created", "started", "finished", "year", "per",
      "speedup", "throughput", "bandwidth", "flop", "mflop", "gflop", "tflop", "memory", "byte", "thread",
      "core", "worker", "processe", "rank", "node", "host", "device", "block", "pid", "job", "run", "repeat",
      "version", "driver", "capability", "precision", "error", "err", "residual", "diff", "difference",
      "rmse", "id", "patient", "subject", "age", "mrn");
  return std::ranges::count(words, word) > 0 ||
         (word.ends_with('s') && std::ranges::count(words, word.substr(0, word.size() - 1)) > 0);
}

bool names_a_sampling_time(std::string_view word) {
  constexpr auto words = name_list("t", "dt", "te", "tr", "step", "period", "interval", "spacing", "dwell");
  return std::ranges::count(words, word) > 0;
}

}  // namespace

Array with_unread_bytes(const Array& values, const InputFile& file, Index count) {
  if (count <= 0) return values;
  return with_left_out(values,
                       fmt::format("{} has {} beyond the values that it describes, which were not read.",
                                   short_name(file.name()), counted(count, "byte")));
}

bool tells_of_corrupt_jpeg(std::string_view messages) {
  return messages.find("Corrupt JPEG data") != std::string_view::npos ||
         messages.find("Premature end") != std::string_view::npos;
}

std::string corrupt_jpeg_remark(const std::string& name) {
  return short_name(name) + " has corrupt JPEG data, so some of its pixels may be wrong.";
}

Array with_attributes(const Array& values, const std::vector<Attribute>& attributes) {
  ArrayMetadata metadata = values.metadata();
  for (const Attribute& attribute : attributes) {
    if (find_attribute(values, attribute.name) == nullptr) metadata.attributes.push_back(attribute);
  }
  return values.with_metadata(std::move(metadata));
}

std::vector<Attribute> stacked_attributes(std::span<const std::vector<Attribute>* const> slices) {
  constexpr const char* name = "later slices' orientation, palette, unit or the like";
  std::vector<Attribute> attributes = *slices.front();
  std::string departures;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const Attribute& own : *slices[i]) {
      // A slice may itself be a stack.
      const bool departs = own.name == name ? !own.text.empty() : std::ranges::count(attributes, own) == 0;
      if (departs)
        departures += fmt::format("{} {} {} {}\n", i, own.name, own.text, fmt::join(own.numbers, " "));
    }
  }
  std::erase_if(attributes, [&](const Attribute& own) { return own.name == name; });
  attributes.push_back({name, departures.empty() ? "" : digest_of(std::as_bytes(std::span(departures)))});
  return attributes;
}

const Attribute* find_attribute(const Array& values, std::string_view name) {
  const std::vector<Attribute>& all = values.metadata().attributes;
  const auto found = std::ranges::find(all, name, &Attribute::name);
  return found != all.end() ? &*found : nullptr;
}

Array with_saved_metadata(const Array& values, const InputFile& file, std::string_view json) {
  if (is_json_too_deep(json))
    file.refuse(fmt::format("{} in its {}: delete that", nesting_complaint("JSON"), metadata_attribute));
  return values.with_metadata(metadata_from_json(json, values));
}

bool is_side_name(std::string_view word) {
  constexpr auto names = name_list("cpu", "gpu", "cuda", "fftw", "cufft", "mkl", "numpy", "ref", "reference");
  return std::ranges::count(names, word.substr(0, word.find_last_not_of("0123456789") + 1)) > 0 ||
         (word.ends_with('s') && std::ranges::count(names, word.substr(0, word.size() - 1)) > 0);
}

void NamedNumbers::add(std::string_view name, double number, double allowance, std::string_view unit) {
  std::vector<std::string> words = words_of(name, "_.-()[]");
  std::erase_if(words, is_side_name);
  const bool is_a_time = unit == "s" || unit == "ms" || unit == "us" || unit == "ns" || unit == "min";
  const bool is_sampling = !words.empty() && names_a_sampling_time(words.back());
  const auto is_ruled_out = [&](const std::string& word) {
    return tells_of_the_run(word) && !(is_sampling && word == "time");
  };
  if (words.empty() || std::ranges::any_of(words, is_ruled_out) || (is_a_time && !is_sampling)) return;
  const std::string quoted = fmt::format("'{}'", fmt::join(words, " "));
  Attribute& attribute = attribute_named("value of " + quoted);
  attribute.numbers.push_back(number);
  attribute.allowance = std::max(attribute.allowance, allowance);
  if (!unit.empty()) attribute_named("unit of " + quoted).text = unit;
}

bool NamedNumbers::has_made(const Attribute& attribute) {
  return attribute.name.starts_with("value of '") || attribute.name.starts_with("unit of '") ||
         attribute.name == further_numbers_name;
}

Attribute& NamedNumbers::attribute_named(const std::string& name) {
  // Attributes are matched by searching, which must not take quadratic time.
  constexpr std::size_t most_named_numbers = 256;
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found != attributes.end()) return *found;
  if (attributes.size() <= most_named_numbers)
    attributes.push_back({attributes.size() < most_named_numbers ? name : std::string(further_numbers_name)});
  return attributes.back();
}

bool names_a_unit(std::string_view name) {
  const std::string last = lower_case(name.substr(name.find_last_of("._") + 1));
  return last == "unit" || last == "units";
}

Array with_stated_unit(const Array& values, const std::string& variable, const UnitTexts& texts) {
  for (const std::string& owner :
       {variable + "_", variable.substr(0, variable.rfind('.') + 1), std::string()}) {
    for (const auto& [name, text] : texts) {
      const std::string rest = name.starts_with(owner) ? lower_case(name.substr(owner.size())) : "";
      if (rest == "unit" || rest == "units")
        return with_attributes(values, {{"unit", std::string(trimmed(text))}});
    }
  }
  return values;
}

std::string text_of_characters(std::string_view bytes, std::size_t width, bool is_big_endian) {
  std::string text;
  for (; bytes.size() >= width; bytes.remove_prefix(width)) {
    const std::uint64_t code = unsigned_from(bytes.substr(0, width), is_big_endian);
    if (code == 0) continue;
    unsigned following = 0;
    for (const unsigned limit : {0x80U, 0x800U, 0x10000U}) following += width > 1 && code >= limit ? 1 : 0;
    constexpr std::array lead{0x00U, 0xC0U, 0xE0U, 0xF0U};
    text += static_cast<char>(lead.at(following) | code >> (6 * following));
    while (following-- > 0) text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3FU));
  }
  return text;
}

bool is_customary_resolution(double per_inch) {
  return std::ranges::any_of(std::array{1.0, 72.0, 96.0}, [&](double customary) {
    return std::abs(per_inch - customary) < 1e-3 * customary;
  });
}

std::vector<Attribute> PictureMeaning::attributes() const {
  // A profile's header holds the date and the program that made it.
  constexpr std::size_t profile_header_bytes = 128;
  const std::string_view profile =
      colour_profile.substr(std::min(profile_header_bytes, colour_profile.size()));
  return {{orientation_name, std::to_string(orientation)},
          {photometric_name, photometric},
          {"palette", palette},
          {"colour profile", profile.empty() ? "" : digest_of(std::as_bytes(std::span(profile)))},
          {"calibration", calibration}};
}

}  // namespace fftscope
