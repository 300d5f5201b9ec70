#pragma once

#include "core/run/experiment.hpp"

/// The options that state an experiment, as the command line, the C interface and Python all name them.
namespace fftscope {

struct ExperimentOption {
  /// Without dashes in front.
  std::string name;
  /// What help shows for its value. Empty for a flag, whose value is `yes` or `no`.
  std::string value_name;
  std::string description;
  /// Throws InputError.
  std::function<void(Experiment&, const std::string& value)> apply;
  /// It can be given several times, and each adds to the others.
  bool is_repeatable = false;
};

const std::vector<ExperimentOption>& experiment_options();
/// Null if there is none of that name.
const ExperimentOption* experiment_option(std::string_view name);

/// Whether a flag's value is `yes`. Throws InputError if it is not `no` either.
bool is_yes(const std::string& value);

/// What a user has stated of an experiment. Every function throws InputError for a wrong value or a
/// contradiction.
class StatedExperiment {
 public:
  void state(const ExperimentOption& option, const std::string& value);
  /// The JSON of an experiment that the options override.
  void start_from(std::string json) { saved_ = std::move(json); }

  [[nodiscard]] bool has(std::string_view option) const;
  /// Whether the operation was stated, directly or by a kernel, steps or a saved experiment.
  [[nodiscard]] bool has_operation() const { return has("op") || has("kernel") || has("step") || saved_; }

  /// What is not stated takes its default.
  [[nodiscard]] Experiment to_run() const;
  /// What is not stated is left to inference. `input` is the source or the name of the input, if it is known.
  [[nodiscard]] Experiment of_results(const std::string& input) const;

 private:
  [[nodiscard]] Experiment stated_over(const Experiment& defaults) const;

  std::optional<std::string> saved_;
  std::vector<std::pair<const ExperimentOption*, std::string>> values_;
};

}  // namespace fftscope
