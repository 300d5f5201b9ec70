#pragma once

#include <atomic>

#include "core/record/signature.hpp"

/// What the recorder, inside the user's program, tells fftscope-cli. Each thread has a stream socket, whose
/// buffer bounds how far the program can run ahead. Arrays are sent dense and row-major, with the batch
/// first. A text is sent as its length in 64 bits, and then its bytes.
namespace fftscope::record {

/// The environment variable that names the file with the Board.
inline constexpr const char* board_variable = "FFTSCOPE_RECORDER";
/// Without this among its ASAN_OPTIONS, a program that was built with AddressSanitizer refuses any preload.
inline constexpr const char* asan_option = "verify_asan_link_order=0";

/// Why a call was counted, and not judged.
enum class Unjudged : std::uint8_t {
  sampled_out,
  unknown_plan,
  callback,
  graph_capture,
  multi_gpu,
  other_kind,
  unreadable,
  no_memory,
  held_stream,
  scrambled,
  count
};

/// Memory that fftscope-cli shares with every process of the program.
struct Board {
  /// In the abstract namespace, so that nothing is left behind.
  std::array<char, 64> socket_name{};
  /// The script that hooks NumPy, SciPy and PyTorch.
  std::array<char, 4096> python_hooks{};
  /// After a plan's first few calls, one in this many is judged.
  std::int64_t sample = 1;
  /// Every call whose output can be replaced waits for a Reply once it has sent it.
  bool has_replies = false;
  /// The run is in a throwaway copy of its folder. Its processes kill themselves if they lose fftscope-cli.
  bool is_throwaway = false;
  std::atomic<std::int64_t> processes = 0;
  /// Those that were started without the recorder, or whose Python could not be hooked.
  std::atomic<std::int64_t> unseen_processes = 0;
  std::atomic<std::int64_t> calls = 0;
  std::atomic<std::int64_t> failed_plans = 0;
  std::array<std::atomic<std::int64_t>, static_cast<int>(Unjudged::count)> unjudged{};
};

/// The first byte of each message.
enum class Message : std::uint8_t {
  /// A CallStart, the call stack and the input; after the library has run, a CallEnd and the output.
  call,
  /// The same without the arrays, which could not be read.
  call_without_arrays,
  /// A CallStart, the call stack and a QueuedCopies, which says where a GPU will put the arrays.
  queued_call,
  /// From Python: the call's number, its description in JSON, the call stack, and two arrays as texts.
  described_call,
  /// A number of bytes. The answer, in 32 bits, is a descriptor of fftscope-cli with that much memory, or -1.
  memory_request
};

/// What the program was seen to do wrong before the library ran.
struct Misuse {
  /// The bytes that the plan spans in a buffer, and the fewer that the buffer has; zero if both fit.
  std::int64_t bytes_needed = 0;
  std::int64_t bytes_held = 0;
  Side short_side = input_side;
  bool was_overwritten_by_planner = false;
  bool is_misaligned = false;
  /// A plan that was made in place runs out of place, or the other way round.
  bool has_other_placement = false;
  bool is_concurrent = false;
  /// The function is not the one for the plan's type.
  bool has_other_type = false;
};

/// The rows of an array that one MPI rank holds, along one of the transformed axes.
struct Slab {
  std::int32_t axis = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// One rank's share of a call of FFTW-MPI.
struct RankShare {
  /// The same in all ranks for one execution of one plan.
  std::uint64_t execution = 0;
  std::int32_t rank = 0;
  /// Zero for a call that is not distributed.
  std::int32_t ranks = 0;
  std::array<Slab, 2> slabs{};
};

struct CallStart {
  /// Counted from 1, over all threads and processes. Of a distributed call, only rank 0 has it.
  std::int64_t number = 0;
  Signature signature;
  RankShare share;
  Misuse misuse;
  std::uint64_t input_address = 0;
  /// The thread treats subnormal numbers as zero.
  bool flushes_to_zero = false;
  bool waits_for_reply = false;
  std::array<char, 48> function{};
  /// "cuFFT 12.0.0", and the GPU with its compute capability as in "9.0".
  std::array<char, 48> library{};
  std::array<char, 48> device{};
  std::array<char, 8> capability{};
};

/// In place of a status: the library reported success, and then the GPU failed.
inline constexpr std::int32_t unreadable_output = -1;

struct CallEnd {
  /// A cufftResult. The output follows only if this is zero.
  std::int32_t status = 0;
  /// Hashes of what the output held before the call, and the input after it; zero if they were not taken.
  std::uint64_t output_before = 0;
  std::uint64_t input_after = 0;
};

enum class Reply : std::uint8_t {
  keep_output,
  /// The output that the program is to go on with follows.
  replace_output
};

/// Words in shared memory that a GPU sets as it passes the start and the end of a call. The first of each
/// array says whether it has. The others are each overwritten by one later call on another stream, so that
/// the value which stays tells which of the two came last.
struct Marks {
  enum Value : std::uint32_t { unset, by_this_call, by_later_call };
  static constexpr int count = 8;

  std::array<std::atomic<Value>, count> started{};
  std::array<std::atomic<Value>, count> ended{};
  /// Set by fftscope-cli once it has the arrays.
  std::atomic<bool> is_collected = false;
};

/// A place in the memory of a `memory_request`.
struct SharedPlace {
  /// Negative for no place.
  std::int32_t memory = -1;
  std::int64_t offset = 0;
};

/// An earlier call that uses the same work area on another stream, and had not ended when this one was
/// queued.
struct Rival {
  std::int64_t number = 0;
  SharedPlace marks;
  /// Which of its marks this call overwrites.
  std::int32_t mark = 0;
};

/// The copies that were queued on the plan's stream around a call. Each holds all that its layout spans.
struct QueuedCopies {
  std::array<Strided, 2> layouts;
  SharedPlace marks;
  SharedPlace input;
  SharedPlace output;
  SharedPlace output_before;
  SharedPlace input_after;
  std::array<Rival, 4> rivals;
};

}  // namespace fftscope::record
