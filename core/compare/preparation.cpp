#include "core/compare/preparation.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/file_attributes.hpp"
#include "core/engine/engine_name.hpp"
#include "core/run/contradictions.hpp"
#include "core/run/defaults.hpp"
#include "core/run/memory_estimate.hpp"
#include "core/run/options.hpp"
#include "core/run/stated_options.hpp"

namespace fftscope {
namespace {

/// The last stage of each run that has been made.
std::vector<Array> given_results(const ArrayRequest& request) {
  std::vector<Array> results;
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && !run->stages.empty())
      results.push_back(run->stages.rbegin()->second.values);
  }
  return results;
}

/// The coarsest format among the runs that have been made, if there are any.
std::optional<NumberFormat> given_format(const ArrayRequest& request) {
  std::optional<NumberFormat> format;
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (run == nullptr || run->stages.empty()) continue;
    const NumberFormat own =
        run->precision ? format_of(*run->precision) : evident_format(run->stages.rbegin()->second.values);
    format = coarser(format.value_or(own), own);
  }
  return format;
}

/// The half precision that two or more results all have, though they were saved wider. In only one of them,
/// it would be a fault.
std::optional<NumberFormat> shared_half_precision(const std::vector<Array>& results) {
  for (const NumberFormat& format : {float16_format, bfloat16_format}) {
    const auto shows_it = [&](const Array& result) {
      return stored_format(result).bits >= float32_format.bits && !stored_format(result).has_fixed_step() &&
             was_rounded_to(result, format);
    };
    if (results.size() > 1 && std::ranges::all_of(results, shows_it)) return format;
  }
  return std::nullopt;
}

/// Nobody who puts float64 in and takes float64 out expects float32's rounding, unless they say so.
bool is_float64_throughout(const Array& input, const std::vector<Array>& results) {
  const auto is_float64 = [](const Array& values) { return stored_format(values) == float64_format; };
  return !input.empty() && !results.empty() && is_float64(input) &&
         std::ranges::all_of(results, is_float64) && evident_format(input) == float64_format;
}

bool has_live_side(const ArrayRequest& request) { return std::ranges::any_of(request.sides, is_live); }

/// Fills in what the sides settle of an experiment's open choices.
Experiment suited_to_sides(const ArrayRequest& request, std::vector<std::string>& notes) {
  Experiment experiment = request.experiment;
  if (experiment.transform || experiment.centered) return experiment;
  const Experiment usual = with_defaults(experiment, request.operands);
  const Array& input = request.operands.input;
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && run->stages.contains(Stage::output)) {
      const Array& output = run->stages.at(Stage::output).values;
      const bool is_whole = output.size() == input.size();
      if (usual.operation == Operation::fft && is_whole && !experiment.packing)
        experiment.transform = Transform::c2c;
    } else if (run == nullptr && EngineName::parse(std::get<std::string>(side)).gpus.size() > 1 &&
               usual.transform == Transform::r2c &&
               element_count(lengths_along(input.shape(), usual.axes)) == input.size() &&
               usual.axes.size() == 1) {
      notes.emplace_back(
          "cuFFT spreads a single 1-D transform over several GPUs only as c2c, so every engine ran that.");
      experiment.transform = Transform::c2c;
      break;
    }
  }
  return experiment;
}

}  // namespace

std::optional<NumberFormat> format_of_results(const ArrayRequest& request) {
  const std::vector<Array> results = given_results(request);
  const auto stated = request.experiment.format();
  if (stated) return stated->has_fixed_step() ? with_saved_step(*stated, results) : *stated;
  const bool are_files = std::ranges::all_of(
      request.sides, [](const Side& side) { return !is_live(side) && !std::get<Run>(side).precision; });
  if (are_files && !request.input_is_set_aside && is_float64_throughout(request.operands.input, results))
    return float64_format;
  const auto half = shared_half_precision(results);
  return half ? half : given_format(request);
}

PipelineOptions pipeline_options(const ArrayRequest& request, const std::string& engine) {
  if (request.executions.value_or(1) < 1)
    throw InputError("A plan must be executed at least once: give --repeat 1 or more.");
  using enum EngineName::Kind;
  const EngineName::Kind kind = EngineName::parse(engine).kind;
  const bool is_judged = request.preview.empty();
  // Repeats look for races, stale work areas and failing cards, which a CPU library does not have.
  const int usual = kind == fftw || kind == opencv ? 1 : 2;
  return {.executions = is_judged && kind != reference ? request.executions.value_or(usual) : 1,
          .is_judged = is_judged,
          .with_permuted = request.with_permuted};
}

Comparison prepared_comparison(const ArrayRequest& request) {
  if (request.sides.empty()) throw InputError("There is nothing to compare: name an engine or a file.");
  Comparison comparison{.executions = request.executions,
                        .left_out = request.left_out,
                        .notes = request.notes,
                        .stated = request.experiment,
                        .operands = request.operands,
                        .acceptable = request.accepted,
                        .reference = request.reference,
                        .obstacle = request.obstacle,
                        .measured_limits = request.limits,
                        .history = request.history,
                        .faults = request.faults};
  const std::vector<Array> results = given_results(request);
  refuse_contradicted_results(request.experiment, request.operands.input, results);
  for (const Array& array : {request.operands.input, request.operands.kernel})
    std::ranges::copy(array.metadata().notices(), std::back_inserter(comparison.notes));
  for (const Array& result : results)
    std::ranges::copy(result.metadata().warnings, std::back_inserter(comparison.notes));
  std::ranges::copy(left_out_of_files(request), std::back_inserter(comparison.left_out));
  const auto format = format_of_results(request);
  const bool is_stated = request.experiment.format().has_value();
  if (const auto half = is_stated ? std::nullopt : shared_half_precision(results))
    comparison.assumed.push_back(Option{"--precision", option_name(*half)}.text());

  if (request.input_is_set_aside || (request.operands.input.empty() && !has_live_side(request))) {
    // Results may come from any number of rounds of any operation.
    Experiment one_round = request.experiment;
    one_round.iterations = std::min(1, one_round.iterations);
    refuse_contradictions(one_round);
    comparison.format = format.value_or(float32_format);
    return comparison;
  }
  Experiment experiment = suited_to_sides(request, comparison.notes);
  if (!is_stated && format)
    experiment.precision = *format == float64_format ? Precision::f64 : Precision::f32;
  comparison.problem = std::make_shared<Problem>(std::move(experiment), request.operands);
  comparison.format = format.value_or(format_of(comparison.problem->precision()));
  if (const auto given = is_stated && has_live_side(request) ? given_format(request) : std::nullopt)
    comparison.format = coarser(comparison.format, *given);
  require_memory(bytes_needed(*comparison.problem, request),
                 "Running " + format_shape(request.operands.input.shape()));
  return comparison;
}

}  // namespace fftscope
