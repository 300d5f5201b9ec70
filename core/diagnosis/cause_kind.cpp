#include "core/diagnosis/cause_kind.hpp"

#include <algorithm>

#include "core/array/words.hpp"

namespace fftscope {
// A namespace of its own keeps these short names from the files that a unity build joins to this one.
namespace {
namespace cause_table {

using enum CauseKind;
using enum CauseTraits::Nature;

constexpr std::array all_traits{
    CauseTraits{
        unknown, "unknown", anomaly,
        "Save the intermediate results of both programs and compare the two folders, to find the first "
        "step that differs."},
    CauseTraits{scale, "scale", convention,
                "Use one scaling in both programs: cuFFT and FFTW scale neither direction, while NumPy and "
                "MATLAB divide the inverse by N."},
    CauseTraits{shift, "shift", convention,
                "Check where each program puts index 0: pair every fftshift with an ifftshift, and roll a "
                "kernel's middle to index 0 before its transform."},
    CauseTraits{phase_ramp, "phase-ramp", convention,
                "Put the origin of the input or kernel in one place: apply ifftshift before the transform in "
                "both programs or in neither."},
    CauseTraits{
        conjugate, "conjugate", convention,
        "Check the sign of the exponent (CUFFT_FORWARD is -1), and look for a conjugating transpose such "
        "as MATLAB's apostrophe."},
    CauseTraits{
        reversed, "reversed", convention,
        "Check the direction that is passed to the transform: CUFFT_FORWARD is -1 and CUFFT_INVERSE is "
        "+1."},
    CauseTraits{
        correlation, "correlation", convention,
        "Multiply by the kernel's spectrum itself, not by its conjugate, and do not flip the kernel."},
    CauseTraits{
        wrap_around, "wrap-around", convention,
        "Pad both operands with zeros to at least N+K-1 for a linear convolution, or pad neither for a "
        "circular one."},
    CauseTraits{
        axes, "axes", convention,
        "Name the axes in both programs: by default NumPy transforms the last ones, MATLAB the first, "
        "and Julia all of them."},
    CauseTraits{length, "length", convention,
                "Pass one length to both programs: some libraries round it to a power of two, and an inverse "
                "real transform takes it to be even."},
    CauseTraits{
        dct_scaling, "dct-scaling", convention,
        "Use one definition in both programs: MATLAB, OpenCV and SciPy's norm=\"ortho\" weight that term "
        "by √2, while FFTW and SciPy's default do not."},
    CauseTraits{transposed, "transposed", convention,
                "Index both results alike: C and NumPy are row-major, while MATLAB, Julia and Fortran are "
                "column-major."},
    CauseTraits{
        swapped_sizes, "swapped-sizes", defect,
        "Give the plan its sizes slowest axis first: rows and then columns for a row-major array, and "
        "columns and then rows for a column-major one."},
    CauseTraits{
        row_pitch, "row-pitch", convention,
        "Use one row length throughout: an in-place real transform needs rows of 2·(n/2+1) values, and a "
        "half spectrum has n/2+1."},
    CauseTraits{real_imag_swapped, "real-imag-swapped", convention,
                "Store the real part first: it is .x in cufftComplex and [0] in fftw_complex."},
    CauseTraits{planar, "planar", convention,
                "Interleave the parts as re, im, re, im: the complex types of cuFFT and FFTW are pairs."},
    CauseTraits{
        packed_real, "packed-real", convention,
        "Unpack the spectrum into n/2+1 complex bins, as cuFFT, FFTW's r2c and NumPy's rfft give it."},
    CauseTraits{
        multi_gpu_order, "multi-gpu-order", convention,
        "Copy the result out with cufftXtMemcpy, which restores the natural order, and keep both spectra "
        "of a product in one order."},
    CauseTraits{permutation, "permutation", convention,
                "Check the strides, distances and index arithmetic of every copy."},
    CauseTraits{
        non_hermitian, "non-hermitian", convention,
        "Make the zero and Nyquist bins Hermitian (real, in 1-D) before the inverse real transform, or "
        "use a complex one."},
    CauseTraits{
        input_overwritten, "input-overwritten", defect,
        "Copy the spectrum before an inverse real transform, which destroys its input even out of place."},
    CauseTraits{
        not_written, "not-written", defect,
        "Check the status of every call, synchronise before the copy, and copy from the output buffer."},
    CauseTraits{
        partly_written, "partly-written", defect,
        "Check the byte count of each copy, the batch count and the grid size, and synchronise every GPU "
        "before reading."},
    CauseTraits{
        isolated, "isolated", anomaly,
        "Look for a race, an index that is out of bounds, or special handling of these elements. On a "
        "GPU, compute-sanitizer finds the first two."},
    CauseTraits{non_finite, "non-finite", defect,
                "Look for overflow (float16 ends at 65504), a division by zero, or memory that was never "
                "initialised."},
    CauseTraits{reduced_precision, "reduced-precision", defect,
                "Look for a cast, a buffer or a plan of the coarser type. If it is intended, state it with "
                "--precision."},
    CauseTraits{not_repeatable, "not-repeatable", defect,
                "Synchronise every stream and GPU before reading the result, and never run one plan from two "
                "threads. If you do both already, suspect the card."},
    CauseTraits{
        failed_call, "failed-call", defect,
        "Check the status of every cuFFT call, that of making the plan too, and run compute-sanitizer."},
    CauseTraits{short_buffer, "short-buffer", defect,
                "Allocate for the plan: a half spectrum has n/2+1 complex values in each row, and a real "
                "transform in place needs rows of that size too."},
    CauseTraits{misaligned, "misaligned", defect,
                "Take every array from fftw_malloc, or make the plan with FFTW_UNALIGNED."},
    CauseTraits{shared_plan, "shared-plan", defect,
                "Give each thread a plan and buffers of its own, or hold a lock round the call."}};

}  // namespace cause_table

using cause_table::all_traits;

}  // namespace

const CauseTraits& traits_of(CauseKind kind) {
  return *std::ranges::find(all_traits, kind, &CauseTraits::kind);
}

std::vector<std::string> names_of(const std::vector<CauseKind>& kinds) {
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), [](CauseKind kind) { return name_of(kind); });
  return names;
}

CauseKind cause_named(std::string_view name) {
  std::vector<std::string_view> names(all_traits.size());
  std::ranges::transform(all_traits, names.begin(), &CauseTraits::name);
  return all_traits.at(choose_name(name, names, "cause")).kind;
}

std::vector<CauseKind> conventions() {
  std::vector<CauseKind> kinds;
  for (const CauseTraits& traits : all_traits) {
    if (traits.nature == CauseTraits::Nature::convention) kinds.push_back(traits.kind);
  }
  return kinds;
}

std::vector<CauseKind> conventions_named(std::string_view list) {
  const std::vector<CauseKind> choices = conventions();
  std::vector<std::string_view> names(choices.size());
  std::ranges::transform(choices, names.begin(), [](CauseKind kind) { return traits_of(kind).name; });
  std::vector<CauseKind> kinds;
  for (const std::string& name : split(list, ',')) {
    if (!name.empty()) kinds.push_back(choices[choose_name(name, names, "convention for --accept")]);
  }
  return kinds;
}

}  // namespace fftscope
