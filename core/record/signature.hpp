#pragma once

#include <compare>

#include "core/record/strided.hpp"

namespace fftscope::record {

enum class Library : std::uint8_t { fftw, cufft };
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

/// One of a call's two arrays.
enum Side : std::uint8_t { input_side, output_side };
inline constexpr std::array both_sides{input_side, output_side};

constexpr bool is_complex(Kind kind, Side side) {
  return kind == Kind::c2c || kind == (side == input_side ? Kind::c2r : Kind::r2c);
}
/// Whether that side is a half spectrum.
constexpr bool is_halved(Kind kind, Side side) { return kind != Kind::c2c && is_complex(kind, side); }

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

}  // namespace fftscope::record
