#pragma once

#include "core/compare/series/spread_limits.hpp"

/// A spread as a capture. docs/capture-format.md describes the file.
namespace fftscope {

void write_spread(const std::string& path, const MeasuredSpread& spread);
/// Throws InputError.
MeasuredSpread read_spread(const std::string& path);

}  // namespace fftscope
