#include "core/report/subjects.hpp"

#include "core/array/apparent_axes.hpp"
#include "core/array/spectrum.hpp"
#include "core/compare/judge.hpp"

namespace fftscope {
namespace {

Array chosen_values(const Comparison& comparison, std::size_t run, const SubjectChoice& choice) {
  if (run >= comparison.runs.size() || !comparison.runs[run].stages.contains(choice.stage)) return {};
  const StageValues& values = comparison.runs[run].stages.at(choice.stage);
  for (const RepeatFailure& failure : values.repeat_failures) {
    if (failure.execution == choice.execution && !failure.values.empty()) return failure.values;
  }
  return choice.permuted && !values.permuted.empty() ? values.permuted : values.values;
}

/// A dump does not say that it is a spectrum. For showing it, a peak that towers in a corner or in the middle
/// does.
Array with_apparent_metadata(const Array& array, const Axes& axes) {
  ArrayMetadata metadata = array.metadata();
  if (metadata.domain != Domain::unknown || !array.is_complex() || array.empty()) return array;
  metadata.transformed =
      axes.empty() ? last_axes(array.rank(), std::min(array.rank(), metadata.roles.empty() ? 3 : 2)) : axes;
  const Magnitude size = magnitude_of(array);
  const bool towers_at_zero = modulus(array[0]) > 6 * size.l2 / std::sqrt(array.size());
  const auto kspace = towers_at_zero ? std::nullopt : apparent_kspace(array);
  metadata.centered = kspace && kspace->centered;
  if (metadata.centered && axes.empty()) metadata.transformed = kspace->axes;
  if (!towers_at_zero && !metadata.centered) return array;
  metadata.domain = Domain::frequency;
  if (towers_at_zero &&
      metadata.transformed == last_axes(array.rank(), static_cast<int>(metadata.transformed.size()))) {
    metadata.full_length =
        apparent_real_length(array, static_cast<int>(metadata.transformed.size())).value_or(0);
  }
  return array.with_metadata(metadata);
}

std::function<double(Index)> limit_function(const ErrorBounds& bounds, const Array& shown) {
  if (bounds.each.empty() || bounds.members.shape() != shown.shape()) return {};
  return [kept = std::make_shared<ErrorBounds>(bounds)](Index flat) { return kept->of(flat).element; };
}

}  // namespace

std::pair<std::size_t, std::size_t> shown_runs(const Comparison& comparison) {
  const StageResult* result = comparison.deciding();
  return result != nullptr && comparison.runs.size() > 2 ? std::pair(result->pair.a, result->pair.b)
                                                         : std::pair<std::size_t, std::size_t>(0, 1);
}

Subject subject_of(const Comparison& comparison, const SubjectChoice& choice) {
  const auto [first, second] = shown_runs(comparison);
  Array a = chosen_values(comparison, first, choice);
  Array b = chosen_values(comparison, second, choice);
  if (a.empty()) return {with_apparent_metadata(b, {})};
  if (b.empty()) return {with_apparent_metadata(a, {})};
  const StageResult* result = comparison.result_of(choice.stage);
  const Aligned pair = result != nullptr ? aligned_pair(*result, a, b) : align(a, b, {});
  a = with_apparent_metadata(pair.a, pair.matched() ? pair.axes : Axes());
  b = pair.matched() ? pair.b : with_apparent_metadata(pair.b, {});
  return {a, b, result != nullptr ? limit_function(result->pair.bounds, a) : nullptr};
}

Subject undone_subject(const Comparison& comparison) {
  const Undone& undone = *comparison.undone;
  const Array expected = with_apparent_metadata(undone.expected, {});
  return {expected, undone.actual, limit_function(undone.bounds, expected)};
}

}  // namespace fftscope
