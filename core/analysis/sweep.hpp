#pragma once

#include "core/analysis/run_study.hpp"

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
};

struct Sweep {
  /// Mismatch if any point is, and inconclusive if none could run.
  [[nodiscard]] Verdict verdict() const;
  /// How many failed, and what they share.
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string csv() const;

  std::string label;
  std::size_t planned = 0;
  std::vector<SweepPoint> points;
  /// The known defects of the engine's library, once the sweep is finished.
  std::vector<std::string> notes;
};

/// One transform of noise for each size, kind and precision, against the reference. `progress` is called
/// after each.
Sweep run_sweep(Lab& lab, const SweepRequest& request, const std::stop_token& stop = {},
                const std::function<void(const Sweep&)>& progress = {});

}  // namespace fftscope
