#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// The most that one result moved when its program's transforms were disturbed.
struct StepSpread {
  Shape shape;
  /// In the limits of one transform.
  double excess = 0;
  double relative_l2 = 0;
  /// Some transforms were not disturbed, so it can pass a difference but not condemn one.
  bool is_lower_bound = false;

  bool operator==(const StepSpread&) const = default;
};

/// The named steps of a computation that several sides made, in order. A step's arrays are loaded only when
/// they are asked for.
struct Series {
  struct Step {
    std::string name;
    /// Steps that hold the same variable at different times share this, as in "it#-guess.npy".
    std::string quantity;
    /// The places in `sides` of those that lack it.
    std::vector<std::size_t> absent;
    /// Changes whenever the step's values do.
    std::uint64_t version = 0;
    /// Of its largest array.
    Index bytes = 0;
    std::optional<StepSpread> spread;

    bool operator==(const Step&) const = default;
  };

  /// What sentences call each side, and after them any reference.
  std::vector<std::string> sides;
  /// What sentences call a step: "dump", "round" or "call".
  std::string noun;
  std::vector<Step> steps;
  /// The question about one step, with the sides that have it. Threads may call it at the same time. Throws
  /// InputError.
  std::function<Request(const Step&)> load;
  /// If it is set, steps are measured on this smaller stand-in, and loaded only where that leaves a question.
  std::function<Request(const Step&)> estimate;
  std::vector<std::string> notes;
};

/// The rounds of an experiment with iterations. Loading one gives the experiment that ends there.
Series series_of_rounds(const Request& request);

}  // namespace fftscope
