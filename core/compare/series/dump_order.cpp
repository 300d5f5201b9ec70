#include "core/compare/series/dump_order.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

/// A dump's name, cut at its numbers.
struct ParsedDump {
  DumpName dump;
  /// The text before each number, and after the last.
  std::vector<std::string> texts;
  std::vector<std::string> numbers;
  /// What it is sorted by. Empty if its name does not say.
  std::vector<double> counters;

  [[nodiscard]] double number(std::size_t field) const { return to_number(numbers[field]).value_or(0); }
};

ParsedDump parsed(DumpName dump) {
  static const std::regex number(R"(\d+(\.\d+(e[-+]\d+)?)?)", std::regex::optimize);
  ParsedDump result{std::move(dump)};
  const std::string& name = result.dump.name;
  // The digits of an extension such as .h5 count nothing, unless they are all of it.
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  const bool has_extension = name.find_first_not_of("0123456789", dot + 1) != std::string::npos;
  const auto end = has_extension ? name.begin() + static_cast<std::ptrdiff_t>(dot) : name.end();
  auto rest = name.begin();
  for (std::sregex_iterator match(name.begin(), end, number); match != std::sregex_iterator(); ++match) {
    result.texts.push_back(match->prefix());
    result.numbers.push_back(match->str());
    rest = (*match)[0].second;
  }
  result.texts.emplace_back(rest, name.end());
  return result;
}

/// Whether a second number such as the rank in "rank1-it5" changes within each step, and not between runs of
/// them.
bool are_interleaved(const std::vector<ParsedDump*>& family) {
  std::map<std::string_view, std::pair<std::int64_t, std::int64_t>> spans;
  for (const ParsedDump* each : family) {
    const std::int64_t time = each->dump.written_ns;
    auto& [first, last] = spans.try_emplace(each->dump.quantity, time, time).first->second;
    first = std::min(first, time);
    last = std::max(last, time);
  }
  std::int64_t last_start = INT64_MIN;
  std::int64_t first_finish = INT64_MAX;
  for (const auto& [quantity, span] : spans) {
    last_start = std::max(last_start, span.first);
    first_finish = std::min(first_finish, span.second);
  }
  return last_start <= first_finish;
}

/// For names that differ only in their numbers. The one that takes most values counts the steps.
void find_counters(const std::vector<ParsedDump*>& family) {
  std::vector<std::set<std::string_view>> values(family.front()->numbers.size());
  for (const ParsedDump* each : family) {
    for (std::size_t field = 0; field < values.size(); ++field) values[field].insert(each->numbers[field]);
  }
  std::size_t counter = 0;
  for (std::size_t field = 0; field < values.size(); ++field) {
    if (values[field].size() > values[counter].size()) counter = field;
  }
  for (ParsedDump* each : family) {
    for (std::size_t field = 0; field < values.size(); ++field)
      each->dump.quantity += each->texts[field] + (field == counter ? "#" : each->numbers[field]);
    each->dump.quantity += each->texts.back();
  }
  const bool is_nested = !are_interleaved(family);
  for (ParsedDump* each : family) {
    for (std::size_t field = 0; field < values.size(); ++field) {
      if (field == counter || (is_nested && values[field].size() > 1))
        each->counters.push_back(each->number(field));
    }
  }
}

/// How long after the first dump of its step each quantity is written, on average. One step's own times are
/// too coarse to tell.
std::map<std::string, double> lags_of(const std::vector<ParsedDump>& dumps) {
  std::map<std::vector<double>, std::int64_t> starts;
  for (const ParsedDump& each : dumps) {
    std::int64_t& start = starts.try_emplace(each.counters, each.dump.written_ns).first->second;
    start = std::min(start, each.dump.written_ns);
  }
  std::map<std::string, double> lags;
  std::map<std::string, double> counts;
  for (const ParsedDump& each : dumps) {
    lags[each.dump.quantity] += static_cast<double>(each.dump.written_ns - starts.at(each.counters));
    ++counts[each.dump.quantity];
  }
  for (auto& [quantity, lag] : lags) lag /= counts.at(quantity);
  return lags;
}

}  // namespace

std::vector<DumpName> in_program_order(std::vector<DumpName> dumps) {
  std::vector<ParsedDump> all;
  all.reserve(dumps.size());
  for (DumpName& dump : dumps) all.push_back(parsed(std::move(dump)));
  std::map<std::vector<std::string>, std::vector<ParsedDump*>> families;
  for (ParsedDump& each : all) families[each.texts].push_back(&each);
  for (const auto& [texts, family] : families) find_counters(family);

  // Beside names without a number, that of a lone name such as fft2.npy is no counter either.
  const bool all_are_numbered =
      std::ranges::none_of(all, [](const ParsedDump& each) { return each.numbers.empty(); });
  for (const auto& [texts, family] : families) {
    if (!all_are_numbered && family.size() == 1) family.front()->counters.clear();
  }
  const std::map<std::string, double> lags = lags_of(all);
  std::sort(all.begin(), all.end(), [&](const ParsedDump& a, const ParsedDump& b) {
    if (a.counters != b.counters) return a.counters < b.counters;
    return std::tie(lags.at(a.dump.quantity), a.dump.name) < std::tie(lags.at(b.dump.quantity), b.dump.name);
  });

  // The uncounted ones are now first, in the order of their writing. Each goes before the first that is
  // newer.
  const auto counted =
      std::ranges::find_if(all, [](const ParsedDump& each) { return !each.counters.empty(); });
  std::vector<DumpName> ordered;
  for (auto lone = all.begin(), step = counted; lone != counted || step != all.end();) {
    const bool takes_lone =
        step == all.end() || (lone != counted && lone->dump.written_ns < step->dump.written_ns);
    ordered.push_back(std::move((takes_lone ? lone++ : step++)->dump));
  }
  return ordered;
}

}  // namespace fftscope
