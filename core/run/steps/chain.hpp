#pragma once

#include <set>
#include <variant>

#include "core/run/problem.hpp"
#include "core/run/steps/form.hpp"

namespace fftscope {

/// A transform, a convolution or a round trip, whose own input is only an outline.
struct Transforming {
  std::shared_ptr<const Problem> problem;
};

/// Element by element, with a constant or else with the input of an earlier part.
struct Combining {
  Combination how = Combination::product;
  /// As an engine's batch, in the data's type.
  Array constant;
  std::size_t earlier_part = 0;
};

/// Pads, crops, or changes between real and complex, as Engine::pad does.
struct Resizing {
  Shape origin;
};

struct Resampling {
  std::shared_ptr<const Stencils> stencils;
  Resample direction = Resample::to_grid;
};

/// A piece of a step that is so simple that theory bounds its rounding. Each is judged on its own input.
struct Part {
  /// The part whose input this one takes as its second operand, if it takes any.
  [[nodiscard]] std::optional<std::size_t> operand_part() const;

  std::variant<Transforming, Combining, Resizing, Resampling> work;
  Form input;
  Form output;
  std::size_t step = 0;
  /// "the quotient of iteration 3". Empty if it is all of its step.
  std::string name;
  /// An earlier part has made the same transforms, so they are executed once and only the output is kept.
  bool is_repeat = false;
  /// The last part that takes this one's input as its operand, or zero.
  std::size_t last_user = 0;
};

/// For each part that is to be seen, its stages. In a chain of steps, the output is always among them.
using WantedStages = std::map<std::size_t, std::set<Stage>>;

inline constexpr std::size_t most_parts = 100'000;

/// An experiment made ready for any engine, as parts that each take the output of the one before.
struct Chain {
  /// Throws InputError if the steps do not fit each other or the data.
  Chain(Experiment asked, Operands loaded);
  /// The chain of an experiment that has one operation and no steps.
  explicit Chain(std::shared_ptr<const Problem> only);

  /// The index of a step's first part. For the step after the last, it is the number of parts.
  [[nodiscard]] std::size_t first_part_of(std::size_t step) const;

  /// With its precision, and its axes unless a trajectory gives them.
  Experiment experiment;
  Operands operands;
  /// Set if the experiment states no steps. It is then the only part, and has its own input.
  std::shared_ptr<const Problem> problem;
  std::vector<ExperimentStep> steps;
  std::vector<Part> parts;
  /// As an engine's batch, in the working precision.
  Array input;
};

}  // namespace fftscope
