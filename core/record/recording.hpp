#pragma once

#include <deque>

#include "core/array/fingerprint.hpp"
#include "core/compare/array_request.hpp"
#include "core/record/signature.hpp"

namespace fftscope {

/// One transform, as one line of a program asks for it.
struct CallSite {
  record::Signature signature;
  /// "cufftExecR2C".
  std::string function;
  /// The library, and the GPU if there is one.
  Provenance provenance;
  /// "solver.cu:88, in step", or as near to that as the program's symbols allow.
  std::string place;
  /// cuFFT and FFTW scale nothing, and Python's libraries do.
  Norm norm = Norm::none;
  Orthogonalize orthogonalize = Orthogonalize::no;
  /// The frames from `place` outwards.
  std::vector<std::string> stack;
  /// As the recorder sent it, until `place` and `stack` have been made of it.
  std::string raw_stack;
  /// The thread treated subnormal numbers as zero, and that mattered.
  bool flushes_to_zero = false;
  /// The path of the source file that `place` names, if it is known. It is never saved.
  std::string source_path;

  /// Whether it is a function of cuFFT or FFTW itself, and not one of a Python library.
  [[nodiscard]] bool is_native() const;
  [[nodiscard]] bool is_inverse() const;
  /// Of one transform.
  [[nodiscard]] Shape lengths() const;
  [[nodiscard]] Index points() const;
  /// What the unscaled transform is multiplied by.
  [[nodiscard]] double scale() const;
  /// "cufftExecR2C 96×70 at solver.cu:88, in step".
  [[nodiscard]] std::string text() const;
};

struct Call {
  /// Counted from 1.
  Index number = 0;
  /// Its place in the recording's `sites`.
  std::size_t site = 0;
  Verdict verdict = Verdict::inconclusive;
  /// Its relative L2 error against the reference, and that at which it would reach its limits.
  double error = NAN;
  double limit = NAN;
  Fingerprint input{};
  Fingerprint output{};
};

/// All that is known of one call. The arrays are empty where they could not be read, or the call made none.
struct CallData {
  [[nodiscard]] std::size_t bytes() const { return input.bytes().size() + output.bytes().size(); }
  Array input;
  Array output;
  /// What the program, or its library, was seen to do wrong.
  std::vector<Cause> faults;
};

/// The one reason for not judging a call that leaves a pass possible. Recordings hold this text.
inline constexpr std::string_view skipped_by_sampling = "sampling skipped them";

/// The FFT calls of one run of a program.
struct Recording {
  [[nodiscard]] Index unjudged() const;
  /// The reason is the end of a sentence.
  void count_unjudged(std::string_view reason, Index count = 1);
  /// Sentences on what was not judged, unless the user asked for that by sampling.
  [[nodiscard]] std::vector<std::string> left_out() const;

  std::string command;
  /// As a shell gives it: the exit status, or 128 and the signal that ended the program.
  int program_status = 0;
  /// Whether the recorder got into the program at all.
  bool was_loaded = false;
  Index call_count = 0;
  Index wrong_count = 0;
  /// By the reason, as the end of a sentence.
  std::map<std::string, Index> unjudged_counts;
  /// The worst of the judged calls.
  Verdict verdict = Verdict::inconclusive;
  /// The first call that has the worst verdict, or else the one that comes nearest to its limits.
  std::optional<Call> deciding;
  std::vector<CallSite> sites;
  /// The judged calls in order. Empty unless the recording is to be saved.
  std::deque<Call> calls;
  /// By the call's number. The deciding one is always among them.
  std::map<Index, CallData> kept;
  std::vector<std::string> notes;
  /// How many threads made calls, in all of the program's processes.
  Index threads = 1;
  /// It was made by the Python package, and not by running a program under the recorder.
  bool is_from_python = false;
  /// Sentences on parts of the run whose calls could not even be counted.
  std::vector<std::string> gaps;
};

namespace record {
inline constexpr auto kind_names = name_list("c2c", "r2c", "c2r", "r2hc", "hc2r", "dht", "dct1", "dct3",
                                             "dct2", "dct4", "dst1", "dst3", "dst2", "dst4");
}

NumberFormat format_of(record::Number number);
/// The shape of one side of a call, whose first axis is the batch.
Shape batched_shape(const record::Signature& signature, record::Side side);
/// The shape of a transform's dense input or output, with its batch first if it has one.
Shape input_shape(const record::Signature& signature);
Shape output_shape(const record::Signature& signature);
/// "r2c 96×70 in a batch of 4".
std::string describe(const record::Signature& signature);

/// The question whether a call's output is the transform of its input.
ArrayRequest call_request(const CallSite& site, const CallData& data);
/// The same for a kept call. Throws InputError if there is none of that number.
ArrayRequest call_request(const Recording& recording, Index number);

}  // namespace fftscope
