#pragma once

#include "core/compare/series/spread_limits.hpp"
#include "core/record/program.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope {

/// Runs a program once as it is. In throwaway copies of the working folder it then runs it once more, and
/// `runs` times with every transform's output disturbed by as much as another correct library would. `result`
/// is the file or the folder of dumps that each run writes. Throws Cancelled, or InputError if a run fails,
/// makes no transform that can be disturbed, or leaves the result as it was.
MeasuredSpread measure_spread(EnginePool& pool, const Launch& launch, const std::string& result, int runs,
                              const std::function<void(const std::string&)>& status,
                              const std::stop_token& stop);

/// Takes in one result of a later run, beside that of the first undisturbed run.
void widen_spread(EnginePool& pool, MeasuredSpread& spread, const std::string& name, const Array& first,
                  const Array& later, bool was_disturbed);

}  // namespace fftscope
