#pragma once

#include <stop_token>

#include "core/run/problem.hpp"
#include "core/run/stopwatch.hpp"

namespace fftscope {

/// Which spectra of the previous run may be used again if their operands have not changed.
enum class Reuse { nothing, kernel, kernel_and_input };

struct PipelineOptions {
  /// How often each plan is executed. More than once makes the run a check, which starts from fresh plans and
  /// reuses nothing.
  int executions = 1;
  /// A convolution that is only shown or timed may take the engine's Shortcuts.
  bool is_judged = true;
  Reuse reuse = Reuse::nothing;
  bool with_permuted = false;
  std::stop_token stop;
  /// Is told of anything that keeps the user waiting for a reason of its own.
  std::function<void(const std::string&)> status = [](const std::string&) {};
};

/// Later steps overwrite earlier stages, so each is offered while it exists.
struct StageObserver {
  /// A stage that is not wanted is never downloaded, unless one of its executions failed.
  std::function<bool(Stage)> wants;
  std::function<void(Stage, StageValues)> receive;
  /// If set, is given a linear convolution's output before it is cropped.
  std::function<void(const Array&)> receive_uncropped;
};

/// Drives one engine through the stages of a problem.
class Pipeline {
 public:
  explicit Pipeline(Engine& engine) : engine_(engine) {}

  Timings run(const Problem& problem, const PipelineOptions& options, const StageObserver& observer);
  /// Makes the problem's plans. Throws Unsupported if the engine cannot run it.
  void prepare(const Problem& problem, const PipelineOptions& options);
  /// One round of a prepared problem, whose input and output stay in the engine's memory.
  BufferPtr run_on(BufferPtr input, const Problem& problem, const PipelineOptions& options,
                   const StageObserver& observer, Stopwatch& stopwatch);

 private:
  class Pass;

  /// A spectrum, and what it was made from.
  struct CachedSpectrum {
    Array operand;
    PlanKey plan;
    /// The origin that the operand was padded with and, for an input, the transformed axes.
    Shape recipe;
    BufferPtr spectrum;
  };

  Engine& engine_;
  CachedSpectrum input_;
  CachedSpectrum kernel_;
};

/// One stage of a problem, computed at once on the calling thread.
Array compute_stage(const Problem& problem, Engine& engine, Stage stage = Stage::output);

}  // namespace fftscope
