#pragma once

#include <vector>

#include "core/record/preload/stand_in.hpp"
#include "core/record/protocol.hpp"

/// What the name and the arguments of one of FFTW's functions ask for.
namespace fftscope::record::fftw {

/// FFTW's names are regular: a precision, an action, an interface, a kind of transform and a rank.
struct FunctionName {
  enum class Action { plan, execute, destroy_plan, allocate, free };
  enum class Interface { basic, many, guru, guru64 };
  enum class Family { none, dft, r2c, c2r, r2r, transpose };

  explicit FunctionName(std::string_view name);

  Action action = Action::free;
  Interface interface = Interface::basic;
  Family family = Family::none;
  Number number = Number::f64;
  /// Zero if an argument gives it.
  int rank = 0;
  /// What one of the things that it allocates takes.
  std::int64_t unit_bytes = 1;
  bool is_split = false;
  bool is_mpi = false;
  /// It takes integers by their addresses, and the fastest axis first.
  bool is_fortran = false;
};

/// The arrays of a call. The imaginary parts are null unless they are kept apart.
struct Arrays {
  /// Takes them from the call's next arguments.
  static Arrays from(InterceptedCall& call, const FunctionName& name);

  std::array<std::byte*, 2> values{};
  std::array<std::byte*, 2> imaginary{};
};

/// What a planner was asked for.
struct Problem {
  /// Takes in the kind of transform from the call's next arguments, and then the flags.
  void read_kind_and_flags(InterceptedCall& call, const FunctionName& name, int rank);
  [[nodiscard]] Buffer buffer(const Arrays& used, Side side) const {
    return {&layouts.at(side), used.values.at(side), used.imaginary.at(side)};
  }

  Signature signature;
  std::array<Strided, 2> layouts;
  Arrays arrays;
  unsigned flags = 0;
  RankShare share;
  /// Why its calls cannot be judged.
  std::optional<Unjudged> obstacle;
  /// It has no axes or no batch members, so it only copies values or does nothing.
  bool is_no_transform = false;
};

/// For any planner but those of FFTW-MPI. A Fortran planner's first argument has been taken.
Problem problem_of(InterceptedCall& call, const FunctionName& name);

}  // namespace fftscope::record::fftw
