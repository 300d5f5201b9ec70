#include "core/record/call_judge.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/run_comparison.hpp"
#include "core/record/input_faults.hpp"
#include "core/record/receive/misuse.hpp"

namespace fftscope {
namespace {

/// How many calls keep their arrays at most, among those that pass and among those that do not.
constexpr std::size_t most_kept = 20000;
constexpr int most_suspects = 8;
constexpr std::size_t most_overlaps = 64;

void set_figures(Call& call, const Assessment& assessment) {
  call.error = assessment.difference.relative_l2();
  call.limit = call.error / assessment.excess;
}

}  // namespace

std::size_t CallJudge::place_of(const CallSitePtr& site) {
  const auto [entry, is_new] = places_.try_emplace(site, recording_.sites.size());
  if (is_new) {
    // Naming the site later uses up its raw stack.
    symbols_.note_program_in(site->raw_stack);
    recording_.sites.push_back(*site);
  }
  return entry->second;
}

void CallJudge::take(ReportedCall reported) {
  reported.waiting.replace_output({});
  quick_judges_.add(std::move(reported));
  while (const auto judged = quick_judges_.next(false)) conclude(*judged);
}

void CallJudge::settle() {
  while (const auto judged = quick_judges_.next(true)) conclude(*judged);
}

void CallJudge::conclude(const QuickJudges::Judged& judged) {
  const ReportedCall& reported = judged.call;
  if (!reported.note.empty()) note(reported.note);
  blame_overlapped_calls(reported);
  CallData data = reported.data;
  if (data.faults.empty() && data.output.empty()) return recording_.count_unjudged(reported.obstacle);
  Call call{reported.number, place_of(reported.site), Verdict::mismatch};
  try {
    if (data.faults.empty()) judge(call, data, judged);
  } catch (const Error& error) {
    recording_.count_unjudged("no reference could be computed");
    return note(error.what());
  }
  keep(call, std::move(data));
}

void CallJudge::judge(Call& call, CallData& data, const QuickJudges::Judged& judged) {
  const auto& [reported, assessment] = judged;
  const CallSite& site = *reported.site;
  if (assessment) {
    call.verdict = Verdict::rounding;
    set_figures(call, *assessment);
  } else if (const auto fault = non_finite_input(data.input)) {
    return data.faults.push_back(*fault);
  } else {
    compare(call, data);
  }
  // Only the calls that need it get the wider bounds of such a thread.
  if (!passes(call.verdict) && reported.flushes_to_zero) {
    CallSite flushing = site;
    flushing.flushes_to_zero = true;
    call.site = place_of(flushing_sites_.shared(std::move(flushing)));
    compare(call, data);
  }
  const bool is_wrong = call.verdict == Verdict::mismatch;
  if (is_wrong) data.faults = reported.suspicions;
  const double asymmetry = is_wrong || !has_noted_asymmetry_ ? asymmetry_of(site.signature, data.input) : 0;
  if (asymmetry > 0 && is_wrong && data.faults.empty()) {
    data.faults.push_back(
        seen_fault(CauseKind::non_hermitian,
                   fmt::format("Its input is not Hermitian, by {} its norm, and its output is not the "
                               "transform of the Hermitian part, which FFTW and NumPy give.",
                               format_share(asymmetry))));
  } else if (asymmetry > 0 && !is_wrong) {
    has_noted_asymmetry_ = true;
    note(fmt::format(
        "The input of call {}, {}, is not Hermitian. The library dropped the part that is not, but cuFFT "
        "lets it in at some sizes: to be safe, make the zero and Nyquist frequencies Hermitian.",
        call.number, named(site).text()));
  }
}

void CallJudge::compare(Call& call, const CallData& data) {
  const Comparison comparison = run_comparison(pool_, call_request(recording_.sites[call.site], data));
  call.verdict = comparison.verdict();
  if (const auto& assessment = comparison.deciding()->sides.front().assessment)
    set_figures(call, *assessment);
  std::ranges::for_each(comparison.notes, std::bind_front(&CallJudge::note, this));
}

void CallJudge::keep(const Call& judged, CallData data) {
  Call call = judged;
  if (options_.observer.judged) {
    CallSite& site = recording_.sites[call.site];
    site = named(std::move(site));
    options_.observer.judged(call, site, nullptr);
  }
  if (options_.keeps_calls) {
    if (!data.input.empty()) call.input = fingerprint_of(data.input);
    if (!data.output.empty()) call.output = fingerprint_of(data.output);
    recording_.calls.push_back(call);
  }
  recording_.wrong_count += call.verdict == Verdict::mismatch ? 1 : 0;
  if (has_room_for(call, data)) recording_.kept[call.number] = data;
  if (decides(call)) {
    recording_.deciding = call;
    deciding_data_ = std::move(data);
  }
}

void CallJudge::blame_overlapped_calls(const ReportedCall& reported) {
  for (const Index other : reported.overlapped) {
    if (overlaps_.size() < most_overlaps) overlaps_.try_emplace(other, reported.number);
  }
}

CallSite CallJudge::named(CallSite site) {
  if (site.raw_stack.empty()) return site;
  Caller caller = symbols_.caller_of(std::exchange(site.raw_stack, {}));
  site.place = std::move(caller.place);
  site.stack = std::move(caller.stack);
  site.source_path = std::move(caller.source_path);
  return site;
}

Recording CallJudge::recording() {
  settle();
  for (std::size_t site = 0; site < recording_.sites.size(); ++site) {
    if (options_.keeps_calls || (recording_.deciding && recording_.deciding->site == site))
      recording_.sites[site] = named(recording_.sites[site]);
  }
  Recording recording = recording_;
  if (const auto& holders = symbols_.holders_of_fft_libraries(); !holders.empty())
    recording.gaps.push_back(fmt::format(
        "An FFT library is linked statically into {}, and its calls cannot be seen: link the shared one.",
        listed(holders)));
  std::ranges::stable_sort(recording.calls, {}, &Call::number);
  if (const auto& deciding = recording.deciding) {
    recording.verdict = std::max(deciding->verdict, Verdict::rounding);
    CallData& data = recording.kept[deciding->number] = deciding_data_;
    // Only the later of two calls can tell that they overlapped.
    if (const auto later = overlaps_.find(deciding->number); later != overlaps_.end())
      data.faults = {shared_work_area(later->second)};
  }
  return recording;
}

bool CallJudge::has_room_for(const Call& call, const CallData& data) {
  if (!options_.keeps_calls) return false;
  if (!passes(call.verdict) && ++suspects_ <= most_suspects) return true;
  const auto bytes = static_cast<double>(data.bytes());
  if (call.number < options_.keep_from || recording_.kept.size() >= most_kept ||
      kept_bytes_ + bytes > options_.budget_bytes)
    return false;
  kept_bytes_ += bytes;
  return true;
}

bool CallJudge::decides(const Call& call) const {
  const std::optional<Call>& other = recording_.deciding;
  if (!other) return true;
  if (passes(call.verdict) && passes(other->verdict))
    return call.error > 0 && !(call.error / call.limit <= other->error / other->limit);
  return call.verdict != other->verdict ? call.verdict > other->verdict : call.number < other->number;
}

void CallJudge::note(const std::string& text) {
  constexpr std::size_t most_notes = 12;
  if (recording_.notes.size() < most_notes && std::ranges::count(recording_.notes, text) == 0)
    recording_.notes.push_back(text);
}

}  // namespace fftscope
