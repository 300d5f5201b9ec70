#pragma once

#include <variant>
#include "core/array/array.hpp"

namespace fftscope {

/// A complex function of the frequencies kx, ky, kz and their length k. muparser reads it, and since that
/// library computes only with real numbers, its byte code is run here.
class Formula {
 public:
  /// Throws InputError, which marks the place that cannot be read.
  explicit Formula(const std::string& text);

  /// 3 if it names kz, 2 if it names ky, and otherwise 1.
  [[nodiscard]] int rank() const;
  /// Its values as complex128 on the grid that has these frequencies along each axis. The last is kx.
  [[nodiscard]] Array sampled(const std::vector<std::vector<double>>& frequencies) const;

 private:
  enum class Symbol { kx, ky, kz, k, i };
  using Unary = Complex (*)(Complex);
  using Binary = Complex (*)(Complex, Complex);
  /// `condition ? a : b`.
  struct Choice {};
  /// Each takes its arguments from a stack, and leaves its result there.
  using Instruction = std::variant<double, Symbol, Unary, Binary, Choice>;
  class Compiler;
  class RowMachine;

  std::vector<Instruction> program_;
};

}  // namespace fftscope
