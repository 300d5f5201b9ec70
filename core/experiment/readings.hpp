#pragma once

#include "core/experiment/experiment.hpp"

namespace fftscope {

/// One transform by which a result may have been made from an input.
struct Reading {
  TransformSpec spec;
  /// How far it is from NumPy's defaults. Of several readings that fit, the plainest wins.
  int complexity = 0;
};

/// Every transform that agrees with what is stated, and turns the input into an array of the result's shape
/// and type. The plainest come first. No value is looked at.
std::vector<Reading> readings_of(const Experiment& stated, const Array& input, const Array& result);

/// The same for a chain of transforms: a round trip, or a convolution with the stated kernel.
struct ChainReading {
  Experiment experiment;
  int complexity = 0;
};
std::vector<ChainReading> chain_readings_of(const Experiment& stated, const Operands& operands,
                                            const Array& result);

}  // namespace fftscope
