#include "core/analysis/sweep.hpp"

#include <fmt/format.h>

#include "core/analysis/requests.hpp"
#include "core/engine/cufft_builds.hpp"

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

/// Fills in `point`, and returns the study behind it.
Study measure(Lab& lab, const SweepRequest& sweep, SweepPoint& point, const std::stop_token& stop) {
  Request request = run_request(point.experiment, {sweep.engine});
  request.executions = sweep.executions;
  Study study = run_study(lab, request, stop);
  if (const Run& run = study.runs.front(); !run.error.empty()) {
    if (!run.refused) throw EngineError(fmt::format("At {}: {}", format_shape(point.sizes), run.error));
    point.remark = run.error;
    return study;
  }
  diagnose_study(lab, study, stop);
  point.verdict = study.verdict;
  const StageResult& output = study.stages.back();
  if (const auto& assessment = output.sides.front().assessment) {
    point.error = assessment->difference.relative_l2();
    point.limit = output.reference_limits.each.front().l2 / assessment->difference.a.l2;
  }
  for (const Cause& cause : study.causes) point.remark += (point.remark.empty() ? "" : "+") + cause.name;
  return study;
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

Verdict Sweep::verdict() const {
  std::optional<Verdict> worst;
  for (const SweepPoint& point : points) worst = std::max(worst, point.verdict);
  return worst.value_or(Verdict::inconclusive);
}

std::string Sweep::summary() const {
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
    return fmt::format("Inconclusive. {} ran none of these sizes.{}", label,
                       points.empty() ? "" : " " + points.front().remark);
  if (failing.empty()) {
    return fmt::format("Rounding only. {} passed all {}; the largest error is {} of its limit.{}", label,
                       counted(std::ssize(passing), "transform"), format_number(nearest, 2), refused);
  }
  const auto traits = shared_traits(failing, passing);
  const std::string shared = traits.empty() ? "" : fmt::format(": all {}", listed(traits));
  return fmt::format("Mismatch. {} failed {} of {}{}.{}", label, failing.size(),
                     counted(static_cast<Index>(ran), "transform"), shared, refused);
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

Sweep run_sweep(Lab& lab, const SweepRequest& request, const std::stop_token& stop,
                const std::function<void(const Sweep&)>& progress) {
  Sweep sweep{engine_label(lab, request.engine, stop),
              request.sizes.size() * request.transforms.size() * request.precisions.size()};
  Provenance provenance;
  std::vector<PlanKey> plans;
  for (const Shape& sizes : request.sizes) {
    for (const Precision precision : request.precisions) {
      for (const Transform transform : request.transforms) {
        SweepPoint point{sizes, sweep_experiment(sizes, transform, precision, request.placement)};
        if (const Study study = measure(lab, request, point, stop); point.verdict) {
          provenance = study.runs.front().provenance;
          std::ranges::copy(study.problem->plans(), std::back_inserter(plans));
        }
        sweep.points.push_back(std::move(point));
        if (sweep.points.size() == sweep.planned) sweep.notes = defect_warnings(provenance, plans);
        if (progress) progress(sweep);
      }
    }
  }
  return sweep;
}

}  // namespace fftscope
