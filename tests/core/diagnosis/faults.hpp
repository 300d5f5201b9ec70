#pragma once

#include "tests/support/comparisons.hpp"

namespace fftscope::test {

/// A right result and what one fault makes of it.
struct Injection {
  Array right;
  Array wrong;
  Experiment experiment{.operation = Operation::fft};
  /// Empty for a fault that must be named without the input.
  Operands operands;
};

struct NamedFault {
  std::string title;
  /// As cause_names gives them.
  std::string causes;
  std::function<Injection(Dice&)> inject;
};

inline std::ostream& operator<<(std::ostream& out, const NamedFault& fault) { return out << fault.title; }

std::vector<NamedFault> named_faults();
std::vector<NamedFault> convention_faults();
std::vector<NamedFault> spectral_faults();

}  // namespace fftscope::test
