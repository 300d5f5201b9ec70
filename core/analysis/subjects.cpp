#include "core/analysis/subjects.hpp"

#include "core/analysis/judge.hpp"
#include "core/array/apparent_axes.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

Array chosen_values(const Study& study, std::size_t run, const SubjectChoice& choice) {
  if (run >= study.runs.size() || !study.runs[run].stages.contains(choice.stage)) return {};
  const StageValues& values = study.runs[run].stages.at(choice.stage);
  for (const Lapse& lapse : values.lapses) {
    if (lapse.execution == choice.execution && !lapse.values.empty()) return lapse.values;
  }
  return choice.permuted && !values.permuted.empty() ? values.permuted : values.values;
}

/// A dump does not say that it is a spectrum. For showing it, a peak that towers in a corner or in the middle
/// does.
Array with_apparent_meaning(const Array& array, const Axes& axes) {
  Meaning meaning = array.meaning();
  if (meaning.domain != Domain::unknown || !array.is_complex() || array.empty()) return array;
  meaning.transformed =
      axes.empty() ? last_axes(array.rank(), std::min(array.rank(), meaning.roles.empty() ? 3 : 2)) : axes;
  const Magnitude size = magnitude_of(array);
  const bool towers_at_zero = modulus(array[0]) > 6 * size.l2 / std::sqrt(array.size());
  const auto kspace = towers_at_zero ? std::nullopt : apparent_kspace(array);
  meaning.centered = kspace && kspace->centered;
  if (meaning.centered && axes.empty()) meaning.transformed = kspace->axes;
  if (!towers_at_zero && !meaning.centered) return array;
  meaning.domain = Domain::frequency;
  if (towers_at_zero &&
      meaning.transformed == last_axes(array.rank(), static_cast<int>(meaning.transformed.size()))) {
    meaning.full_length =
        apparent_real_length(array, static_cast<int>(meaning.transformed.size())).value_or(0);
  }
  return array.with_meaning(meaning);
}

std::function<double(Index)> limit_function(const Limits& limits, const Array& shown) {
  if (limits.each.empty() || limits.members.shape() != shown.shape()) return {};
  return [kept = std::make_shared<Limits>(limits)](Index flat) { return kept->of(flat).element; };
}

}  // namespace

std::pair<std::size_t, std::size_t> shown_runs(const Study& study) {
  const StageResult* result = study.deciding();
  return result != nullptr && study.runs.size() > 2 ? std::pair(result->pair.a, result->pair.b)
                                                    : std::pair<std::size_t, std::size_t>(0, 1);
}

Subject subject_of(const Study& study, const SubjectChoice& choice) {
  const auto [first, second] = shown_runs(study);
  Array a = chosen_values(study, first, choice);
  Array b = chosen_values(study, second, choice);
  if (a.empty()) return {with_apparent_meaning(b, {})};
  if (b.empty()) return {with_apparent_meaning(a, {})};
  const StageResult* result = study.result_of(choice.stage);
  const Aligned pair = result != nullptr ? aligned_pair(*result, a, b) : align(a, b, {});
  a = with_apparent_meaning(pair.a, pair.matched() ? pair.axes : Axes());
  b = pair.matched() ? pair.b : with_apparent_meaning(pair.b, {});
  return {a, b, result != nullptr ? limit_function(result->pair.limits, a) : nullptr};
}

Subject undone_subject(const Study& study) {
  const Undone& undone = *study.undone;
  const Array expected = with_apparent_meaning(undone.expected, {});
  return {expected, undone.actual, limit_function(undone.limits, expected)};
}

}  // namespace fftscope
