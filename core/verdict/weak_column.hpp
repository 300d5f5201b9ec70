#pragma once

#include "core/verdict/rounding.hpp"

namespace fftscope {

/// A column of a table, or a row of a few long ones, may be a quantity of its own. This is a sentence on one
/// that differs on its own scale, although the two arrays are within `bounds` as a whole. It is empty if none
/// does.
std::string weak_column_text(const Array& a, const Array& b, const ErrorBounds& bounds);

}  // namespace fftscope
