#include "core/record/lockstep/walk.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_starts = 6;
/// A warm-up on the real data is recognised within so many calls and bytes.
constexpr Index repeatable_calls = 32;
constexpr std::size_t most_repeatable_bytes = std::size_t{64} << 20U;
/// An input that depends on no transform has no twin's measure. Its formula may magnify the rounding of its
/// constants, as a large phase does.
constexpr double roundoffs_of_a_formula = 0x1p13;

}  // namespace

Recording Walk::Program::recording() {
  Recording so_far = judge.recording();
  run->describe_in(so_far);
  return so_far;
}

Walk::Walk(EnginePool& pool, const std::array<LockstepSide, 2>& sides, const LockstepOptions& options,
           const std::optional<FirstWalk>& first_walk, std::stop_token stop)
    : programs{Program(pool, sides[0].start(false), options.threads),
               Program(pool, sides[1].start(true), options.threads)},
      window([this] { return next_call_of_a(); }),
      pool_(pool),
      options_(options),
      first_walk_(first_walk),
      can_twin_a_(sides[0].can_follow),
      stop_(std::move(stop)) {
  if (options.observer.started) options.observer.started();
  for (int side = 0; side < 2 && options.observer.printed; ++side)
    programs.at(side).run->watch_output(std::bind_front(options.observer.printed, side));
  if (!first_walk) return;
  twinned_side = first_walk->twinned_side;
  twin.emplace(sides.at(twinned_side).start(true));
}

double Walk::limit_for(double deviation) const {
  return std::max(roundoffs_of_a_stretch * format().unit_roundoff(), lockstep_margin * deviation);
}

std::shared_ptr<CallValues> Walk::values_of(int side, const ReportedCall& reported) {
  if (reported.data.output.empty() || reported.data.input.empty()) return nullptr;
  Program& program = programs.at(side);
  auto call =
      std::make_shared<CallValues>(reported.number, reported.site, reported.data.input, reported.data.output);
  program.seen_inputs.mark(*call);
  program.transforms += call->signature().batch;
  if (call->mean_size > 0) program.format = coarser(program.format, format_of(call->signature().number));
  for (std::size_t i = 0; first_walk_ && i < program.change_since_first_walk.size(); ++i) {
    if (const FirstWalk::Input& earlier = first_walk_->inputs.at(side).at(i); earlier.call == call->number)
      program.change_since_first_walk.at(i) =
          relative_distance(earlier.fingerprint, fingerprint_of(reported.data.input));
  }
  if (twin && twinned_side == side) {
    twin->catch_up(*call);
    call->twin_deviation = twin->deviation();
    call->twin_deviation_here = twin->deviation_at(call->site);
  }
  return call;
}

bool Walk::has_wrong_call() const {
  return programs[0].judge.has_wrong_call() || programs[1].judge.has_wrong_call();
}

CallValuesPtr Walk::next_call_of_a() {
  while (std::optional<ReportedCall> reported = programs[0].run->next()) {
    CallValuesPtr call = values_of(0, *reported);
    if (call && twin && twinned_side == 0)
      twin->hand_over(departures.streak() > 0 || have_parted() ? Array() : reported->data.output);
    programs[0].judge.take(std::move(*reported));
    if (call) return call;
  }
  return nullptr;
}

