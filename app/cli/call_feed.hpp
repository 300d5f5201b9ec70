#pragma once

#include "core/record/call_observer.hpp"

namespace fftscope::cli {

/// Writes to `path`, as the run goes on, the lines from which the window fills its table of calls. Each is a
/// JSON array:
///
///     ["start"]
///     ["site", function and size, place, path of the source]
///     ["call", number, verdict, error, limit, site, the partner's site or -1]
///
/// Sites count from 0 after each start. What a lockstep's programs print goes to the standard error. With no
/// path, the observer is empty. Throws InputError.
CallObserver call_feed(const std::string& path);

}  // namespace fftscope::cli
