#include "core/compare/compare.hpp"

#include "core/array/error.hpp"
#include "core/capture/lockstep_file.hpp"
#include "core/capture/recording_file.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/series/compare_series.hpp"
#include "core/compare/series/dump_folders.hpp"
#include "core/compare/stored_frames.hpp"
#include "core/record/recording_pair.hpp"
#include "core/run/options.hpp"

namespace fftscope {
namespace {

/// Whether another reading of the same files passes, or leaves far less of a difference.
bool fits_better(const Comparison& other, const Comparison& first) {
  const auto excess_of = [](const Comparison& comparison) {
    const StageResult* stage = comparison.deciding();
    return stage != nullptr ? stage->deciding_side().findings.excess : HUGE_VAL;
  };
  return passes(other.verdict()) || 2 * excess_of(other) < excess_of(first);
}

Comparison compare_arrays(EnginePool& pool, const Request& asked, const std::stop_token& stop,
                          const ComparisonObserver& observer) {
  const ArrayRequest request = load_arrays(asked);
  const bool has_yardstick = !request.operands.input.empty() || !request.reference.values.empty();
  if (request.sides.size() < (has_yardstick ? 1 : 2))
    throw InputError("A comparison needs two results, or one and its --input or --reference.");
  Comparison comparison = compare(pool, request, stop, observer);
  if (passes(comparison.verdict())) return comparison;
  try {
    if (const auto stored = with_stored_frames(request)) {
      Comparison other = compare(pool, *stored, stop, {.status = observer.status});
      if (fits_better(other, comparison)) return other;
    }
  } catch (const InputError&) {
    // The stated options suit only the shape of the sorted frames.
  }
  return comparison;
}

Comparison compare_recordings(EnginePool& pool, const Request& asked, const std::stop_token& stop,
                              const ComparisonObserver& observer) {
  if (const std::string& path = asked.results.front().name; is_lockstep_capture(path))
    return comparison_of(pool, std::make_shared<const Lockstep>(read_lockstep(path)), stop);
  const auto read = [](const GivenArray& file) {
    return std::make_shared<const Recording>(read_recording(file.name));
  };
  const RecordingPtr first = read(asked.results.front());
  return asked.results.size() == 1
             ? judge_recording(pool, first, stop)
             : compare_recordings(pool, first, read(asked.results.back()), asked.accepted, stop, observer);
}

}  // namespace

Comparison::Kind kind_of(const Request& request) {
  const std::vector<std::string> sources = request.sources();
  const Index count = std::ssize(request.results);
  const bool has_reference = !request.reference.name.empty();
  if (count == 1 && !has_reference && std::ranges::any_of(sources, is_lockstep_capture))
    return Comparison::Kind::recordings;
  if (const Index recordings = std::ranges::count_if(sources, is_recording); recordings > 0) {
    const bool states_anything = !request.stated.input.empty() || !options_of(request.stated).empty();
    if (recordings > 2 || recordings < count || has_reference || states_anything || request.spread ||
        request.fit)
      throw InputError(
          "A recording is compared with one other recording, and takes no option but --accept. To take one "
          "of its calls, name its arrays, as in FILE.h5::kept/13/output.");
    return Comparison::Kind::recordings;
  }
  if (std::ssize(sources) < count || count + (has_reference ? 1 : 0) < 2 || !are_dump_folders(sources))
    return Comparison::Kind::arrays;
  if (request.fit)
    throw InputError("--metrics measures files: name two, or add ::stack to folders of slices.");
  return Comparison::Kind::folders;
}

Comparison compare(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                   const ComparisonObserver& observer) {
  Comparison comparison = run_comparison(pool, request, stop, observer);
  if (comparison.progress == Comparison::Progress::judged) {
    observer.partial(comparison);
    observer.status("Looking for the cause");
    diagnose_comparison(comparison, stop);
  }
  return comparison;
}

Comparison compare(EnginePool& pool, const Request& request, const std::stop_token& stop,
                   const ComparisonObserver& observer, const Timeline& earlier) {
  if (request.results.empty()) throw InputError("There is nothing to compare: name two results.");
  const Comparison::Kind kind = kind_of(request);
  Comparison comparison;
  switch (kind) {
    case Comparison::Kind::arrays: comparison = compare_arrays(pool, request, stop, observer); break;
    case Comparison::Kind::folders:
      comparison = compare_series(pool, list_dumps(request), stop, observer, earlier);
      break;
    case Comparison::Kind::recordings: comparison = compare_recordings(pool, request, stop, observer); break;
  }
  comparison.request = request;
  return comparison;
}

}  // namespace fftscope
