#pragma once

#include "core/compare/run_comparison.hpp"

namespace fftscope {

/// Sizes as users list them: `1000,48x64,100..200:10,32..4096:*2,8x8..64x64:*2`. Throws InputError.
std::vector<Shape> parse_sizes(std::string_view text);
/// Smooth, prime and large-prime-factor sizes in one to three dimensions, for about a minute on two cores.
std::vector<Shape> default_sweep_sizes();

struct SweepRequest {
  std::string engine;
  std::vector<Shape> sizes = default_sweep_sizes();
  std::vector<Transform> transforms{Transform::r2c, Transform::c2r, Transform::c2c};
  std::vector<Precision> precisions{Precision::f32, Precision::f64};
  Placement placement = Placement::out_of_place;
  int executions = 2;
};

struct SweepPoint {
  Shape sizes;
  /// What was run, so that it can be looked at.
  Experiment experiment;
  /// Nothing if the engine refuses this size.
  std::optional<Verdict> verdict;
  /// Relative L2 figures.
  double error = 0;
  double limit = 0;
  /// The names of the causes, or why the size was refused.
  std::string remark;
  /// Where several engines are swept: for each stage, the first that gave the same bits.
  std::vector<std::size_t> twins;
};

struct Sweep {
  [[nodiscard]] Verdict verdict() const;
  /// The sizes that the engine refused or did not reach, and the engine that it stands in for.
  [[nodiscard]] std::vector<std::string> left_out() const;
  /// How many failed, and what they share.
  [[nodiscard]] std::string summary() const;
  /// The same without the verdict and the label: "passed all 12 transforms."
  [[nodiscard]] std::string outcome() const;
  [[nodiscard]] std::string csv() const;

  std::string label;
  std::size_t planned = 0;
  std::vector<SweepPoint> points;
  /// The known defects of the engine's library, once the sweep is finished.
  std::vector<std::string> notes;
  std::string engine;
  Provenance provenance;
  /// Why it stopped early, if it did.
  std::string error;
  /// Why it ran in place of the GPU that was to be checked, if it did.
  std::string stand_in_reason;
};

/// One transform of noise for each size, kind and precision, against the reference. `progress` is called
/// after each.
Sweep run_sweep(EnginePool& pool, const SweepRequest& request, const std::stop_token& stop = {},
                const std::function<void(const Sweep&)>& progress = {});

/// The same on several engines at once, in place of the request's own. One that fails gets an `error`, and
/// the others go on.
std::vector<Sweep> run_sweeps(EnginePool& pool, const SweepRequest& request,
                              const std::vector<std::string>& engines, const std::stop_token& stop = {},
                              const std::function<void(const std::vector<Sweep>&)>& progress = {});

/// Their tables as one, with a column for the engine.
std::string sweeps_csv(const std::vector<Sweep>& sweeps);

}  // namespace fftscope
