#pragma once

#include "core/compare/run_comparison.hpp"

/// The only entry point for a verdict. The command line, the window, C, C++ and Python each build a request,
/// and show the answer.
namespace fftscope {

/// Judges and diagnoses arrays, files, captures, folders of dumps or recordings. Of folders, what `earlier`
/// has measured of the same request is not measured again. Throws InputError, OutOfMemory or Cancelled.
Comparison compare(EnginePool& pool, const Request& request, const std::stop_token& stop = {},
                   const ComparisonObserver& observer = {}, const Timeline& earlier = {});

/// The same for arrays that are loaded already, and for engines that are to run.
Comparison compare(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop = {},
                   const ComparisonObserver& observer = {});

/// Which kind of comparison the request needs. Throws InputError if its parts do not go together.
Comparison::Kind kind_of(const Request& request);

}  // namespace fftscope
