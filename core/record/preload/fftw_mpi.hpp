#pragma once

#include "core/record/preload/fftw_problem.hpp"

namespace fftscope::record::fftw {

/// This rank's share of what a planner of FFTW-MPI was asked for. Its `execution` is that of the plan's first
/// call. No message is sent to another rank, since that one may not be recorded.
Problem distributed_problem_of(InterceptedCall& call, const FunctionName& name);

}  // namespace fftscope::record::fftw