void Walk::measure(const CallValuesPtr& call) {
  const auto twinned_call = [&](const Partners& partners) -> const CallValues& {
    return twinned_side == 1 || partners.empty() ? *call : *partners.back().call;
  };
  current.call = call;
  current.pairing = window.partners_of(*call, [&](const Partners& partners) {
    const double limit = limit_for(twinned_call(partners).twin_deviation);
    return limit <= widest_lockstep_limit ? limit : limit_for(0);
  });
  const CallValues& twinned = twinned_call(current.pairing.partners);
  current.format = format();
  current.limit = limit_for(twinned.twin_deviation);
  // A stretch that rounding hardly moves proves a bug sooner than the program's most sensitive one does.
  const double of_this_stretch =
      std::max({current.limit, lockstep_margin * limit_for(twinned.twin_deviation_here),
                roundoffs_of_a_formula * format().unit_roundoff()});
  current.fail_above = twinned.twin_deviation > 0 ? std::min(lockstep_margin * current.limit, of_this_stretch)
                                                  : of_this_stretch;
  current.obstacle = !obstacle.empty() || crossings_.empty()
                         ? obstacle
                         : fmt::format(
                               "That may only follow from call {}, whose inputs differ in a way that "
                               "rounding can explain.",
                               std::ranges::min_element(crossings_, {}, [](const auto& crossing) {
                                 return crossing.second;
                               })->second);
  if (current.limit <= widest_lockstep_limit) return;
  // The twin's limit is needed only by a stretch that does not pass without one.
  if (current.pairing.distance <= limit_for(0)) current.limit = limit_for(0);
  if (current.pairing.distance > limit_for(0) && !current.pairing.partners.empty())
    ending = Ending::limit_too_wide;
}

bool Walk::departs() {
  if (current.pairing.partners.empty()) return true;
  if (!current.is_far_beyond_limit()) return false;
  // A value that crossed a threshold proves nothing, and handing over keeps the programs in step.
  if (departures.streak() > 0 || !obstacle.empty() || current.pairing.distance > 0.5) return true;
  if (crossings_.empty() && judge_stretch(pool_, current, Diagnosing::no, stop_).verdict == Verdict::mismatch)
    return true;
  crossings_.try_emplace(current.call->site, current.call->number);
  return false;
}

Array Walk::agree() {
  const CallValues& call = *current.call;
  const Pairing& pairing = current.pairing;
  departures.add_agreement(call, window.take(call, pairing.partners));
  const auto share_of = [](const Stretch& stretch) { return stretch.pairing.distance / stretch.limit; };
  if (share_of(current) <= 1) {
    ++agreed;
    crossings_.erase(call.site);
    if (!nearest || share_of(current) > share_of(*nearest)) nearest = current;
    if (nearest) nearest->starts.clear();
  } else {
    ++doubts;
    largest_doubt = std::max(largest_doubt, pairing.distance);
    if (!doubtful || (current.is_far_beyond_limit() && !doubtful->is_far_beyond_limit())) doubtful = current;
  }
  Array output = handed_output(call, pairing.partners);
  if (calls <= repeatable_calls && output.bytes().size() * calls <= most_repeatable_bytes)
    first_outputs_.try_emplace(checksum(call.arrays[record::input_side]), output);
  return output;
}

Array Walk::follow(const std::shared_ptr<CallValues>& call) {
  measure(call);
  const Pairing& pairing = current.pairing;
  if (options_.lists_calls)
    figures.push_back({call->number, pairing.partners.empty() ? NAN : pairing.distance, current.limit});
  if (options_.observer.judged) tell_observer();
  const bool passes = pairing.distance <= current.limit && ending != Ending::limit_too_wide;
  if (const auto earlier = passes || !call->is_zero_or_repeated
                               ? first_outputs_.end()
                               : first_outputs_.find(checksum(call->arrays[record::input_side]));
      earlier != first_outputs_.end() &&
      earlier->second.shape() == call->arrays[record::output_side].shape()) {
    ending = Ending::both_ended;
    departures.add({call});
    return earlier->second;
  }
  if (!passes && !twin && !pairing.partners.empty()) ending = Ending::needs_twin;
  if (ending != Ending::both_ended) return {};
  if (passes || !departs()) return agree();
  window.claim(*call, pairing.partners);
  departures.add(current);
  if (departures.are_settled()) ending = Ending::settled;
  return {};
}

