#include "core/array/table_entry.hpp"
#include "core/diagnosis/hypothesis.hpp"

namespace fftscope {
namespace causes {

using Proposer = Hypotheses(const Evidence&);

namespace {

Family family(const CauseKind& kind, Family::Method method, Proposer* propose) {
  return {kind, method, propose};
}

Family in_memory(Family family) {
  family.depends_on_storage = true;
  return family;
}

}  // namespace

#define PROPOSER(name) FFTSCOPE_DEFINED_ELSEWHERE(Proposer, name)
static auto all_families() {
  using enum Family::Method;
  return std::array{family(CauseKind::not_written, local, PROPOSER(never_written)),
                    family(CauseKind::not_written, local, PROPOSER(constant_transformed)),
                    family(CauseKind::correlation, fitted, PROPOSER(kernel_flipped)),
                    family(CauseKind::scale, fitted, PROPOSER(fitted_scale)),
                    family(CauseKind::conjugate, enumerated, PROPOSER(conjugated)),
                    family(CauseKind::real_imag_swapped, enumerated, PROPOSER(parts_swapped)),
                    family(CauseKind::shift, enumerated, PROPOSER(usual_shifts)),
                    family(CauseKind::reversed, enumerated, PROPOSER(mirrored)),
                    family(CauseKind::transposed, enumerated, PROPOSER(transposed_axes)),
                    family(CauseKind::shift, fitted, PROPOSER(fitted_shift)),
                    in_memory(family(CauseKind::planar, enumerated, PROPOSER(parts_split))),
                    family(CauseKind::packed_real, enumerated, PROPOSER(other_packing)),
                    in_memory(family(CauseKind::multi_gpu_order, enumerated, PROPOSER(gpu_order))),
                    in_memory(family(CauseKind::row_pitch, enumerated, PROPOSER(usual_pitches))),
                    in_memory(family(CauseKind::row_pitch, fitted, PROPOSER(fitted_pitch))),
                    family(CauseKind::phase_ramp, fitted, PROPOSER(fitted_phase_ramp)),
                    family(CauseKind::permutation, enumerated, PROPOSER(bit_reversal)),
                    family(CauseKind::zero_frequency, local, PROPOSER(zero_bin_only)),
                    family(CauseKind::zero_frequency, fitted, PROPOSER(constant_offset)),
                    family(CauseKind::nyquist, local, PROPOSER(nyquist_bins_only)),
                    family(CauseKind::nyquist, fitted, PROPOSER(alternating_term)),
                    family(CauseKind::mask, local, PROPOSER(masked_spectrum)),
                    family(CauseKind::partly_written, local, PROPOSER(written_in_part)),
                    family(CauseKind::wrap_around, fitted, PROPOSER(other_boundary)),
                    family(CauseKind::wrap_around, local, PROPOSER(border_only)),
                    family(CauseKind::non_hermitian, fitted, PROPOSER(row_offsets)),
                    family(CauseKind::isolated, local, PROPOSER(few_wrong_elements)),
                    family(CauseKind::reduced_precision, fitted, PROPOSER(coarser_values)),
                    in_memory(family(CauseKind::input_overwritten, costly, PROPOSER(inverse_run_twice))),
                    family(CauseKind::input_overwritten, costly, PROPOSER(spectrum_after_inverse)),
                    in_memory(family(CauseKind::swapped_sizes, costly, PROPOSER(sizes_swapped))),
                    in_memory(family(CauseKind::row_pitch, costly, PROPOSER(input_read_with_padding))),
                    in_memory(family(CauseKind::multi_gpu_order, costly, PROPOSER(computed_in_gpu_order))),
                    family(CauseKind::dct_scaling, costly, PROPOSER(other_dct_weights)),
                    family(CauseKind::axes, costly, PROPOSER(other_axes_transformed)),
                    family(CauseKind::axes, costly, PROPOSER(one_long_transform)),
                    family(CauseKind::length, costly, PROPOSER(other_length)),
                    family(CauseKind::reduced_precision, costly, PROPOSER(coarser_input)),
                    family(CauseKind::transposed, costly, PROPOSER(input_read_by_columns)),
                    family(CauseKind::wrong_type, costly, PROPOSER(input_read_as_another_type)),
                    family(CauseKind::partly_written, costly, PROPOSER(product_left_undone)),
                    family(CauseKind::mask, costly, PROPOSER(masked_in_kspace)),
                    family(CauseKind::frequency_grid, costly, PROPOSER(other_wavenumbers)),
                    family(CauseKind::length, last_resort, PROPOSER(cut_or_padded)),
                    family(CauseKind::permutation, last_resort, PROPOSER(any_permutation)),
                    family(CauseKind::filter, last_resort, PROPOSER(smooth_multiplier))};
}
#undef PROPOSER

}  // namespace causes

std::span<const Family> families() {
  static const auto list = causes::all_families();
  return list;
}

}  // namespace fftscope
