#pragma once

#include "core/diagnosis/hypothesis.hpp"

/// Transforms for the hypotheses that make the expected result again, with a fault put in.
namespace fftscope {

/// In float64, with numpy's scaling. Transform::r2c gives a half spectrum, and a `real_length` takes one.
Array forward_dft(const Array& array, const Axes& axes, Transform transform = Transform::c2c);
Array inverse_dft(const Array& array, const Axes& axes, Index real_length = 0);

/// One stage of a problem in the next higher precision.
Array reference_stage(const Problem& problem, Stage stage);

/// `problem` with this spectrum, in the engine's own layout, in place of its kernel's.
Problem with_transfer(Problem problem, const Array& transfer);

/// The hypothesis that the actual values are `remade`.
Hypothesis remade_as(const Evidence& evidence, std::string detail, const Array& remade);

/// Whether the evidence is a convolution, at a stage that the kernel has reached.
bool depends_on_kernel(const Evidence& evidence);

/// If the expected values are a half spectrum over `axes`, the real lengths that it may have come from.
std::vector<Index> real_lengths(const Evidence& evidence, const Axes& axes);

}  // namespace fftscope
