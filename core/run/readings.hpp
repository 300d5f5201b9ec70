#pragma once

#include <bitset>

#include "core/run/experiment.hpp"

namespace fftscope {

/// How far a reading is from NumPy's defaults. Of several readings that fit, the plainest wins.
struct Complexity {
  int total = 0;
  /// The parts that make it up.
  std::bitset<12> departures;

  [[nodiscard]] Complexity plus(int more) const { return {total + more, departures}; }
  /// Whether `other` departs from the defaults in every way that this does, and in more.
  [[nodiscard]] bool is_plainer_in_every_part(const Complexity& other) const {
    return total < other.total && (departures & ~other.departures).none();
  }
};

/// One transform by which a result may have been made from an input.
struct Reading {
  TransformSpec spec;
  Complexity complexity;
};

/// Every transform that agrees with what is stated, and turns the input into an array of the result's shape
/// and type. The plainest come first. No value is looked at.
std::vector<Reading> readings_of(const Experiment& stated, const Array& input, const Array& result);

/// The same for a chain of transforms: a round trip, or a convolution with the stated kernel.
struct ChainReading {
  Experiment experiment;
  Complexity complexity;
};
std::vector<ChainReading> chain_readings_of(const Experiment& stated, const Operands& operands,
                                            const Array& result);

}  // namespace fftscope
