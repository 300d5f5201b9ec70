#include "core/record/recording_series.hpp"

#include <fmt/format.h>

#include "core/analysis/wording.hpp"
#include "core/array/error.hpp"
#include "core/record/program.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope {
namespace {

Series::Step step_of(const Call& call) { return {.name = std::to_string(call.number), .quantity = "calls"}; }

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

std::string why_no_calls(const Recording& recording) {
  if (recording.call_count > 0)
    return fmt::format("The program made {}, and none could be judged.",
                       counted(recording.call_count, "FFT call"));
  return recording.was_loaded
             ? "No FFT call of the program could be seen. Its FFT library may be linked in "
               "statically: record NumPy, SciPy and PyTorch with fftscope.record() in Python, "
               "and for any other compare folders of its dumps."
             : "The recorder was not loaded into the program, which may be linked "
               "statically, be setuid, or run in a container: record from inside that.";
}

Summary summary_of(const Recording& recording, const Study& study) {
  if (!recording.deciding)
    return {Verdict::inconclusive, "Inconclusive.",
            sentences({why_no_calls(recording), unjudged_text(recording)})};
  const Call& call = *recording.deciding;
  if (passes(recording.verdict)) {
    const Index judged = recording.call_count - recording.unjudged();
    const std::string nearest =
        call.error > 0 ? fmt::format("The nearest to its limit, at {} it, is {}.",
                                     format_share(call.error / call.limit), call_text(recording, call))
                       : "";
    return {recording.verdict, "Rounding only.",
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

/// A port may work in place, in another precision, or with another scaling. An orthogonal DCT or DST differs
/// from the others by more than a factor.
bool is_same_transform(const CallSite& a, const CallSite& b) {
  record::Signature signature = a.signature;
  std::tie(signature.library, signature.number, signature.is_in_place) =
      std::tie(b.signature.library, b.signature.number, b.signature.is_in_place);
  return signature == b.signature && a.orthogonalize == b.orthogonalize;
}

/// What A's input or output is multiplied by, to be like B's. Where one library scales and the other does
/// not, the other program applies the factor itself, either before its call or after it.
double factor_between(const Recording& a, const Recording& b, std::size_t place, bool is_output) {
  const double ratio = a.sites[a.calls[place].site].scale() / b.sites[b.calls[place].site].scale();
  const auto distance = [&](double factor) {
    double squares = 0;
    for (std::size_t i = 0; i < Fingerprint().size(); ++i)
      squares += std::pow(factor * a.calls[place].input.at(i) - b.calls[place].input.at(i), 2);
    return squares;
  };
  if (distance(ratio) < distance(1)) return is_output ? 1 : ratio;
  return is_output ? 1 / ratio : 1;
}

/// How many calls from the start on are the same transforms.
std::size_t lined_up(const Recording& a, const Recording& b) {
  const auto same = [&](const Call& left, const Call& right) {
    return is_same_transform(a.sites[left.site], b.sites[right.site]);
  };
  return std::ranges::mismatch(a.calls, b.calls, same).in1 - a.calls.begin();
}

/// Each call gives two steps, whose version is their place.
Request pair_request(const Recording& a, const Recording& b, const Series::Step& step, bool wants_arrays) {
  const bool is_output = step.version % 2 == 1;
  Request request{.experiment = {.operation = Operation::unknown}};
  std::optional<NumberFormat> format;
  std::array<Array, 2> arrays;
  std::array<Array, 2> fingerprints;
  for (const int side : {0, 1}) {
    const Recording& recording = side == 0 ? a : b;
    const Call& call = recording.calls[step.version / 2];
    const NumberFormat own = format_of(recording.sites[call.site].signature.number);
    format = coarser(format.value_or(own), own);
    const Fingerprint& sums = is_output ? call.output : call.input;
    fingerprints.at(side) = Array::copy_of(sums.data(), {std::ssize(sums)});
    if (const auto kept = recording.kept.find(call.number); kept != recording.kept.end())
      arrays.at(side) = is_output ? kept->second.output : kept->second.input;
  }
  request.experiment.set_format(format);
  if (!wants_arrays || arrays[0].empty() || arrays[1].empty()) {
    arrays = fingerprints;
    // The limits are for as few points as a fingerprint has, and it may double a difference.
    request.experiment.iterations = 2;
    if (wants_arrays) {
      request.obstacle = fmt::format(
          "Only the fingerprints of this call were kept, which cannot tell a bug from a value that crossed a "
          "threshold: record both again with --keep-from {}.",
          a.calls[step.version / 2].number);
    }
  }
  if (const double factor = factor_between(a, b, step.version / 2, is_output); factor != 1)
    arrays[0] =
        Array::generate(arrays[0].shape(), arrays[0].type(), [&](Index i) { return factor * arrays[0][i]; });
  request.sides = {file_run("A", arrays[0]), file_run("B", arrays[1])};
  return request;
}

/// Why the calls after those that line up cannot be compared; empty if there are none.
std::string remainder_text(const Recording& a, const Recording& b) {
  const std::size_t count = lined_up(a, b);
  if (count < a.calls.size() && count < b.calls.size()) {
    return fmt::format("From call {} on they cannot be lined up: it is {} in A, and {} in B.",
                       a.calls[count].number, describe(a.sites[a.calls[count].site].signature),
                       describe(b.sites[b.calls[count].site].signature));
  }
  if (a.calls.size() == b.calls.size()) return {};
  return fmt::format("{} stops after {} of {} calls.", count == a.calls.size() ? "A" : "B", count,
                     std::max(a.calls.size(), b.calls.size()));
}

std::string own_fault_text(const Recording& recording, std::string_view name) {
  return recording.verdict == Verdict::mismatch && recording.deciding
             ? fmt::format("By itself, {} is wrong at {}.", name, call_text(recording, *recording.deciding))
             : "";
}

std::string parting_text(const Recording& b, std::size_t place, bool is_in_transform) {
  const auto named = [&](std::size_t at) {
    return fmt::format("call {} ({})", b.calls[at].number, b.sites[b.calls[at].site].text());
  };
  if (is_in_transform)
    return fmt::format("They part in a transform: B's {} has the same input as A's, and another output.",
                       named(place));
  return fmt::format("They part in the programs' own code, which in B lies {} {}.",
                     place > 0 ? "between " + named(place - 1) + " and" : "before", named(place));
}

/// The usual advice on a doubt names options that recordings do not take.
std::string explanation_of_parting(const Study& study) {
  const Doubt doubt = study.deciding() != nullptr ? study.deciding()->doubt : Doubt::none;
  if (study.verdict != Verdict::inconclusive || !study.obstacle.empty() ||
      (doubt != Doubt::cancellation && doubt != Doubt::gradual_growth && doubt != Doubt::unclear_jump))
    return explanation(study);
  return "That may be a bug, but cancellation or amplified rounding can leave as much in a correct program. "
         "To settle "
         "it, save both programs' results, and compare those files with --reference or --spread.";
}

}  // namespace

Series series_of_calls(const RecordingPtr& recording) {
  Series series{.sides = {"the call"}, .noun = "call"};
  std::ranges::transform(recording->calls, std::back_inserter(series.steps), step_of);
  series.load = [recording](const Series::Step& step) {
    return call_request(*recording, std::stoll(step.name));
  };
  return series;
}

SeriesStudy study_recording(Lab& lab, const Recording& recording, bool wants_steps) {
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
    result.study = run_study(lab, call_request(recording, recording.deciding->number));
    diagnose_study(lab, result.study);
    result.study.notes.clear();
  }
  result.summary = summary_of(recording, result.study);
  return result;
}

Series series_of_pair(const RecordingPtr& a, const RecordingPtr& b, const std::vector<CauseKind>& accepted) {
  Series series{.sides = {"A", "B"}, .noun = "step"};
  const std::size_t count = lined_up(*a, *b);
  for (std::size_t place = 0; place < 2 * count; ++place) {
    const Call& call = a->calls[place / 2];
    const std::string_view side = place % 2 == 0 ? "input" : "output";
    series.steps.push_back({.name = fmt::format("the {} of call {}", side, call.number),
                            .quantity = fmt::format("{}s of site {}", side, call.site + 1),
                            .version = place});
  }
  const auto loader = [=](bool wants_arrays, const Series::Step& step) {
    Request request = pair_request(*a, *b, step, wants_arrays);
    request.accepted = accepted;
    return request;
  };
  series.load = std::bind_front(loader, true);
  series.estimate = std::bind_front(loader, false);
  return series;
}

Parting study_pair(Lab& lab, const RecordingPtr& a, const RecordingPtr& b,
                   const std::vector<CauseKind>& accepted, const StudyObserver& observer) {
  const std::string remainder = remainder_text(*a, *b);
  const Series series = series_of_pair(a, b, accepted);
  Parting parting;
  Timeline& timeline = parting.series.timeline;
  std::vector<std::string> parts;
  if (!series.steps.empty()) {
    parting.series = study_series(lab, series, {}, observer);
    if (passes(timeline.verdict)) {
      parts = {
          fmt::format("The inputs and outputs of {} agree.", counted(std::ssize(series.steps) / 2, "call")),
          growth_text(timeline)};
    } else {
      parting.call = a->calls[timeline.deciding / 2].number;
      parting.is_in_transform = timeline.deciding % 2 == 1;
      const bool is_sudden = timeline.deciding_step().precedent.course != Course::gradual;
      parts = {is_sudden ? parting_text(*b, timeline.deciding / 2, parting.is_in_transform)
                         : fmt::format("From call {} on they differ by more than rounding adds up to.",
                                       *parting.call),
               growth_text(timeline), explanation_of_parting(parting.series.study)};
    }
  }
  const bool is_partial = series.steps.empty() || !remainder.empty() || a->unjudged() + b->unjudged() > 0 ||
                          a->program_status != 0 || b->program_status != 0;
  if (is_partial || a->verdict == Verdict::mismatch || b->verdict == Verdict::mismatch)
    timeline.verdict = std::max(timeline.verdict, Verdict::inconclusive);
  parts.insert(parts.end(), {remainder, own_fault_text(*a, "A"), own_fault_text(*b, "B")});
  for (const auto& [name, recording] : {std::pair("A", a), {"B", b}}) {
    const std::string gaps = sentences({recording->calls.empty() ? "No call was judged." : "",
                                        unjudged_text(*recording), failure_text(recording->program_status)});
    if (!gaps.empty()) parts.push_back(fmt::format("In {}: {}", name, gaps));
  }
  parting.series.summary = {timeline.verdict, headline(Study{.verdict = timeline.verdict}), sentences(parts)};
  return parting;
}

}  // namespace fftscope
