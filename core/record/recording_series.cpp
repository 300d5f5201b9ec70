#include "core/record/recording_series.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

std::string account_of(const Recording& recording) {
  if (!recording.deciding) return why_no_calls(recording);
  const Call& call = *recording.deciding;
  if (!passes(recording.verdict)) {
    const std::vector<std::string>& stack = recording.sites[call.site].stack;
    return sentences(
        {stack.size() > 1 ? fmt::format("Its call stack is {}.", fmt::join(stack, "; ")) : "",
         recording.wrong_count > 1 ? fmt::format("In all, {} calls go wrong.", recording.wrong_count) : ""});
  }
  const Index judged = recording.call_count - recording.unjudged();
  const auto sampled = recording.unjudged_counts.find(std::string(skipped_by_sampling));
  return sentences(
      {judged == 1 ? "The one judged call is right." : fmt::format("All {} judged calls are right.", judged),
       call.error > 0 ? fmt::format("The nearest to its limit, at {} it, is {}.",
                                    format_share(call.error / call.limit), call_text(recording, call))
                      : "",
       sampled != recording.unjudged_counts.end()
           ? fmt::format("Sampling skipped {}.", counted(sampled->second, "call"))
           : ""});
}

Timeline timeline_of(const RecordingPtr& recording) {
  Timeline timeline{
      .sides = {"the call"}, .noun = "call", .notes = recording->notes, .worst = recording->verdict};
  timeline.load = [recording](const Step& step) { return call_request(*recording, std::stoll(step.name)); };
  timeline.detail_names = {"function", "size", "caller", "stack"};
  timeline.details = [recording](std::size_t step) -> std::vector<std::string> {
    const CallSite& site = recording->sites[recording->calls[step].site];
    return {site.function, describe(site.signature), site.place,
            fmt::format("{}", fmt::join(site.stack, "; "))};
  };
  timeline.steps.reserve(recording->calls.size());
  for (const Call& call : recording->calls) {
    if (recording->deciding && call.number == recording->deciding->number)
      timeline.deciding = timeline.steps.size();
    timeline.steps.push_back({{.name = std::to_string(call.number), .quantity = "calls"},
                              {.difference = call.error, .errors = {call.error}, .limit = call.limit},
                              {},
                              call.verdict});
  }
  return timeline;
}

}  // namespace

std::string why_no_calls(const Recording& recording) {
  if (recording.call_count > 0)
    return fmt::format("The program made {}, and none could be judged.",
                       counted(recording.call_count, "FFT call"));
  if (recording.is_from_python)
    return "No transform was seen. Only the calls of NumPy, SciPy and PyTorch are recorded.";
  return recording.was_loaded ? "No FFT call of the program could be seen. Its FFT library may be linked in "
                                "statically: link it to the shared one, or compare folders of its dumps."
                              : "The recorder was not loaded into the program, which may be linked "
                                "statically, be setuid, or run in a container: record from inside that.";
}

std::string call_text(const Recording& recording, const Call& call) {
  return fmt::format("call {} of {}, {}", call.number, recording.call_count,
                     recording.sites[call.site].text());
}

Comparison judge_recording(EnginePool& pool, const RecordingPtr& recording, const std::stop_token& stop) {
  Comparison comparison;
  if (recording->deciding) {
    comparison = run_comparison(pool, call_request(*recording, recording->deciding->number), stop);
    diagnose_comparison(comparison, stop);
    comparison.notes.clear();
    // A fault settles the call, whatever its arrays would have shown.
    if (!comparison.faults.empty()) comparison.left_out.clear();
    for (StageResult& result : comparison.stages) {
      if (!comparison.faults.empty()) result.sides.front().left_out.clear();
    }
  }
  comparison.kind = Comparison::Kind::recordings;
  std::ranges::copy(recording->left_out(), std::back_inserter(comparison.left_out));
  comparison.timeline = timeline_of(recording);
  comparison.calls = {{recording}, recording->call_count, {}, true, account_of(*recording)};
  if (recording->deciding && !passes(recording->verdict)) comparison.calls.call = recording->deciding->number;
  return comparison;
}

}  // namespace fftscope
