#include "core/record/lockstep/lockstep.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"
#include "core/record/lockstep/conclusion.hpp"
#include "core/record/lockstep/final_results.hpp"

namespace fftscope {
namespace {

ArrayRequest request_of(const Lockstep& lockstep, const std::array<Array, 2>& arrays,
                        const std::array<std::string, 2>& names) {
  ArrayRequest request{
      .experiment = {.operation = Operation::unknown}, .limits = lockstep.limits, .faults = lockstep.causes};
  request.experiment.set_format(lockstep.format);
  for (const int side : {0, 1}) {
    const Array& values = arrays.at(side);
    request.sides.emplace_back(values.empty() ? Run{names.at(side), names.at(side), Run::Origin::file}
                                              : file_run(names.at(side), values));
  }
  // The verdict has been reached, with more than these two arrays show.
  if (lockstep.verdict != Verdict::mismatch)
    request.obstacle = lockstep.account.empty() ? "Nothing was compared." : lockstep.account;
  if (lockstep.verdict == Verdict::inconclusive) request.left_out = lockstep.left_out;
  return request;
}

Timeline timeline_of(const std::shared_ptr<const Lockstep>& lockstep) {
  Timeline timeline{
      .sides = {"A", "B"}, .noun = "step", .notes = lockstep->notes, .worst = lockstep->verdict};
  const auto add = [&](std::string name, const Lockstep::Figures& figures, Verdict verdict) {
    timeline.steps.push_back({{.name = std::move(name), .quantity = "inputs"},
                              {.difference = figures.distance, .limit = figures.limit},
                              {},
                              verdict});
  };
  for (const Lockstep::Figures& figures : lockstep->figures) {
    const bool is_shown = figures.call == lockstep->shown_call;
    if (is_shown) timeline.deciding = timeline.steps.size();
    add(fmt::format("call {}", figures.call), figures,
        is_shown && !passes(lockstep->verdict) && lockstep->call == figures.call ? lockstep->verdict
        : figures.distance <= figures.limit                                      ? Verdict::rounding
                                                                                 : Verdict::inconclusive);
    if (is_shown && !lockstep->multipliers[0].empty())
      add(std::string(multipliers_step), figures, lockstep->verdict);
  }
  if (std::ranges::count(lockstep->figures, lockstep->shown_call, &Lockstep::Figures::call) == 0) {
    timeline.deciding = timeline.steps.size();
    add(lockstep->where == Lockstep::Where::result ? "results" : "the last call", {}, lockstep->verdict);
  }
  timeline.load = [lockstep, shown = timeline.deciding_step().name](const Step& step) {
    if (step.name != shown && step.name != multipliers_step)
      throw InputError(fmt::format("Lockstep keeps the arrays of one step, which here is {}.", shown));
    return step.name == shown
               ? request_of(*lockstep, lockstep->arrays, lockstep->names)
               : request_of(*lockstep, lockstep->multipliers, {"A's multiplier", "B's multiplier"});
  };
  return timeline;
}

}  // namespace

Lockstep run_lockstep(EnginePool& pool, const std::array<LockstepSide, 2>& sides,
                      const LockstepOptions& options, const std::stop_token& stop) {
  for (std::optional<FirstWalk> first_walk;;) {
    Walk walk(pool, sides, options, first_walk, stop);
    walk.run();
    const auto has_succeeded = [](Walk::Program& program) { return program.recording().program_status == 0; };
    std::optional<Comparison> results;
    if (walk.have_both_ended() && std::ranges::all_of(walk.programs, has_succeeded)) {
      options.status("Comparing the results");
      results = compare_final_results(pool, walk, stop);
    }
    const bool do_results_need_twin = results && !passes(results->verdict()) && walk.agreed > 0;
    if (!walk.twin && (walk.ending == Walk::Ending::needs_twin || do_results_need_twin)) {
      first_walk = walk.summary_for_next_walk();
      continue;
    }
    options.status("Looking for the cause");
    return conclude(pool, walk, results, stop);
  }
}

Comparison comparison_of(EnginePool& pool, const std::shared_ptr<const Lockstep>& lockstep,
                         const std::stop_token& stop) {
  Comparison comparison = compare(pool, request_of(*lockstep, lockstep->arrays, lockstep->names), stop);
  comparison.kind = Comparison::Kind::recordings;
  comparison.left_out = lockstep->left_out;
  comparison.notes.clear();
  comparison.timeline = timeline_of(lockstep);
  comparison.calls = {.count = lockstep->calls, .account = lockstep->account, .lockstep = lockstep};
  return comparison;
}

}  // namespace fftscope
