#include "core/record/preload/fftw_problem.hpp"

#include <algorithm>

namespace fftscope::record::fftw {
namespace {

using Family = FunctionName::Family;
using Interface = FunctionName::Interface;

/// As FFTW's guru interface has it.
template <class Integer>
struct Dimension {
  Integer length;
  std::array<Integer, 2> strides;
};
using Dimensions = std::vector<Dimension<std::int64_t>>;

int next_integer(InterceptedCall& call, const FunctionName& name) {
  return name.is_fortran ? *call.next<const int*>() : call.next<int>();
}

/// With the slowest axis first. Empty for a null pointer.
std::vector<int> next_lengths(InterceptedCall& call, const FunctionName& name, int rank) {
  std::vector<int> lengths(name.rank);
  for (int& length : lengths) length = next_integer(call, name);
  if (const int* given = name.rank == 0 ? call.next<const int*>() : nullptr)
    lengths.assign(given, given + std::clamp(rank, 0, most_axes + 1));
  if (name.is_fortran) std::ranges::reverse(lengths);
  return lengths;
}

Dimensions next_dimensions(InterceptedCall& call, const FunctionName& name) {
  const int rank = std::max(next_integer(call, name), 0);
  Dimensions all;
  const auto take = [&](const auto* given) {
    for (const auto& one : std::span(given, rank))
      all.push_back({one.length, {one.strides[0], one.strides[1]}});
  };
  if (name.is_fortran) {
    const std::array columns{call.next<const int*>(), call.next<const int*>(), call.next<const int*>()};
    for (int i = 0; i < rank; ++i) all.push_back({columns[0][i], {columns[1][i], columns[2][i]}});
  } else if (name.interface == Interface::guru64) {
    take(call.next<const Dimension<std::ptrdiff_t>*>());
  } else {
    take(call.next<const Dimension<int>*>());
  }
  return all;
}

/// One side's layout in the advanced interface. The basic one is its default.
struct Embedding {
  std::vector<int> lengths;
  std::int64_t stride = 1;
  std::int64_t distance = 0;
};

Dimensions embedded(const Problem& problem, const std::vector<int>& lengths,
                    const std::array<Embedding, 2>& sides) {
  const Kind kind = problem.signature.kind;
  const bool is_real = kind == Kind::r2c || kind == Kind::c2r;
  const bool is_in_place = problem.arrays.values[0] == problem.arrays.values[1];
  Dimensions axes(lengths.size());
  for (const Side side : both_sides) {
    const Embedding& embedding = sides.at(side);
    std::int64_t stride = embedding.stride;
    for (std::size_t axis = lengths.size(); axis-- > 0;) {
      axes[axis].length = lengths[axis];
      axes[axis].strides.at(side) = stride;
      std::int64_t room = lengths[axis];
      if (is_real && axis + 1 == lengths.size() && (is_complex(kind, side) || is_in_place))
        room = (room / 2 + 1) * (is_complex(kind, side) ? 1 : 2);
      stride *= embedding.lengths.empty() ? room : embedding.lengths[axis];
    }
  }
  return axes;
}

void lay_out(Problem& problem, const Dimensions& axes, Dimensions batch) {
  // BART lists all sixteen axes of its arrays.
  std::erase_if(batch, [](const auto& axis) { return axis.length == 1; });
  const auto is_empty = [](const auto& axis) { return axis.length < 1; };
  problem.is_no_transform = axes.empty() || std::ranges::any_of(batch, is_empty);
  if (axes.size() > most_axes || batch.size() > most_axes || std::ranges::any_of(axes, is_empty))
    problem.obstacle = Unjudged::other_kind;
  if (problem.is_no_transform || problem.obstacle) return;
  Signature& signature = problem.signature;
  signature.rank = static_cast<int>(axes.size());
  std::ranges::transform(axes, signature.lengths.begin(), &Dimension<std::int64_t>::length);
  for (const auto& axis : batch) signature.batch *= axis.length;
  for (const Side side : both_sides) {
    Strided& layout = problem.layouts.at(side) = {signature.number, is_complex(signature.kind, side)};
    const std::int64_t unit =
        problem.arrays.imaginary.at(side) != nullptr ? bytes_of(signature.number) : layout.element_bytes();
    for (const auto& axis : batch) layout.add({axis.length, unit * axis.strides.at(side)});
    for (const auto& axis : axes) {
      const bool is_half = &axis == &axes.back() && is_halved(signature.kind, side);
      layout.add({is_half ? axis.length / 2 + 1 : axis.length, unit * axis.strides.at(side)});
    }
  }
}

/// Nothing unless they are all of one kind that can be judged.
std::optional<Kind> common_kind(std::span<const int> kinds) {
  constexpr int last_kind = 10;
  if (kinds.empty() || kinds[0] < 0 || kinds[0] > last_kind ||
      std::ranges::count(kinds, kinds[0]) < std::ssize(kinds))
    return std::nullopt;
  const auto kind = static_cast<Kind>(static_cast<int>(Kind::r2hc) + kinds[0]);
  return kind == Kind::dht || (kinds.size() > 1 && kind < Kind::dht) ? std::nullopt : std::optional(kind);
}

}  // namespace

FunctionName::FunctionName(std::string_view name) : is_fortran(name.ends_with('_')) {
  const auto has = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const auto choose = [&]<class Value>(Value& value,
                                       std::initializer_list<std::pair<const char*, Value>> parts) {
    for (const auto& [part, meaning] : parts) value = has(part) ? meaning : value;
  };
  // Of several parts that a name has, the last in each list counts.
  choose(number, {{"fftwf_", Number::f32},
                  {"sfftw_", Number::f32},
                  {"fftwl_", Number::long_double},
                  {"lfftw_", Number::long_double}});
  choose(action, {{"_plan", Action::plan},
                  {"_destroy_plan", Action::destroy_plan},
                  {"_execute", Action::execute},
                  {"alloc", Action::allocate}});
  choose(interface, {{"_many", Interface::many}, {"_guru", Interface::guru}, {"_guru64", Interface::guru64}});
  choose(family, {{"_dft", Family::dft},
                  {"_r2c", Family::r2c},
                  {"_c2r", Family::c2r},
                  {"_r2r", Family::r2r},
                  {"_transpose", Family::transpose}});
  choose(rank, {{"_1d", 1}, {"_2d", 2}, {"_3d", 3}});
  choose(unit_bytes, {{"_real", bytes_of(number)}, {"_complex", 2 * bytes_of(number)}});
  is_split = has("_split");
  is_mpi = has("_mpi");
}

Arrays Arrays::from(InterceptedCall& call, const FunctionName& name) {
  Arrays arrays;
  for (const Side side : both_sides) {
    arrays.values.at(side) = call.next<std::byte*>();
    if (name.is_split && name.family != (side == input_side ? Family::r2c : Family::c2r))
      arrays.imaginary.at(side) = call.next<std::byte*>();
  }
  return arrays;
}

void Problem::read_kind_and_flags(InterceptedCall& call, const FunctionName& name, int rank) {
  signature.number = name.number;
  if (name.family == Family::r2c) signature.kind = Kind::r2c;
  if (name.family == Family::c2r) signature.kind = Kind::c2r;
  if (name.family == Family::r2r) {
    const std::optional<Kind> kind = common_kind(next_lengths(call, name, rank));
    signature.kind = kind.value_or(Kind::dht);
    if (!kind) obstacle = Unjudged::other_kind;
  }
  signature.is_inverse = name.family == Family::dft && !name.is_split
                             ? next_integer(call, name) > 0
                             : signature.kind == Kind::c2r || signature.kind == Kind::hc2r;
  flags = next_integer(call, name);
}

Problem problem_of(InterceptedCall& call, const FunctionName& name) {
  Problem problem;
  if (name.interface >= Interface::guru) {
    const Dimensions axes = next_dimensions(call, name);
    const Dimensions batch = next_dimensions(call, name);
    problem.arrays = Arrays::from(call, name);
    problem.read_kind_and_flags(call, name, static_cast<int>(axes.size()));
    lay_out(problem, axes, batch);
    return problem;
  }
  const int rank = name.rank > 0 ? name.rank : next_integer(call, name);
  const std::vector<int> lengths = next_lengths(call, name, rank);
  const bool is_many = name.interface == Interface::many;
  const int count = is_many ? next_integer(call, name) : 1;
  std::array<Embedding, 2> sides;
  for (const Side side : both_sides) {
    problem.arrays.values.at(side) = call.next<std::byte*>();
    if (is_many)
      sides.at(side) = {next_lengths(call, name, rank), next_integer(call, name), next_integer(call, name)};
  }
  problem.read_kind_and_flags(call, name, rank);
  lay_out(problem, embedded(problem, lengths, sides), {{count, {sides[0].distance, sides[1].distance}}});
  return problem;
}

}  // namespace fftscope::record::fftw
