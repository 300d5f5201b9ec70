#include "core/run/memory_estimate.hpp"

#include <set>

#include "core/engine/engine_name.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// The arrays that are alive at once, and the stages that can be kept. A reference's are twice as wide.
/// `peers.py memory` holds these figures against measured peaks.
struct WorkingArrays {
  double of_reference;
  double of_engine;
  double stages;
};

WorkingArrays working_arrays(const ArrayRequest& request) {
  const Experiment& experiment = request.experiment;
  if (experiment.operation == Operation::convolve) return {6.5, 4, 4};
  if (!is_single_transform(experiment)) return {5, 3, 3};
  // A complex reference is computed in place, and one in long double is then copied to float64.
  const Array& input = request.operands.input;
  const bool is_in_place = input.is_complex() && experiment.transform != Transform::c2r &&
                           experiment.precision.value_or(input.type().precision) == Precision::f32;
  return {is_in_place ? 2.25 : 4, 2.25, 1};
}

}  // namespace

double arrays_needed(const ArrayRequest& request) {
  constexpr double copies_in_opencv = 3;
  const WorkingArrays working = working_arrays(request);
  const double kept = request.keeps_stages ? working.stages : 0;
  double arrays = working.of_reference;
  // Other machines with the same engine nearly always share their stages.
  std::set<std::string> elsewhere;
  for (const Side& side : request.sides) {
    const auto* engine = std::get_if<std::string>(&side);
    if (engine == nullptr) continue;
    if (!EngineName::machine_of(*engine).empty()) {
      arrays += elsewhere.insert(EngineName::on_its_machine(*engine)).second ? std::max(1.0, kept) : 0;
    } else if (*engine == reference_engine) {
      arrays += 2 * kept;
    } else {
      arrays += working.of_engine + kept +
                (EngineName::kind_of(*engine) == EngineName::Kind::opencv ? copies_in_opencv : 0);
    }
  }
  return arrays;
}

double bytes_needed(const Problem& problem, const ArrayRequest& request) {
  const SpectrumGrid grid = problem.grid();
  const double value_bytes = grid.type.bytes();
  const double bytes_of_member = 400 + 100.0 * static_cast<double>(request.sides.size());
  // The tables of the reference and of one engine. A large prime is done as a longer convolution.
  double table_values = 0;
  for (const Index length : problem.sizes)
    table_values += 3 * (0.5 * length + 5.0 * largest_prime_factor({length}));
  return grid.batch * (arrays_needed(request) * element_count(grid.bins) * value_bytes + bytes_of_member) +
         table_values * value_bytes;
}

}  // namespace fftscope
