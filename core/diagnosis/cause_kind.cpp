#include "core/diagnosis/cause_kind.hpp"

#include <algorithm>

#include "core/array/words.hpp"
#include "core/diagnosis/hypothesis.hpp"

namespace fftscope {

const CauseKind CauseKind::unknown{
    "unknown", Nature::anomaly,
    "Save the intermediate results of both programs and compare the two folders, to find the first "
    "step that differs."};
const CauseKind CauseKind::scale{
    "scale", Nature::convention,
    "Use one scaling in both programs: cuFFT and FFTW scale neither direction, while NumPy and "
    "MATLAB divide the inverse by N."};
const CauseKind CauseKind::shift{
    "shift", Nature::convention,
    "Check where each program puts index 0: pair every fftshift with an ifftshift, and roll a "
    "kernel's middle to index 0 before its transform."};
const CauseKind CauseKind::phase_ramp{
    "phase-ramp", Nature::convention,
    "Put the origin of the input or kernel in one place: apply ifftshift before the transform in "
    "both programs or in neither."};
const CauseKind CauseKind::conjugate{
    "conjugate", Nature::convention,
    "Check the sign of the exponent (CUFFT_FORWARD is -1), and look for a conjugating transpose such "
    "as MATLAB's apostrophe."};
const CauseKind CauseKind::reversed{
    "reversed", Nature::convention,
    "Check the direction that is passed to the transform: CUFFT_FORWARD is -1 and CUFFT_INVERSE is "
    "+1."};
const CauseKind CauseKind::correlation{
    "correlation", Nature::convention,
    "Multiply by the kernel's spectrum itself, not by its conjugate, and do not flip the kernel."};
const CauseKind CauseKind::wrap_around{
    "wrap-around", Nature::convention,
    "Pad both operands with zeros to at least N+K-1 for a linear convolution, or pad neither for a "
    "circular one."};
const CauseKind CauseKind::axes{
    "axes", Nature::convention,
    "Name the axes in both programs: by default NumPy transforms the last ones, MATLAB the first, "
    "and Julia all of them."};
const CauseKind CauseKind::length{
    "length", Nature::convention,
    "Pass one length to both programs: some libraries round it to a power of two, and an inverse "
    "real transform takes it to be even."};
const CauseKind CauseKind::dct_scaling{
    "dct-scaling", Nature::convention,
    "Use one definition in both programs: MATLAB, OpenCV and SciPy's norm=\"ortho\" weight that term "
    "by √2, while FFTW and SciPy's default do not."};
const CauseKind CauseKind::transposed{
    "transposed", Nature::convention,
    "Index both results alike: C and NumPy are row-major, while MATLAB, Julia and Fortran are "
    "column-major."};
const CauseKind CauseKind::swapped_sizes{
    "swapped-sizes", Nature::defect,
    "Give the plan its sizes slowest axis first: rows and then columns for a row-major array, and "
    "columns and then rows for a column-major one."};
const CauseKind CauseKind::row_pitch{
    "row-pitch", Nature::convention,
    "Use one row length throughout: an in-place real transform needs rows of 2·(n/2+1) values, and a "
    "half spectrum has n/2+1."};
const CauseKind CauseKind::real_imag_swapped{
    "real-imag-swapped", Nature::convention,
    "Store the real part first: it is .x in cufftComplex and [0] in fftw_complex."};
const CauseKind CauseKind::planar{
    "planar", Nature::convention,
    "Interleave the parts as re, im, re, im: the complex types of cuFFT and FFTW are pairs."};
const CauseKind CauseKind::packed_real{
    "packed-real", Nature::convention,
    "Unpack the spectrum into n/2+1 complex bins, as cuFFT, FFTW's r2c and NumPy's rfft give it."};
const CauseKind CauseKind::multi_gpu_order{
    "multi-gpu-order", Nature::convention,
    "Copy the result out with cufftXtMemcpy, which restores the natural order, and keep both spectra "
    "of a product in one order."};
const CauseKind CauseKind::permutation{"permutation", Nature::convention,
                                       "Check the strides, distances and index arithmetic of every copy."};
const CauseKind CauseKind::nyquist{
    "nyquist", Nature::anomaly,
    "Treat bin n/2 of an even length alike in both programs. It stands for both +n/2 and -n/2, so an odd "
    "derivative must zero it, and resampling must split or fold it."};
const CauseKind CauseKind::zero_frequency{
    "zero-frequency", Nature::anomaly,
    "Treat the mean alike in both programs: check whether it is subtracted, and what a division by k puts "
    "into the zero bin."};
const CauseKind CauseKind::mask{
    "mask", Nature::anomaly,
    "Use one mask in both programs: check its shape, its cut-off, and whether the cut-off itself is kept."};
const CauseKind CauseKind::frequency_grid{
    "frequency-grid", Nature::anomaly,
    "Make each axis's wavenumbers as fftfreq does: 0 to n/2-1, and then -n/2 to -1."};
const CauseKind CauseKind::filter{
    "filter", Nature::anomaly,
    "Compare what each program multiplies by, such as its kernel, its window and their constants. The "
    "report shows the factor as a picture."};
const CauseKind CauseKind::wrong_type{
    "wrong-type", Nature::defect,
    "Convert the input to the plan's type before the transform: casting its pointer converts nothing."};
const CauseKind CauseKind::non_hermitian{
    "non-hermitian", Nature::convention,
    "Make the zero and Nyquist bins Hermitian (real, in 1-D) before the inverse real transform, or "
    "use a complex one."};
const CauseKind CauseKind::input_overwritten{
    "input-overwritten", Nature::defect,
    "Copy the spectrum before an inverse real transform, which destroys its input even out of place."};
const CauseKind CauseKind::not_written{
    "not-written", Nature::defect,
    "Check the status of every call, synchronise before the copy, and copy from the output buffer."};
const CauseKind CauseKind::partly_written{
    "partly-written", Nature::defect,
    "Check the byte count of each copy, the batch count and the grid size, and synchronise every GPU "
    "before reading."};
const CauseKind CauseKind::isolated{
    "isolated", Nature::anomaly,
    "Look for a race, an index that is out of bounds, or special handling of these elements. On a "
    "GPU, compute-sanitizer finds the first two."};
const CauseKind CauseKind::non_finite{
    "non-finite", Nature::defect,
    "Look for overflow (float16 ends at 65504), a division by zero, or memory that was never "
    "initialised."};
const CauseKind CauseKind::reduced_precision{
    "reduced-precision", Nature::defect,
    "Look for a cast, a buffer or a plan of the coarser type. If it is intended, state it with "
    "--precision."};
const CauseKind CauseKind::not_repeatable{
    "not-repeatable", Nature::defect,
    "Synchronise every stream and GPU before reading the result, and never run one plan from two "
    "threads. If you do both already, suspect the card."};
const CauseKind CauseKind::failed_call{
    "failed-call", Nature::defect,
    "Check the status of every cuFFT call, that of making the plan too, and run compute-sanitizer."};
const CauseKind CauseKind::short_buffer{
    "short-buffer", Nature::defect,
    "Allocate for the plan: a half spectrum has n/2+1 complex values in each row, and a real "
    "transform in place needs rows of that size too."};
const CauseKind CauseKind::misaligned{
    "misaligned", Nature::defect, "Take every array from fftw_malloc, or make the plan with FFTW_UNALIGNED."};
const CauseKind CauseKind::shared_plan{
    "shared-plan", Nature::defect,
    "Give each thread a plan and buffers of its own, or hold a lock round the call."};

namespace {

std::vector<CauseKind> all_cause_kinds() {
  // No family proposes these: they are seen directly, or are what is left.
  std::vector kinds{CauseKind::unknown,     CauseKind::non_finite,   CauseKind::not_repeatable,
                    CauseKind::failed_call, CauseKind::short_buffer, CauseKind::misaligned,
                    CauseKind::shared_plan};
  for (const Family& family : families()) {
    if (std::ranges::count(kinds, family.kind) == 0) kinds.push_back(family.kind);
  }
  std::ranges::sort(kinds, {}, &CauseKind::name);
  return kinds;
}

CauseKind chosen_kind(std::string_view name, const std::vector<CauseKind>& choices, std::string_view noun) {
  std::vector<std::string_view> names(choices.size());
  std::ranges::transform(choices, names.begin(), &CauseKind::name);
  return choices[choose_name(name, names, noun)];
}

}  // namespace

std::vector<std::string> names_of(const std::vector<CauseKind>& kinds) {
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &CauseKind::name);
  return names;
}

CauseKind cause_named(std::string_view name) { return chosen_kind(name, all_cause_kinds(), "cause"); }

std::vector<CauseKind> conventions() {
  std::vector<CauseKind> kinds = all_cause_kinds();
  std::erase_if(kinds, [](const CauseKind& kind) { return kind.nature != CauseKind::Nature::convention; });
  return kinds;
}

std::vector<CauseKind> conventions_named(std::string_view list) {
  std::vector<CauseKind> kinds;
  for (const std::string& name : split(list, ',')) {
    if (!name.empty()) kinds.push_back(chosen_kind(name, conventions(), "convention for --accept"));
  }
  return kinds;
}

}  // namespace fftscope
