#pragma once

#include "core/diagnosis/hypothesis.hpp"

/// The functions that propose hypotheses. Each is defined in the file of its family.
namespace fftscope::causes {

using Proposer = Hypotheses(const Evidence&);

Proposer never_written, written_in_part, kernel_flipped, fitted_scale, conjugated, parts_swapped, parts_split,
    usual_shifts, fitted_shift, mirrored, transposed_axes, other_packing, gpu_order, computed_in_gpu_order,
    usual_pitches, fitted_pitch, input_read_with_padding, cut_or_padded, fitted_phase_ramp, bit_reversal,
    row_offsets, border_only, other_boundary, sizes_swapped, inverse_run_twice, spectrum_after_inverse,
    other_axes_transformed, other_length, other_dct_weights, coarser_values, coarser_input,
    few_wrong_elements, any_permutation;

}  // namespace fftscope::causes
