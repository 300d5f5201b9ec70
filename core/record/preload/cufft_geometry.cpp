#include "core/record/preload/cufft_geometry.hpp"

namespace fftscope::record::cufft {
namespace {

/// From a cufftType.
std::optional<Signature> typed(unsigned type) {
  constexpr unsigned double_bit = 0x40;
  for (const auto& [value, kind] : {std::pair(0x29U, Kind::c2c), {0x2aU, Kind::r2c}, {0x2cU, Kind::c2r}}) {
    if ((type & ~double_bit) == value)
      return Signature{Library::cufft, (type & double_bit) != 0 ? Number::f64 : Number::f32, kind};
  }
  return std::nullopt;
}

/// From the cudaDataType of the input and of the output.
std::optional<Signature> typed(int input, int output) {
  struct Types {
    Number number;
    int real;
    int complex;
  };
  for (const auto& [number, real, complex] :
       {Types{Number::f32, 0, 4}, {Number::f64, 1, 5}, {Number::f16, 2, 6}, {Number::bf16, 14, 15}}) {
    if (input == complex && output == complex) return Signature{Library::cufft, number, Kind::c2c};
    if (input == real && output == complex) return Signature{Library::cufft, number, Kind::r2c};
    if (input == complex && output == real) return Signature{Library::cufft, number, Kind::c2r};
  }
  return std::nullopt;
}

std::optional<Geometry> geometry_of(std::optional<Signature> signature,
                                    const std::vector<std::int64_t>& lengths, std::int64_t batch,
                                    const std::array<Geometry::Embedding, 2>& sides = {}) {
  // What only one null embedding means is not documented.
  if (!signature || lengths.empty() || batch < 1 || sides[0].lengths.empty() != sides[1].lengths.empty())
    return std::nullopt;
  signature->rank = static_cast<int>(lengths.size());
  signature->batch = batch;
  std::ranges::copy(lengths, signature->lengths.begin());
  return Geometry{*signature, sides};
}

template <class Integer>
std::optional<Geometry> advanced(InterceptedCall& call, bool has_data_types) {
  const int rank = call.next<int>();
  const auto next_lengths = [&] {
    const auto* given = call.next<const Integer*>();
    return given != nullptr && rank >= 1 && rank <= 3 ? std::vector<std::int64_t>(given, given + rank)
                                                      : std::vector<std::int64_t>();
  };
  const std::vector<std::int64_t> lengths = next_lengths();
  std::array<Geometry::Embedding, 2> sides;
  std::array<int, 2> types{};
  for (const Side side : both_sides) {
    sides.at(side) = {next_lengths(), call.next<Integer>(), call.next<Integer>()};
    if (has_data_types) types.at(side) = call.next<int>();
  }
  const std::optional<Signature> signature =
      has_data_types ? typed(types[0], types[1]) : typed(call.next<unsigned>());
  return geometry_of(signature, lengths, call.next<Integer>(), sides);
}

}  // namespace

std::optional<Geometry> Geometry::from(InterceptedCall& call) {
  const std::string_view name = call.function.name;
  if (name == "cufftCreate") return std::nullopt;
  if (name == "cufftXtMakePlanMany") return advanced<std::int64_t>(call, true);
  if (name.ends_with("Many64")) return advanced<std::int64_t>(call, false);
  if (name.ends_with("Many")) return advanced<int>(call, false);
  // The others end in "1d", "2d" or "3d".
  std::vector<std::int64_t> lengths(name[name.size() - 2] - '0');
  for (std::int64_t& length : lengths) length = call.next<int>();
  const std::optional<Signature> signature = typed(call.next<unsigned>());
  return geometry_of(signature, lengths, lengths.size() == 1 ? call.next<int>() : 1);
}

std::array<Strided, 2> Geometry::layouts(bool is_in_place) const {
  std::array<Strided, 2> both;
  for (const Side side : both_sides) {
    const Embedding& embedding = sides.at(side);
    Strided& layout =
        both.at(side) = {signature.number, is_complex(signature.kind, side), signature.rank + 1};
    const bool is_basic = embedding.lengths.empty();
    std::int64_t stride = (is_basic ? 1 : embedding.stride) * layout.element_bytes();
    for (int axis = signature.rank; axis-- > 0;) {
      const std::int64_t points = signature.lengths.at(axis);
      const bool is_real = signature.kind != Kind::c2c && axis + 1 == signature.rank;
      const std::int64_t length = is_real && layout.is_complex ? points / 2 + 1 : points;
      const bool is_padded = is_real && !layout.is_complex && is_in_place;
      layout.room.at(axis + 1) = {length, stride};
      stride *= !is_basic ? embedding.lengths[axis] : (is_padded ? 2 * (points / 2 + 1) : length);
    }
    layout.room[0] = {signature.batch, is_basic ? stride : embedding.distance * layout.element_bytes()};
  }
  return both;
}

}  // namespace fftscope::record::cufft