void Walk::tell_observer() {
  const auto named = [this](int side, const CallSitePtr& site) -> const CallSite& {
    if (!named_sites_.contains(site)) named_sites_[site] = programs.at(side).judge.named(*site);
    return named_sites_.at(site);
  };
  const Partners& partners = current.pairing.partners;
  const double distance = partners.empty() ? NAN : current.pairing.distance;
  // Only the conclusion can call a stretch a mismatch.
  options_.observer.judged({.number = current.call->number,
                            .verdict = distance <= current.limit ? Verdict::rounding : Verdict::inconclusive,
                            .error = distance,
                            .limit = current.limit},
                           named(1, current.call->site),
                           partners.empty() ? nullptr : &named(0, partners.front().call->site));
}

void Walk::show_progress() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(200);
  options_.status(fmt::format("Call {}{}", calls + 1, twin ? ", with a twin to measure the limits" : ""));
}

bool Walk::have_both_ended() const {
  return ending == Ending::both_ended || (have_parted() && options_.most_calls == 0);
}

bool Walk::have_made_same_calls() const {
  return unpaired_of_a.others + departures.unpaired().others == 0 &&
         (!have_parted() || programs[0].transforms == programs[1].transforms);
}

/// Lets programs that have parted run to their ends, since their transforms and results can still be judged.
void Walk::run_apart() {
  while (std::optional<ReportedCall> reported = programs[1].run->next()) {
    show_progress();
    ++calls;
    if (values_of(1, *reported) && twinned_side == 1) twin->hand_over({});
    programs[1].judge.take(std::move(*reported));
  }
  while (next_call_of_a()) throw_if_stopped(stop_);
}

void Walk::run() {
  while (ending == Ending::both_ended) {
    throw_if_stopped(stop_);
    show_progress();
    std::optional<ReportedCall> reported = programs[1].run->next();
    if (!reported) break;
    ++calls;
    const std::shared_ptr<CallValues> call = values_of(1, *reported);
    const Array handed = call ? follow(call) : Array();
    if (!reported->waiting && obstacle.empty())
      obstacle =
          fmt::format("Call {} of B could not be handed A's output, so rounding may have piled up since.",
                      reported->number);
    const Array output = handed.empty() ? reported->data.output : handed;
    reported->waiting.replace_output(handed);
    if (call && twin && twinned_side == 1) twin->hand_over(handed);
    // B is on its way again meanwhile.
    programs[1].judge.take(std::move(*reported));
    if (has_wrong_call()) ending = Ending::wrong_call;
    if (ending == Ending::both_ended && calls == options_.most_calls) ending = Ending::enough_calls;
    if (!call || ending != Ending::both_ended) continue;
    previous_ = {current.pairing.partners.empty() ? previous_[0] : current.pairing.partners.back().call,
                 call};
    current.previous_sites = {previous_[0] ? previous_[0]->site : nullptr, call->site};
    current.previous_call = call->number;
    current.starts.insert(current.starts.begin(), output);
    current.starts.resize(std::min(current.starts.size(), most_starts));
  }
  unpaired_of_a = window.finish(ending == Ending::both_ended);
  if (have_parted() && have_both_ended()) run_apart();
  for (Program& program : programs) program.judge.settle();
  if (has_wrong_call()) ending = Ending::wrong_call;
}

FirstWalk Walk::summary_for_next_walk() const {
  FirstWalk next{can_twin_a_ && programs[0].format.bits < programs[1].format.bits ? 0 : 1};
  if (ending != Ending::needs_twin) return next;
  const std::array differing{current.pairing.partners.front().call, current.call};
  for (const int side : {0, 1}) {
    const auto input_of = [](const CallValuesPtr& call) {
      return call ? FirstWalk::Input{call->number, fingerprint_of(call->arrays[record::input_side])}
                  : FirstWalk::Input();
    };
    next.inputs.at(side) = {input_of(differing.at(side)), input_of(previous_.at(side))};
  }
  return next;
}

}  // namespace fftscope
