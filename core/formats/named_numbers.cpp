#include "core/formats/named_numbers.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/formats/text_lines.hpp"

namespace fftscope {
namespace {

constexpr std::string_view further_numbers_name = "further named numbers";

/// Whether a word shows that a number differs from run to run, measures rounding, or belongs to a person.
bool is_run_specific(std::string_view word) {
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

/// Whether a word names one side of a comparison, such as "gpu".
bool is_side_name(std::string_view word) {
  constexpr auto names = name_list("cpu", "gpu", "cuda", "fftw", "cufft", "mkl", "numpy", "ref", "reference");
  return std::ranges::count(names, word.substr(0, word.find_last_not_of("0123456789") + 1)) > 0 ||
         (word.ends_with('s') && std::ranges::count(names, word.substr(0, word.size() - 1)) > 0);
}

}  // namespace

void NamedNumbers::add(std::string_view name, double number, double allowance, std::string_view unit) {
  std::vector<std::string> words = words_of(name, "_.-()[]");
  std::erase_if(words, is_side_name);
  const bool is_a_time = unit == "s" || unit == "ms" || unit == "us" || unit == "ns" || unit == "min";
  const bool is_sampling = !words.empty() && names_a_sampling_time(words.back());
  const auto is_ruled_out = [&](const std::string& word) {
    return is_run_specific(word) && !(is_sampling && word == "time");
  };
  if (words.empty() || std::ranges::any_of(words, is_ruled_out) || (is_a_time && !is_sampling)) return;
  const std::string quoted = fmt::format("'{}'", fmt::join(words, " "));
  Attribute& attribute = attribute_named("value of " + quoted);
  attribute.numbers.push_back(number);
  attribute.allowance = std::max(attribute.allowance, allowance);
  if (!unit.empty()) attribute_named("unit of " + quoted).text = unit;
}

bool NamedNumbers::is_named_number(const Attribute& attribute) {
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

}  // namespace fftscope
