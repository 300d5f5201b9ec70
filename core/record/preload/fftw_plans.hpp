#pragma once

#include "core/record/preload/execution.hpp"

/// FFTW's plans and executions, whichever of its functions made them.
namespace fftscope::record::fftw {

/// As FFTW's guru interface has it.
template <class Integer>
struct Dimension {
  Integer length;
  Integer input_stride;
  Integer output_stride;
};
using Dimensions = std::vector<Dimension<std::int64_t>>;

/// The arrays of a call. The imaginary parts are null unless they are kept apart.
struct Arrays {
  void* input = nullptr;
  void* output = nullptr;
  void* imaginary_input = nullptr;
  void* imaginary_output = nullptr;
};

/// The arguments of a planner, in the form of the guru interface.
struct Problem {
  Number number = Number::f64;
  /// Nothing for real-to-real kinds that differ from axis to axis.
  std::optional<Kind> kind;
  Dimensions axes;
  Dimensions batch;
  Arrays arrays;
  unsigned flags = 0;
  /// Of a complex transform: 1 is backward.
  int sign = -1;
};

/// One side's layout in the advanced interface.
struct Embedding {
  const int* lengths = nullptr;
  int stride = 1;
  int distance = 0;
};

/// Fills in the axes and the batch as the advanced interface means them. The basic one is its default.
Problem embedded(Problem problem, int rank, const int* lengths, int count = 1, Embedding input = {},
                 Embedding output = {});

template <class Integer>
Dimensions dimensions(int rank, const Dimension<Integer>* given) {
  Dimensions all;
  for (int i = 0; i < rank && rank < 1000; ++i)
    all.push_back({given[i].length, given[i].input_stride, given[i].output_stride});
  return all;
}

/// The one kind that FFTW's `kinds` all are, if they are.
std::optional<Kind> common_kind(int rank, const int* kinds);

/// Calls `planner`, and remembers its plan.
void* plan(const Problem& problem, const std::function<void*()>& planner);
void forget_plan(const void* plan);

/// Calls `run`, which executes the plan on `arrays`, or on its own if there are none.
void execute(const void* plan, const std::optional<Arrays>& arrays, const std::function<void()>& run,
             const void* library, const char* function, const void* caller);

/// Returns `block`, and remembers its size until it is freed.
void* note_block(void* block, std::size_t bytes);
void forget_block(const void* block);

}  // namespace fftscope::record::fftw
