#include "core/engine/remote/name_ranges.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/array/error.hpp"
#include "core/array/words.hpp"

namespace fftscope {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::int64_t most_names = 4096;

/// "01-03,7" for 01, 02, 03 and 7.
std::string joined_numbers(const std::vector<std::string>& numbers) {
  const auto follows = [](const std::string& before, const std::string& next) {
    return next == fmt::format("{:0{}}", to_integer(before).value_or(0) + 1, before.size());
  };
  std::vector<std::string> ranges;
  for (auto first = numbers.begin(); first != numbers.end();) {
    auto last = first;
    while (last + 1 != numbers.end() && follows(*last, last[1])) ++last;
    ranges.push_back(first == last ? *first : *first + "-" + *last);
    first = last + 1;
  }
  return fmt::format(numbers.size() > 1 ? fmt::runtime("[{}]") : fmt::runtime("{}"), fmt::join(ranges, ","));
}

}  // namespace

std::vector<std::string> expand_ranges(const std::string& text) {
  const std::size_t open = text.find('[');
  const std::size_t close = text.find(']', open);
  if (close == std::string::npos || open > text.find("@/")) return {text};
  const std::vector<std::string> endings = expand_ranges(text.substr(close + 1));
  std::vector<std::string> names;
  for (const std::string& range : split(text.substr(open + 1, close - open - 1), ',')) {
    const std::vector<std::string> ends = split(range, '-');
    const auto first = to_integer(ends.front());
    const auto last = to_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *last < *first || *last - *first >= most_names ||
        (*last - *first + 1) * std::ssize(endings) + std::ssize(names) > most_names)
      throw InputError(
          fmt::format("'{}' is not a range of up to {} names, such as node[01-64].", text, most_names));
    for (std::int64_t step = 0; step <= *last - *first; ++step) {
      for (const std::string& ending : endings)
        names.push_back(
            fmt::format("{}{:0{}}{}", text.substr(0, open), *first + step, ends.front().size(), ending));
    }
  }
  return names;
}

std::vector<std::string> expand_list(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string& part : split(text, ',')) {
    const bool is_in_range =
        !items.empty() && std::ranges::count(items.back(), '[') > std::ranges::count(items.back(), ']');
    (is_in_range ? items.back() += "," : items.emplace_back()) += part;
  }
  std::vector<std::string> names;
  for (const std::string& item : items) std::ranges::copy(expand_ranges(item), std::back_inserter(names));
  return names;
}

std::string with_ranges(const std::vector<std::string>& names) {
  struct Series {
    std::pair<std::string, std::string> around;
    std::vector<std::string> numbers;
  };
  std::vector<Series> families;
  for (const std::string& name : names) {
    const std::size_t end = name.find_last_of(decimal_digits, name.find('/')) + 1;
    const std::size_t begin = end == 0 ? 0 : name.find_last_not_of(decimal_digits, end - 1) + 1;
    const std::pair around(name.substr(0, begin), name.substr(end));
    auto family = std::ranges::find(families, around, &Series::around);
    if (family == families.end() || begin == end) family = families.insert(families.end(), {around});
    family->numbers.push_back(name.substr(begin, end - begin));
  }
  std::vector<std::string> parts(families.size());
  std::ranges::transform(families, parts.begin(), [](const Series& family) {
    return family.around.first + joined_numbers(family.numbers) + family.around.second;
  });
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace fftscope
