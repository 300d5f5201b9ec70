#pragma once

#include <array>
#include <atomic>
#include <compare>
#include <cstdint>

/// What the recorder, inside the user's program, tells fftscope-cli. Each thread has a stream socket, whose
/// buffer bounds how far the program can run ahead. For every call it sends a CallStart and the input, and
/// after the library has run, a CallEnd and the output. Arrays are dense and row-major, with the batch first.
namespace fftscope::record {

/// The environment variable that names the file with the Board.
inline constexpr const char* board_variable = "FFTSCOPE_RECORDER";

/// Why a call was counted, and not judged.
enum class Unjudged : std::uint8_t {
  sampled_out,
  unknown_plan,
  callback,
  graph_capture,
  multi_gpu,
  other_kind,
  unreadable,
  count
};

/// Memory that fftscope-cli shares with every process of the program.
struct Board {
  /// In the abstract namespace, so that nothing is left behind.
  std::array<char, 64> socket_name{};
  /// After a plan's first few calls, one in this many is judged.
  std::int64_t sample = 1;
  /// If not zero, nothing is sent, and every output is disturbed with this seed.
  std::uint64_t disturbance = 0;
  std::atomic<std::int64_t> processes = 0;
  std::atomic<std::int64_t> calls = 0;
  std::atomic<std::int64_t> failed_plans = 0;
  std::array<std::atomic<std::int64_t>, static_cast<int>(Unjudged::count)> unjudged{};
};

enum class Library : std::uint8_t { fftw, cufft };
enum class Number : std::uint8_t { f32, f64, f16, bf16 };
/// From `r2hc` on, these are FFTW's real-to-real kinds in its own order.
enum class Kind : std::uint8_t {
  c2c,
  r2c,
  c2r,
  r2hc,
  hc2r,
  dht,
  dct1,
  dct3,
  dct2,
  dct4,
  dst1,
  dst3,
  dst2,
  dst4
};

constexpr int bytes_of(Number number) { return number == Number::f64 ? 8 : (number == Number::f32 ? 4 : 2); }
constexpr bool has_complex_input(Kind kind) { return kind == Kind::c2c || kind == Kind::c2r; }
constexpr bool has_complex_output(Kind kind) { return kind == Kind::c2c || kind == Kind::r2c; }

inline constexpr int most_axes = 12;

/// One transform, apart from where its values lie.
struct Signature {
  Library library = Library::fftw;
  Number number = Number::f32;
  Kind kind = Kind::c2c;
  bool is_inverse = false;
  bool is_in_place = false;
  std::int32_t rank = 0;
  /// The slowest first. For r2c and c2r, those of the real side, of which the last is halved.
  std::array<std::int64_t, most_axes> lengths{};
  std::int64_t batch = 1;

  // NOLINTNEXTLINE(modernize-use-nullptr,readability-implicit-bool-conversion): Clang 14 misreads it.
  auto operator<=>(const Signature&) const = default;
};

struct CallStart {
  /// Counted from 1, over all threads and processes.
  std::int64_t number = 0;
  Signature signature;
  std::array<char, 32> function{};
  /// "cuFFT 12.0.0", and the GPU with its compute capability as in "9.0".
  std::array<char, 48> library{};
  std::array<char, 48> device{};
  std::array<char, 8> capability{};
  /// The file whose code made the call, and where in it.
  std::array<char, 256> module{};
  std::uint64_t offset = 0;

  // What the program did wrong, as far as it shows before the call.
  /// The C2R call that left this input as its scratch space; zero if none did.
  std::int64_t destroyed_by = 0;
  /// The bytes that the plan spans in a buffer, and the fewer that the buffer has; zero if both fit.
  std::int64_t bytes_needed = 0;
  std::int64_t bytes_held = 0;
  bool short_buffer_is_input = false;
  bool was_overwritten_by_planner = false;
  bool is_misaligned = false;
  bool is_concurrent = false;
  /// Whether the arrays follow this and the CallEnd.
  bool has_arrays = true;
};

/// In place of a status: the library reported success, and then the GPU failed.
inline constexpr std::int32_t unreadable_output = -1;

struct CallEnd {
  /// A cufftResult. The output follows only if this is zero.
  std::int32_t status = 0;
  /// The output buffer holds what it held before.
  bool wrote_nothing = false;
};

}  // namespace fftscope::record
