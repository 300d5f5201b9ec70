#pragma once

namespace fftscope::record {

/// Holds the root of a run's throwaway folder, in which each absolute path has a counterpart.
inline constexpr const char* throwaway_variable = "FFTSCOPE_THROWAWAY";
/// A link in that root to the real working folder, whose time is the start of the run.
inline constexpr const char* start_marker = "/.started";

}  // namespace fftscope::record
