#include "core/compare/sweep.hpp"

#include <fmt/ranges.h>

#include "core/compare/compare.hpp"
#include "core/compare/request_loading.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/csv_text.hpp"
#include "core/report/wording.hpp"

namespace fftscope {
namespace {

using Points = std::vector<const SweepPoint*>;

Experiment sweep_experiment(const Shape& sizes, Transform transform, Precision precision,
                            Placement placement) {
  const ElementType type{precision, transform == Transform::r2c ? Field::real : Field::complex};
  return {.input = fmt::format("pattern:{}::shape={},dtype={}",
                               transform == Transform::c2r ? "half-spectrum" : "noise", format_shape(sizes),
                               type.name()),
          .operation = transform == Transform::c2r ? Operation::ifft : Operation::fft,
          .axes = all_axes(static_cast<int>(sizes.size())),
          .precision = precision,
          .transform = transform,
          .placement = placement};
}

void add_point(Sweep& sweep, SweepPoint point, const Comparison& comparison, std::size_t side) {
  const Run& run = comparison.runs[side];
  sweep.label = run.label;
  if (!run.error.empty() && !run.refused) {
    sweep.error =
        sweep.points.empty() ? run.error : fmt::format("At {}: {}", format_shape(point.sizes), run.error);
    return;
  }
  point.remark = run.error;
  if (!run.refused) {
    sweep.provenance = run.provenance;
    point.verdict = verdict_of(comparison, side);
    point.twins = twins_of(comparison, side);
    point.remark = fmt::format("{}", fmt::join(causes_of(comparison, side), "+"));
    const StageResult& output = comparison.stages.back();
    if (const auto& assessment = output.sides[side].assessment) {
      point.error = assessment->difference.relative_l2();
      point.limit = output.reference_bounds.each.front().l2 / assessment->difference.a.l2;
    }
  }
  sweep.points.push_back(std::move(point));
}

/// Adds a point to each sweep that has not stopped, and returns the plans that were executed for it.
std::vector<PlanKey> measure(EnginePool& pool, const SweepPoint& point, int executions,
                             std::vector<Sweep>& sweeps, const std::stop_token& stop) {
  std::vector<Sweep*> going;
  std::vector<std::string> engines;
  for (Sweep& sweep : sweeps) {
    if (sweep.error.empty()) engines.push_back(going.emplace_back(&sweep)->engine);
  }
  if (going.empty()) return {};
  ArrayRequest request = run_request(point.experiment, engines);
  request.executions = executions;
  const Comparison comparison = compare(pool, request, stop);
  for (std::size_t side = 0; side < going.size(); ++side) add_point(*going[side], point, comparison, side);
  const auto ran = [](const Run& run) { return run.error.empty() && run.engine != reference_engine; };
  return std::ranges::any_of(comparison.runs, ran) ? comparison.problem->plans() : std::vector<PlanKey>();
}

/// The last of the primes at which libraries change their algorithm that lies below `prime`, or 0.
Index algorithm_change_below(Index prime) {
  for (const Index change : {127, 13, 7}) {
    if (change < prime) return change;
  }
  return 0;
}

/// What all failing points have that sets them apart. Each trait narrows the passing points that they are set
/// against.
std::vector<std::string> shared_traits(const Points& failing, Points passing) {
  std::vector<std::string> traits;
  const auto prime_of = [](const SweepPoint* point) { return largest_prime_factor(point->sizes); };
  const auto above_prime = [](Index prime) { return fmt::format("have a prime factor above {}", prime); };
  const Index change = algorithm_change_below(prime_of(std::ranges::min(failing, {}, prime_of)));
  const auto try_threshold = [&](const auto& measure, const auto& describe) {
    if (passing.empty()) return;
    const Index least = measure(std::ranges::min(failing, {}, measure));
    const Index most = measure(std::ranges::max(passing, {}, measure));
    if (most >= least) return;
    traits.push_back(describe(most, least));
    passing.clear();
  };
  const auto try_thresholds = [&] {
    try_threshold(prime_of, [&](Index most, Index /*least*/) { return above_prime(std::max(most, change)); });
    try_threshold([](const SweepPoint* point) { return element_count(point->sizes); },
                  [](Index /*most*/, Index least) { return fmt::format("have at least {} points", least); });
  };
  const auto try_label = [&](const auto& label) {
    const std::string first = label(*failing.front());
    const auto differs = [&](const SweepPoint* point) { return label(*point) != first; };
    if (std::ranges::none_of(failing, differs) && std::erase_if(passing, differs) > 0)
      traits.push_back(first);
    try_thresholds();
  };
  try_thresholds();
  try_label([](const SweepPoint& point) { return "are " + name_of(*point.experiment.precision); });
  try_label([](const SweepPoint& point) { return "are " + name_of(*point.experiment.transform); });
  try_label([](const SweepPoint& point) {
    return point.experiment.operation == Operation::fft ? "are forward" : "are inverse";
  });
  try_label([](const SweepPoint& point) { return fmt::format("are {}-D", point.sizes.size()); });
  try_label([](const SweepPoint& point) {
    return point.sizes.back() % 2 == 0 ? "have an even last axis" : "have an odd last axis";
  });

  // A fault in one algorithm need not spoil every size that uses it, so some of those may pass.
  if (std::ranges::any_of(passing, [&](const SweepPoint* point) { return prime_of(point) <= change; }))
    traits.insert(traits.begin(), above_prime(change));
  return traits;
}

}  // namespace

std::vector<std::string> Sweep::left_out() const {
  std::vector<std::string> gaps;
  if (const Index refused =
          std::ranges::count_if(points, [](const SweepPoint& point) { return !point.verdict; });
      refused > 0)
    gaps.push_back(fmt::format("The engine refused {}.", counted(refused, "transform")));
  if (points.size() < std::max<std::size_t>(1, planned)) gaps.emplace_back("The sweep did not finish.");
  if (!stand_in_reason.empty()) gaps.push_back("No GPU was checked. " + stand_in_reason);
  return gaps;
}

Verdict Sweep::verdict() const {
  Verdict worst = Verdict::rounding;
  for (const SweepPoint& point : points) worst = std::max(worst, point.verdict.value_or(worst));
  return decide(worst, left_out());
}

std::string Sweep::summary() const {
  const std::string cut_short =
      points.size() < planned ? fmt::format("The sweep ended after {} of {}.", points.size(), planned) : "";
  return sentences(
      {headline(verdict()), label, outcome(), cut_short, stand_in_reason.empty() ? "" : left_out().back()});
}

std::string Sweep::outcome() const {
  Points failing;
  Points passing;
  double nearest = 0;
  for (const SweepPoint& point : points) {
    if (point.verdict) (passes(*point.verdict) ? passing : failing).push_back(&point);
    if (point.limit > 0) nearest = std::max(nearest, point.error / point.limit);
  }
  const std::size_t ran = failing.size() + passing.size();
  const std::string refused =
      ran < points.size() ? fmt::format(" It refused {} more.", points.size() - ran) : "";
  if (ran == 0)
    return fmt::format("ran none of these sizes.{}", points.empty() ? "" : " " + points.front().remark);
  if (failing.empty()) {
    return fmt::format("passed all {}; the largest error is {} of its limit.{}",
                       counted(std::ssize(passing), "transform"), format_number(nearest, 2), refused);
  }
  const auto traits = shared_traits(failing, passing);
  const std::string shared = traits.empty() ? "" : fmt::format(": all {}", listed(traits));
  return fmt::format("failed {} of {}{}.{}", failing.size(), counted(static_cast<Index>(ran), "transform"),
                     shared, refused);
}

std::string Sweep::csv() const {
  std::string text = "size,points,largest_prime,transform,precision,verdict,relative_l2,limit,causes\n";
  for (const SweepPoint& point : points) {
    text += fmt::format("{},{},{},{},{},", format_shape(point.sizes), element_count(point.sizes),
                        largest_prime_factor(point.sizes), name_of(*point.experiment.transform),
                        name_of(*point.experiment.precision));
    text += point.verdict ? fmt::format("{},{:.4g},{:.4g},{}\n", name_of(*point.verdict), point.error,
                                        point.limit, point.remark)
                          : "refused,,,\n";
  }
  return text;
}

std::string sweeps_csv(const std::vector<Sweep>& sweeps) {
  std::string text = "engine," + Sweep().csv();
  for (const Sweep& sweep : sweeps) {
    const std::vector<std::string> rows = split(trimmed(sweep.csv()), '\n');
    for (const std::string& row : std::span(rows).subspan(1))
      text += fmt::format("{},{}\n", csv_text(sweep.engine), row);
  }
  return text;
}

std::vector<Sweep> run_sweeps(EnginePool& pool, const SweepRequest& request,
                              const std::vector<std::string>& engines, const std::stop_token& stop,
                              const std::function<void(const std::vector<Sweep>&)>& progress) {
  const std::size_t planned = request.sizes.size() * request.transforms.size() * request.precisions.size();
  std::vector<Sweep> sweeps(engines.size());
  std::ranges::transform(engines, sweeps.begin(), [&](const std::string& engine) {
    return Sweep{.label = engine, .planned = planned, .engine = engine};
  });
  std::vector<PlanKey> plans;
  for (const Shape& sizes : request.sizes) {
    for (const Precision precision : request.precisions) {
      for (const Transform transform : request.transforms) {
        const SweepPoint point{sizes, sweep_experiment(sizes, transform, precision, request.placement)};
        std::ranges::copy(measure(pool, point, request.executions, sweeps, stop), std::back_inserter(plans));
        for (Sweep& sweep : sweeps) {
          if (sweep.points.size() == planned) sweep.notes = defect_warnings(sweep.provenance, plans);
        }
        if (progress) progress(sweeps);
      }
    }
  }
  return sweeps;
}

Sweep run_sweep(EnginePool& pool, const SweepRequest& request, const std::stop_token& stop,
                const std::function<void(const Sweep&)>& progress) {
  const auto check = [&](const std::vector<Sweep>& sweeps) {
    if (!sweeps.front().error.empty()) throw EngineError(sweeps.front().error);
    if (progress) progress(sweeps.front());
  };
  return run_sweeps(pool, request, {request.engine}, stop, check).front();
}

}  // namespace fftscope
