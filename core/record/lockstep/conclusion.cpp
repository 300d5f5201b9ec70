#include "core/record/lockstep/conclusion.hpp"

#include <fmt/format.h>

#include "core/record/program.hpp"
#include "core/record/recording_series.hpp"

namespace fftscope {
namespace {

using Where = Lockstep::Where;
using Ending = Walk::Ending;

constexpr std::array<std::string_view, 2> side_names{"A", "B"};
/// The results can show agreement again after so many calls that differ at the end.
constexpr Index longest_last_step = 8;

std::string relative_text(double distance) {
  return distance >= 1e-3 && distance < 10 ? format_number(100 * distance, 2) + "%"
                                           : "a relative " + format_number(distance, 2);
}

bool is_proved(const std::vector<Cause>& causes) {
  return !causes.empty() && causes.front().kind != CauseKind::unknown;
}

class Conclusion {
 public:
  Conclusion(EnginePool& pool, Walk& walk, const std::optional<Comparison>& results,
             const std::stop_token& stop)
      : pool_(pool),
        walk_(walk),
        results_(results),
        stop_(stop),
        recordings_{walk.programs[0].recording(), walk.programs[1].recording()} {}

  Lockstep run() && {
    found_.calls = walk_.calls;
    found_.agreed = walk_.agreed;
    found_.format = walk_.format();
    found_.figures = std::move(walk_.figures);
    if (walk_.nearest)
      show(*walk_.nearest, {.limits = {no_upper_limit, no_upper_limit, LimitSource::measurement}});
    if (!walk_.nearest && results_) show_results();
    note_programs();
    note_unpaired_calls();
    Verdict worst = Verdict::rounding;
    for (const auto part :
         {&Conclusion::judge_departures, &Conclusion::judge_wrong_call, &Conclusion::judge_doubtful_stretch,
          &Conclusion::judge_wide_limit, &Conclusion::judge_results}) {
      Lockstep before = found_;
      const Verdict verdict = (this->*part)();
      // The first of the worst findings is the one that is told.
      if (verdict <= worst && !passes(verdict)) found_ = std::move(before);
      worst = std::max(worst, verdict);
      if (worst == Verdict::mismatch) break;
    }
    if (passes(worst)) found_.account = agreement_text();
    if (worst != Verdict::mismatch) found_.causes.clear();
    if (worst == Verdict::mismatch) found_.left_out.clear();
    found_.verdict = decide(worst, found_.left_out);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool do_results_agree() const { return results_ && passes(results_->verdict()); }

  /// Such results may still fall short of a pass, if they are a few whole numbers or their weak values
  /// differ.
  [[nodiscard]] bool are_results_within_limits() const {
    if (!results_) return false;
    Comparison measured = *results_;
    measured.left_out.clear();
    return passes(measured.verdict());
  }

  /// Whether the inputs parted just before the programs ended, and in a way that the code after the last
  /// transform can make up for. Without results, nothing shows that code.
  [[nodiscard]] bool may_be_made_up_for_at_end(const std::vector<Cause>& causes) const {
    const auto commutes_with_transforms = [](const Cause& cause) {
      return cause.kind == CauseKind::scale || cause.kind == CauseKind::zero_frequency;
    };
    // One program may get two real fields from one complex transform.
    const bool are_calls_merged = !walk_.have_made_same_calls();
    return !results_ && walk_.ending == Ending::both_ended &&
           walk_.departures.streak() <= longest_last_step &&
           (are_calls_merged || std::ranges::all_of(causes, commutes_with_transforms));
  }

  /// After a difference that rounding can explain, the results may differ in any way.
  [[nodiscard]] bool do_results_differ() const {
    const bool has_crossed = walk_.doubtful && walk_.doubtful->is_far_beyond_limit();
    return results_ && results_->verdict() == Verdict::mismatch && results_->obstacle.empty() &&
           !has_crossed && !has_innocent_departure_;
  }

  void show_results() {
    const StageResult* result = results_->deciding();
    for (const int side : {0, 1}) {
      const Run* run = result != nullptr && results_->runs.size() == 2 ? &results_->runs[side] : nullptr;
      found_.arrays.at(side) = run != nullptr && run->stages.contains(result->stage)
                                   ? run->stages.at(result->stage).values
                                   : Array();
    }
    found_.limits = results_->limits();
  }

  std::string place_of(int side, const CallSitePtr& site) {
    return site ? walk_.programs.at(side).judge.named(*site).place : "";
  }

  std::string call_at(int side, Index number, const CallSitePtr& site) {
    const std::string place = place_of(side, site);
    return place.empty() ? fmt::format("call {}", number) : fmt::format("call {} ({})", number, place);
  }

  void show(const Stretch& stretch, const StretchFindings& findings) {
    found_.arrays = stretch.inputs();
    found_.limits = findings.limits;
    found_.causes = findings.causes;
    found_.multipliers = findings.multipliers;
    found_.shown_call = stretch.call->number;
    if (found_.figures.size() <= 1)
      found_.figures = {{stretch.call->number, stretch.pairing.distance, stretch.limit}};
  }

  void point_to(const Stretch& stretch, const StretchFindings& findings) {
    show(stretch, findings);
    const std::array sites{stretch.pairing.partners.front().call->site, stretch.call->site};
    for (const int side : {0, 1})
      found_.callers.at(side) = {place_of(side, stretch.previous_sites.at(side)),
                                 place_of(side, sites.at(side))};
    found_.where = Where::program;
    found_.call = stretch.call->number;
    found_.location =
        fmt::format("in your own code, {} {}",
                    stretch.previous_call > 0
                        ? "between " + call_at(1, stretch.previous_call, stretch.previous_sites[1]) + " and"
                        : "before",
                    call_at(1, found_.call, sites[1]));
    const auto& [from, to] = found_.callers[0];
    const bool has_other_lines = !to.empty() && found_.callers[0] != found_.callers[1];
    found_.account = sentences(
        {has_other_lines
             ? fmt::format("In A, that is {} {}.", from.empty() ? "before" : "between " + from + " and", to)
             : "",
         std::isfinite(stretch.pairing.distance)
             ? fmt::format(
                   "The inputs of that call are {} apart, {} times what rounding leaves in this stretch.",
                   relative_text(stretch.pairing.distance),
                   format_number(stretch.pairing.distance / stretch.limit, 2))
             : "Only one side's input to that call is finite."});
  }

  void add_to_account(const std::string& text) { found_.account = sentences({found_.account, text}); }

  /// Empty unless a side gave another input in each of the two walks, where they first differ.
  [[nodiscard]] std::string unseeded_text() const {
    for (const int side : {0, 1}) {
      const auto [there, before] = walk_.programs.at(side).change_since_first_walk;
      if (there > lockstep_margin * walk_.limit_for(0) && there > lockstep_margin * lockstep_margin * before)
        return fmt::format(
            "{} gives another input there each time that it runs: seed its random numbers, and give both "
            "programs the same.",
            side_names.at(side));
    }
    return {};
  }

  Verdict judge_departures() {
    const Departures& departures = walk_.departures;
    if (departures.count() == 0) return Verdict::rounding;
    const Stretch* first = departures.first();
    if (first == nullptr) {
      found_.account =
          fmt::format("The inputs of {} differ, after a long warm-up. Run the programs without that.",
                      counted(departures.count(), "call"));
      return Verdict::inconclusive;
    }
    const Lockstep before = found_;
    const StretchFindings findings = judge_stretch(pool_, *first, Diagnosing::yes, stop_);
    point_to(*first, findings);
    const std::string unseeded = unseeded_text();
    has_innocent_departure_ = !unseeded.empty() || findings.verdict != Verdict::mismatch;
    if (!unseeded.empty()) return add_to_account(unseeded), Verdict::inconclusive;
    const bool is_rearranged =
        is_proved(findings.causes) && std::ranges::all_of(findings.causes, is_rearrangement);
    const bool has_recovered = departures.have_recovered();
    if (do_results_agree() && (has_recovered || is_rearranged || departures.streak() <= longest_last_step)) {
      const std::string location = found_.location;
      found_ = before;
      found_.notes.push_back(
          fmt::format("The inputs of {} differ, first {}. The results agree, so the programs only arrange "
                      "that step differently.",
                      counted(departures.count(), "call"), location));
      return Verdict::rounding;
    }
    if (findings.verdict != Verdict::mismatch)
      return add_to_account(findings.innocent_explanation), Verdict::inconclusive;

    const bool could_be_intended =
        are_results_within_limits() || may_be_made_up_for_at_end(findings.causes) ||
        (has_recovered ? !do_results_differ() || is_rearranged : is_rearranged && !do_results_differ());
    if (!could_be_intended && has_recovered)
      add_to_account("Some later inputs agree again, but the results do not.");
    if (!could_be_intended) return Verdict::mismatch;
    add_to_account(is_proved(findings.causes) ? findings.causes.front().detail : "");
    add_to_account(
        has_recovered ? "Later inputs agree again by themselves, so the programs may only arrange this step "
                        "differently."
        : are_results_within_limits()
            ? "The inputs never agree again, and yet the results do, so those may not depend on them."
            : "The programs may only arrange their data differently.");
    add_to_account(!results_                     ? "To settle it, name what each writes with --results."
                   : are_results_within_limits() ? sentences(results_->left_out)
                                                 : "But their results do not agree.");
    return Verdict::inconclusive;
  }

  Verdict judge_wrong_call() {
    if (walk_.ending != Ending::wrong_call) return Verdict::rounding;
    const int side = walk_.programs[1].judge.has_wrong_call() ? 1 : 0;
    const auto recording = std::make_shared<const Recording>(recordings_.at(side));
    const Comparison comparison = judge_recording(pool_, recording, stop_);
    const Call& call = *recording->deciding;
    const CallSite& site = recording->sites[call.site];
    const bool is_of_input = !comparison.causes.empty() &&
                             comparison.causes.front().kind == CauseKind::non_finite &&
                             !comparison.faults.empty();
    const Stretch& current = walk_.current;
    if (side == 1 && is_of_input && current.call && current.call->number == call.number &&
        !current.pairing.partners.empty()) {
      point_to(current, {.causes = comparison.causes});
      return Verdict::mismatch;
    }
    const CallData& data = recording->kept.at(call.number);
    const Array exact = comparison.deciding() != nullptr ? comparison.deciding()->reference : Array();
    found_.arrays = {exact.empty() ? data.output : exact, data.output};
    found_.names = {exact.empty() ? std::string(side_names.at(side)) : "Reference",
                    std::string(side_names.at(side))};
    found_.limits = comparison.limits();
    found_.multipliers = {};
    found_.causes = comparison.causes;
    found_.where = Where::transform;
    found_.call = found_.shown_call = side == 1 ? call.number : 0;
    found_.callers = {};
    found_.callers.at(side) = {site.place, site.place};
    found_.location =
        fmt::format("in a transform, at call {} of {}, {}", call.number, side_names.at(side), site.text());
    found_.account = comparison.faults.empty() ? "Its output is not the transform of its own input." : "";
    return Verdict::mismatch;
  }

  Verdict judge_doubtful_stretch() {
    if (!walk_.doubtful) return Verdict::rounding;
    const StretchFindings findings = judge_stretch(pool_, *walk_.doubtful, Diagnosing::yes, stop_);
    point_to(*walk_.doubtful, findings);
    const std::string unseeded = unseeded_text();
    if (findings.verdict == Verdict::mismatch && unseeded.empty()) return Verdict::mismatch;
    add_to_account(
        !unseeded.empty() ? unseeded
        : !findings.innocent_explanation.empty()
            ? findings.innocent_explanation
            : "That is too little to prove a bug: a formula that magnifies the rounding of its "
              "constants or coordinates leaves as much, unless both programs hold those in float64.");
    if (walk_.doubts > 1)
      add_to_account(fmt::format(
          "In all, {} of B's {} are beyond their limits, and none of those is more than {} apart.",
          walk_.doubts, counted(walk_.calls, "call"), relative_text(walk_.largest_doubt)));
    return Verdict::inconclusive;
  }

  Verdict judge_wide_limit() {
    const std::string unseeded = unseeded_text();
    if (walk_.ending != Ending::limit_too_wide && unseeded.empty()) return Verdict::rounding;
    if (walk_.ending == Ending::limit_too_wide) point_to(walk_.current, {});
    const std::string_view twinned = side_names.at(walk_.twinned_side);
    const std::string reason = recordings_.at(walk_.twinned_side).threads > 1
                                   ? fmt::format(
                                         "{} makes its calls from several threads, in an order that changes, "
                                         "so what rounding leaves there cannot be measured: run it with one.",
                                         twinned)
                                   : fmt::format(
                                         "By then rounding alone moves the inputs of {} too far to catch a "
                                         "bug, through state that passes through no transform.",
                                         twinned);
    found_.account = sentences({unseeded.empty() ? reason : unseeded,
                                fmt::format("Until then, {} agreed.", counted(walk_.agreed, "call"))});
    return Verdict::inconclusive;
  }

  Verdict judge_results() {
    if (!results_ || do_results_agree()) return Verdict::rounding;
    const StageResult* result = results_->deciding();
    show_results();
    for (const int side : {0, 1})
      found_.callers.at(side) = {place_of(side, walk_.current.previous_sites.at(side)), ""};
    found_.causes = results_->causes;
    for (Cause& cause : found_.causes) {
      cause.could_be_accepted = false;
      if (cause.kind == CauseKind::unknown || cause.kind == CauseKind::scale)
        cause.advice = "Compare what the two programs do after their last transform, and what they save.";
    }
    found_.multipliers = {};
    found_.where = Where::result;
    found_.call = found_.shown_call = 0;
    found_.location =
        "in the results" + (walk_.calls > 0 ? ", after " + call_at(1, walk_.current.previous_call,
                                                                   walk_.current.previous_sites[1])
                                            : "");
    const auto& assessment = result != nullptr ? result->pair.assessment : std::nullopt;
    const bool are_apart =
        assessment && assessment->exceeds_bounds() && assessment->difference.one_sided == 0;
    const Timeline& dumps = results_->timeline;
    found_.account = sentences(
        {agreement_text(),
         are_apart
             ? fmt::format("The results are {} apart{}.", relative_text(assessment->difference.relative_l2()),
                           dumps.steps.empty() ? "" : " in " + dumps.deciding_step().name)
             : "",
         result != nullptr && results_->all_left_out().empty() ? result->deciding_side().innocent_explanation
                                                               : "",
         results_->obstacle, sentences(results_->all_left_out())});
    return do_results_differ() ? Verdict::mismatch : Verdict::inconclusive;
  }

  [[nodiscard]] std::string agreement_text() const {
    if (walk_.agreed == 0)
      return do_results_agree() ? "The results agree, and every transform is right." : "";
    const bool are_all = walk_.agreed == walk_.calls;
    const Stretch& nearest = *walk_.nearest;
    return sentences(
        {fmt::format("The inputs of {}{} agree{}, and every transform is right.",
                     are_all && walk_.calls > 1 ? "all " : "",
                     are_all ? counted(walk_.agreed, "call")
                             : fmt::format("{} of B's {} calls", walk_.agreed, walk_.calls),
                     do_results_agree() ? ", as do the results" : ""),
         nearest.pairing.distance > 0
             ? fmt::format("The nearest to its limit of {}, at {} it, is call {}.",
                           format_number(nearest.limit, 2),
                           format_share(nearest.pairing.distance / nearest.limit), nearest.call->number)
             : "",
         walk_.ending == Ending::enough_calls ? "Both were ended there, as --calls asked."
         : !results_ && found_.failure.empty()
             ? "What follows the last transform is judged only with --results."
             : ""});
  }

  void note_programs() {
    for (const int side : {0, 1}) {
      const Recording& recording = recordings_.at(side);
      const std::string name(side_names.at(side));
      found_.unjudged += recording.unjudged();
      std::ranges::copy(recording.notes, std::back_inserter(found_.notes));
      for (const std::string& gap : recording.left_out())
        found_.left_out.push_back(fmt::format("In {}: {}", name, gap));
      if (recording.deciding && recording.verdict == Verdict::inconclusive)
        found_.left_out.push_back(fmt::format("Call {} of {} could not be shown to be right: see `record`.",
                                              recording.deciding->number, name));
      if (recording.program_status != 0) {
        found_.program_status = recording.program_status;
        found_.failure = sentences({found_.failure, failure_text(recording.program_status, name)});
        found_.last_words = walk_.programs.at(side).run->last_words();
      } else if (recording.call_count == 0 && walk_.ending == Ending::both_ended) {
        found_.left_out.push_back(fmt::format("In {}: {}", name, why_no_calls(recording)));
      }
    }
    if (!found_.failure.empty()) found_.left_out.emplace_back("A program failed before its end.");
    if (walk_.agreed == 0 && found_.left_out.empty() && walk_.departures.count() == 0 && !walk_.doubtful)
      found_.left_out.emplace_back(
          "No call of B computes what one of A does, so nothing could be handed over.");
  }

  void note_unpaired_calls() {
    for (const int side : {0, 1}) {
      const UnpairedCalls& unpaired = side == 0 ? walk_.unpaired_of_a : walk_.departures.unpaired();
      const std::string text = unpaired.text(side_names.at(side), place_of(side, unpaired.first_site));
      if (text.empty()) continue;
      const bool is_harmless = unpaired.others == 0 || (do_results_agree() && walk_.agreed > 0);
      (is_harmless ? found_.notes : found_.left_out).push_back(text);
    }
    if (walk_.ending == Ending::settled && walk_.departures.count() == 0)
      found_.left_out.emplace_back("Both programs were ended once their calls had ceased to pair up.");
    const std::optional<MovedFactor>& moved = walk_.window.moved_factor();
    if (moved && (moved->is_made_up_for || results_)) found_.notes.push_back(moved->text());
    if (moved && !moved->is_made_up_for && !results_)
      found_.left_out.push_back(moved->text() + " Name what each program writes with --results.");
  }

  EnginePool& pool_;
  Walk& walk_;
  const std::optional<Comparison>& results_;
  const std::stop_token& stop_;
  std::array<Recording, 2> recordings_;
  bool has_innocent_departure_ = false;
  Lockstep found_;
};

}  // namespace

Lockstep conclude(EnginePool& pool, Walk& walk, const std::optional<Comparison>& results,
                  const std::stop_token& stop) {
  return Conclusion(pool, walk, results, stop).run();
}

}  // namespace fftscope
