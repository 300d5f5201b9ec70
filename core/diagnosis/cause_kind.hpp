#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fftscope {

/// One way in which results can differ. docs/causes.md describes each.
struct CauseKind {
  enum class Nature {
    /// Two correct programs can differ in it, so it can be accepted, and it does not show which side is
    /// wrong.
    convention,
    /// No program intends it, and the side that has it is wrong however many others share it.
    defect,
    /// A fault that, from two results alone, may be on either side or be intended.
    anomaly
  };

  bool operator==(const CauseKind& other) const { return name == other.name; }

  std::string_view name;
  Nature nature = Nature::anomaly;
  /// What to change in the code, unless what was found calls for something else.
  std::string_view advice;

  /// A kind that no other code asks about need not be here: it can be spelled out in its line of
  /// families.cpp.
  static const CauseKind unknown, scale, shift, phase_ramp, conjugate, reversed, correlation, wrap_around,
      axes, length, dct_scaling, transposed, swapped_sizes, row_pitch, real_imag_swapped, planar, packed_real,
      multi_gpu_order, permutation, non_hermitian, input_overwritten, not_written, partly_written, isolated,
      non_finite, reduced_precision, not_repeatable, failed_call, short_buffer, misaligned, shared_plan,
      nyquist, zero_frequency, mask, frequency_grid, filter, wrong_type;
};

inline std::string name_of(const CauseKind& kind) { return std::string(kind.name); }
std::vector<std::string> names_of(const std::vector<CauseKind>& kinds);

/// Throws InputError for a name that no cause has.
CauseKind cause_named(std::string_view name);

/// The causes that `--accept` can take.
std::vector<CauseKind> conventions();
/// From a list such as "scale,shift". Throws InputError for a name that is no convention.
std::vector<CauseKind> conventions_named(std::string_view list);

}  // namespace fftscope
