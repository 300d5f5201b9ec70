#include "core/record/recording_series.hpp"

#include <fmt/format.h>

#include "core/analysis/wording.hpp"
#include "core/array/error.hpp"

namespace fftscope {
namespace {

Series::Step step_of(const Call& call) { return {.name = std::to_string(call.number), .quantity = "calls"}; }

std::string why_no_calls(const Recording& recording) {
  if (recording.call_count > 0)
    return fmt::format("The program made {}, and none could be judged.",
                       counted(recording.call_count, "FFT call"));
  if (recording.is_from_python)
    return "No transform was seen. Only this thread's calls of numpy.fft, scipy.fft and PyTorch are "
           "recorded, and PyTorch must be imported before the recording starts.";
  return recording.was_loaded
             ? "No FFT call of the program could be seen. Its FFT library may be linked in "
               "statically: record NumPy, SciPy and PyTorch with fftscope.record() in Python, "
               "and for any other compare folders of its dumps."
             : "The recorder was not loaded into the program, which may be linked "
               "statically, be setuid, or run in a container: record from inside that.";
}

Summary summary_of(const Recording& recording, const Study& study) {
  if (!recording.deciding)
    return {Verdict::inconclusive, headline(Verdict::inconclusive),
            sentences({why_no_calls(recording), unjudged_text(recording)})};
  const Call& call = *recording.deciding;
  if (passes(recording.verdict)) {
    const Index judged = recording.call_count - recording.unjudged();
    const std::string nearest =
        call.error > 0 ? fmt::format("The nearest to its limit, at {} it, is {}.",
                                     format_share(call.error / call.limit), call_text(recording, call))
                       : "";
    return {recording.verdict, headline(recording.verdict),
            sentences({judged == 1 ? "The one judged call is right."
                                   : fmt::format("All {} judged calls are right.", judged),
                       nearest, unjudged_text(recording)})};
  }
  const std::string later =
      recording.wrong_count > 1 ? fmt::format("In all, {} calls go wrong.", recording.wrong_count) : "";
  return {recording.verdict,
          fmt::format("{} at {}.", recording.verdict == Verdict::mismatch ? "Mismatch" : "Inconclusive",
                      call_text(recording, call)),
          sentences({explanation(study), later, unjudged_text(recording)})};
}

}  // namespace

std::string call_text(const Recording& recording, const Call& call) {
  return fmt::format("call {} of {}, {}", call.number, recording.call_count,
                     recording.sites[call.site].text());
}

std::string unjudged_text(const Recording& recording) {
  std::vector<std::string> parts;
  for (const auto& [reason, count] : recording.unjudged_counts)
    parts.push_back(fmt::format("{} because {}", count, reason));
  return parts.empty() ? "" : fmt::format("Calls that were not judged: {}.", fmt::join(parts, "; "));
}

Series series_of_calls(const RecordingPtr& recording) {
  Series series{.sides = {"the call"}, .noun = "call"};
  std::ranges::transform(recording->calls, std::back_inserter(series.steps), step_of);
  series.load = [recording](const Series::Step& step) {
    return call_request(*recording, std::stoll(step.name));
  };
  return series;
}

SeriesStudy study_recording(Lab& lab, const Recording& recording, bool wants_steps,
                            const std::stop_token& stop) {
  SeriesStudy result{
      {.sides = {"the call"}, .noun = "call", .verdict = recording.verdict, .notes = recording.notes}};
  for (const Call& call : recording.calls) {
    if (!wants_steps) break;
    if (recording.deciding && call.number == recording.deciding->number)
      result.timeline.deciding = result.timeline.steps.size();
    result.timeline.steps.push_back({step_of(call),
                                     {.difference = call.error, .errors = {call.error}, .limit = call.limit},
                                     {},
                                     call.verdict});
  }
  if (recording.deciding) {
    result.study = run_study(lab, call_request(recording, recording.deciding->number), stop);
    diagnose_study(lab, result.study, stop);
    result.study.notes.clear();
  }
  result.summary = summary_of(recording, result.study);
  return result;
}

}  // namespace fftscope
