#pragma once

#include "core/diagnosis/hypothesis.hpp"

/// Some faults happen to memory rather than to indices. Their families reason in row-major order, and these
/// functions let them see arrays that lay in any other. An order lists the axes from the slowest to the
/// fastest.
namespace fftscope {

std::vector<Axes> other_storage_orders(const Evidence& evidence);

/// The evidence with its axes in this order.
Evidence as_stored(const Evidence& evidence, const Axes& order);

/// A hypothesis about as_stored(evidence, order), as one about the evidence itself.
Hypothesis in_own_order(Hypothesis hypothesis, const Evidence& evidence, const Axes& order);

}  // namespace fftscope
