#include "core/diagnosis/hypothesis.hpp"

namespace fftscope {
namespace causes {

using Proposer = Hypotheses(const Evidence&);

// Each is defined in the file of its family in causes/.
Proposer not_written, partly_written, correlation, scale, conjugate, real_imag_swapped, planar, usual_shifts,
    fitted_shift, reversed, transposed_axes, gpu_order, computed_in_gpu_order, usual_pitches, fitted_pitch,
    input_read_with_padding, phase_ramp, bit_reversal, non_hermitian, border_only, other_boundary,
    swapped_sizes, input_overwritten, coarser_values, coarser_input, isolated, any_permutation;

}  // namespace causes

std::span<const Family> families() {
  using namespace causes;
  using enum Family::Method;
  constexpr std::string_view shift_advice =
      "Put the kernel's origin at index 0 before its transform, crop from (K-1)/2, and pair fftshift with "
      "ifftshift.";
  constexpr std::string_view order_advice =
      "Copy the result out with cufftXtMemcpy, which restores the natural order, and keep both spectra of a "
      "product in one order.";
  constexpr std::string_view pitch_advice =
      "Use one row length throughout: an in-place real transform needs rows of 2·(n/2+1) values, and a half "
      "spectrum has n/2+1.";
  constexpr std::string_view boundary_advice =
      "Pad both operands with zeros to at least N+K-1 for a linear convolution, or pad neither for a "
      "circular one.";
  constexpr std::string_view precision_advice = "Look for a cast, a buffer or a plan of the coarser type.";
  static constexpr std::array list{
      Family{"not-written", local, not_written,
             "Check the status of every call, synchronise before the copy, and copy from the output buffer."},
      Family{"correlation", fitted, correlation,
             "Multiply by the kernel's spectrum itself, not by its conjugate, and do not flip the kernel."},
      Family{"scale", fitted, scale,
             "Scale once: cuFFT and FFTW leave both directions unscaled, while numpy and MATLAB divide the "
             "inverse by N."},
      Family{"conjugate", enumerated, conjugate,
             "Check the sign of the exponent (CUFFT_FORWARD is -1), and look for a conjugating transpose "
             "such as MATLAB's '."},
      Family{"real-imag-swapped", enumerated, real_imag_swapped,
             "Store the real part first: it is .x in cufftComplex and [0] in fftw_complex."},
      Family{"shift", enumerated, usual_shifts, shift_advice},
      Family{"reversed", enumerated, reversed,
             "Check the direction that is passed to the transform: CUFFT_FORWARD is -1 and CUFFT_INVERSE is "
             "+1."},
      Family{"transposed", enumerated, transposed_axes,
             "Index both sides alike: C and numpy are row-major, MATLAB and Fortran column-major."},
      Family{"shift", fitted, fitted_shift, shift_advice},
      Family{"planar", enumerated, planar,
             "Interleave the parts as re, im, re, im: cuFFT and FFTW's complex types are pairs."},
      Family{"multi-gpu-order", enumerated, gpu_order, order_advice},
      Family{"row-pitch", enumerated, usual_pitches, pitch_advice},
      Family{"row-pitch", fitted, fitted_pitch, pitch_advice},
      Family{"phase-ramp", fitted, phase_ramp,
             "Put the origin of the input or kernel at index 0: apply ifftshift before the transform on both "
             "sides or on neither."},
      Family{"permutation", enumerated, bit_reversal,
             "Add the bit-reversal pass that a radix-2 FFT needs, or remove a second one."},
      Family{"partly-written", local, partly_written,
             "Check the byte count of each copy, the batch count and the grid size, and synchronise every "
             "GPU before reading."},
      Family{"wrap-around", local, border_only, boundary_advice},
      Family{"non-hermitian", fitted, non_hermitian,
             "Make the zero and Nyquist bins Hermitian (real, in 1-D) before a C2R transform, or use C2C."},
      Family{"isolated", local, isolated,
             "Look for a race, an index that is out of bounds, or special handling of these elements; run "
             "compute-sanitizer."},
      Family{"reduced-precision", fitted, coarser_values, precision_advice},
      Family{"input-overwritten", costly, input_overwritten,
             "Copy the spectrum before a C2R transform, which destroys its input even out of place."},
      Family{"swapped-sizes", costly, swapped_sizes,
             "Give the plan its sizes slowest axis first: cufftPlan2d(rows, columns)."},
      Family{"row-pitch", costly, input_read_with_padding, pitch_advice},
      Family{"multi-gpu-order", costly, computed_in_gpu_order, order_advice},
      Family{"wrap-around", costly, other_boundary, boundary_advice},
      Family{"reduced-precision", costly, coarser_input, precision_advice},
      Family{"permutation", last_resort, any_permutation,
             "Check the strides, distances and index arithmetic of every copy."}};
  return list;
}

}  // namespace fftscope
