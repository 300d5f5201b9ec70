#include "core/record/call_judge.hpp"

#include "core/array/error.hpp"
#include "core/compare/run_comparison.hpp"
#include "core/record/misuse.hpp"

namespace fftscope {
namespace {

/// How many calls keep their arrays at most, among those that pass and among those that do not.
constexpr std::size_t most_kept = 4000;
constexpr int most_suspects = 8;

}  // namespace

std::size_t CallJudge::add_site(CallSite site) {
  recording_.sites.push_back(std::move(site));
  return recording_.sites.size() - 1;
}

std::optional<Verdict> CallJudge::take(Index number, std::size_t site, CallData data, bool wrote_nothing) {
  Call call{number, site, Verdict::mismatch};
  if (data.faults.empty()) {
    if (!judge(call, data)) return std::nullopt;
    if (call.verdict == Verdict::mismatch && wrote_nothing) data.faults.push_back(idle_call_cause());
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
  return call.verdict;
}

Recording CallJudge::finish(Index call_count) && {
  recording_.call_count = call_count;
  std::ranges::stable_sort(recording_.calls, {}, &Call::number);
  if (const auto& deciding = recording_.deciding) {
    recording_.verdict = std::max(deciding->verdict, Verdict::rounding);
    recording_.kept[deciding->number] = deciding_data_;
  }
  return std::move(recording_);
}

bool CallJudge::judge(Call& call, const CallData& data) {
  try {
    const Comparison comparison = run_comparison(pool_, call_request(site(call.site), data));
    call.verdict = comparison.verdict();
    if (const auto& assessment = comparison.deciding()->sides.front().assessment) {
      call.error = assessment->difference.relative_l2();
      call.limit = call.error / assessment->excess;
    }
    std::ranges::for_each(comparison.notes, std::bind_front(&CallJudge::note, this));
    return true;
  } catch (const Error& error) {
    count_unjudged("no reference could be computed");
    note(error.what());
    return false;
  }
}

bool CallJudge::has_room_for(const Call& call, const CallData& data) {
  if (!options_.keeps_calls) return false;
  if (!passes(call.verdict) && ++suspects_ <= most_suspects) return true;
  const auto bytes = static_cast<double>(data.input.bytes().size() + data.output.bytes().size());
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

void CallJudge::count_unjudged(std::string_view reason, Index count) {
  if (count > 0) recording_.unjudged_counts[std::string(reason)] += count;
}

void CallJudge::note(const std::string& text) {
  constexpr std::size_t most_notes = 12;
  if (recording_.notes.size() < most_notes && std::ranges::count(recording_.notes, text) == 0)
    recording_.notes.push_back(text);
}

}  // namespace fftscope
