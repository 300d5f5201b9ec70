#pragma once

#include "core/verdict/assessment.hpp"

/// Ways in which two results can be within their bounds although those could not have caught a bug. Each
/// function returns a sentence or two on what was seen and how to settle it, or nothing.
namespace fftscope {

/// Whether either is a table in text, whose columns are quantities of their own.
bool is_table(const Array& a, const Array& b);

/// One of the `members` was printed with too few digits to show its values, or to show their difference.
std::string coarse_printing_text(const Array& a, const Array& b, const ErrorBounds& bounds,
                                 const Members& members);

/// A column of a table, or a row of a few long ones, differs on its own scale.
std::string weak_column_text(const Array& a, const Array& b, const ErrorBounds& bounds, Peers peers);

}  // namespace fftscope
