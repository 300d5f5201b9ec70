#include "core/diagnosis/causes/proposers.hpp"

namespace fftscope {
namespace {

Family family(CauseKind kind, Family::Method method, causes::Proposer* propose) {
  return {traits_of(kind).name, method, propose, traits_of(kind).advice, kind};
}

Family in_memory(Family family) {
  family.depends_on_storage = true;
  return family;
}

}  // namespace

std::span<const Family> families() {
  using namespace causes;
  using enum CauseKind;
  using enum Family::Method;
  static const std::array list{family(not_written, local, never_written),
                               family(correlation, fitted, kernel_flipped),
                               family(scale, fitted, fitted_scale),
                               family(conjugate, enumerated, conjugated),
                               family(real_imag_swapped, enumerated, parts_swapped),
                               family(shift, enumerated, usual_shifts),
                               family(reversed, enumerated, mirrored),
                               family(CauseKind::transposed, enumerated, transposed_axes),
                               family(shift, fitted, fitted_shift),
                               in_memory(family(planar, enumerated, parts_split)),
                               family(packed_real, enumerated, other_packing),
                               in_memory(family(multi_gpu_order, enumerated, gpu_order)),
                               in_memory(family(row_pitch, enumerated, usual_pitches)),
                               in_memory(family(row_pitch, fitted, fitted_pitch)),
                               family(phase_ramp, fitted, fitted_phase_ramp),
                               family(permutation, enumerated, bit_reversal),
                               family(partly_written, local, written_in_part),
                               family(wrap_around, local, border_only),
                               family(non_hermitian, fitted, row_offsets),
                               family(isolated, local, few_wrong_elements),
                               family(reduced_precision, fitted, coarser_values),
                               in_memory(family(input_overwritten, costly, inverse_run_twice)),
                               family(input_overwritten, costly, spectrum_after_inverse),
                               in_memory(family(swapped_sizes, costly, sizes_swapped)),
                               in_memory(family(row_pitch, costly, input_read_with_padding)),
                               in_memory(family(multi_gpu_order, costly, computed_in_gpu_order)),
                               family(wrap_around, costly, other_boundary),
                               family(dct_scaling, costly, other_dct_weights),
                               family(axes, costly, other_axes_transformed),
                               family(length, costly, other_length),
                               family(reduced_precision, costly, coarser_input),
                               family(length, last_resort, cut_or_padded),
                               family(permutation, last_resort, any_permutation)};
  return list;
}

}  // namespace fftscope
