#include "core/compare/interpretation.hpp"

#include "core/array/error.hpp"
#include "core/formats/source.hpp"
#include "core/run/single_transform.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {
namespace {

/// What it adds to the complexity to read a real array as complex values; nothing if its shape forbids that.
std::optional<int> complexity_of_joining(const Array& values) {
  if (values.is_complex() || values.size() < 4 || values.shape().back() % 2 == 1) return std::nullopt;
  return values.shape().back() == 2 ? 0 : 2;
}

/// Whether the result's large elements are the input's, times the scale that this round trip leaves.
bool resembles_round_trip(const Experiment& experiment, const Array& input, const Array& result) {
  constexpr double tolerance = 0.05;
  const double scale = experiment.norm == Norm::none
                           ? static_cast<double>(element_count(lengths_along(input.shape(), experiment.axes)))
                           : 1;
  const std::vector<Index> places = landmarks_of(input, 8);
  const auto agreeing = std::ranges::count_if(places, [&](Index i) {
    return modulus(result[i] - scale * input[i]) <= tolerance * scale * modulus(input[places.front()]);
  });
  return 4 * agreeing >= 3 * std::ssize(places);
}

}  // namespace

InterpretationSearch::InterpretationSearch(Experiment stated, const Operands& operands,
                                           std::vector<Array> results, const NumberFormat& format)
    : stated_(std::move(stated)),
      kernel_(operands.kernel),
      format_(format),
      inexactness_(stated_.tolerance + std::min(printing_error(operands.input), coarsest_usable_input)) {
  inputs_.push_back({ElementProbe(operands.input)});
  const auto input_joining = complexity_of_joining(operands.input);
  if (input_joining) inputs_.push_back({ElementProbe(as_complex_pairs(operands.input)), true});
  const auto add_result = [&](std::size_t index, Array values, int extra_complexity) {
    Result& result = results_.emplace_back(Result{index, std::move(values)});
    for (Input& input : inputs_)
      add_candidates(input, result, std::max(extra_complexity, input.is_joined ? *input_joining : 0));
  };
  for (std::size_t index = 0; index < results.size(); ++index) {
    add_result(index, results[index], 0);
    if (const auto joining = complexity_of_joining(results[index]))
      add_result(index, as_complex_pairs(results[index]), *joining);
  }
  std::ranges::stable_sort(candidates_, {},
                           [](const Candidate& candidate) { return candidate.complexity.total; });
}

void InterpretationSearch::add_candidates(Input& input, Result& result, int extra_complexity) {
  const Array& values = input.probe.input();
  try {
    for (Reading& reading : readings_of(stated_, values, result.values))
      candidates_.push_back(
          {reading.complexity.plus(extra_complexity), &input, &result, std::move(reading.spec)});
    for (ChainReading& reading : chain_readings_of(stated_, {values, kernel_}, result.values))
      candidates_.push_back(
          {reading.complexity.plus(extra_complexity), &input, &result, std::move(reading.experiment)});
  } catch (const InputError&) {
    return;  // The stated axes may be those of the results, which this input need not have.
  }
}

const ResultScreen& InterpretationSearch::screen_of(Result& result) const {
  if (!result.screen) result.screen.emplace(result.values, format_, inexactness_);
  return *result.screen;
}

bool InterpretationSearch::passes_screen(const Candidate& candidate) const {
  ElementProbe& probe = candidate.input->probe;
  if (const auto* spec = std::get_if<TransformSpec>(&candidate.work))
    return screen_of(*candidate.result).fits(probe, *spec);
  const auto& experiment = std::get<Experiment>(candidate.work);
  return experiment.operation == Operation::convolve ||
         resembles_round_trip(experiment, probe.input(), candidate.result->values);
}

Interpretation InterpretationSearch::interpretation_of(const Candidate& candidate) const {
  const Array& input = candidate.input->probe.input();
  Interpretation found{.operands = {input, kernel_}, .complexity = candidate.complexity};
  if (const auto* given = std::get_if<TransformSpec>(&candidate.work)) {
    // A whole spectrum judges a half one too, and leaves no part of a whole one unchecked.
    TransformSpec spec = *given;
    const auto is_whole = [&, shape = spec.resized_shape(input.shape())](const Result& result) {
      return result.values.size() == element_count(shape) &&
             result.values.is_complex() == candidate.result->values.is_complex();
    };
    const bool is_plain_half = spec.kind == TransformKind::r2c && spec.packing == Packing::none &&
                               spec.keep != Keep::phase && spec.input_shift == Shift::none &&
                               spec.output_shift == Shift::none && stated_.operation != Operation::ihfft;
    if (is_plain_half && (input.is_complex() || std::ranges::any_of(results_, is_whole)))
      spec.kind = TransformKind::c2c;
    found.experiment = completed_by(stated_, spec, input.shape());
  } else {
    found.experiment = std::get<Experiment>(candidate.work);
  }
  if (candidate.input->is_joined) found.experiment.input = with_item(stated_.input, "complex");
  return found;
}

std::optional<Interpretation> InterpretationSearch::first_proven(
    const std::vector<std::size_t>& results, const std::function<bool(const Interpretation&)>& prove,
    const std::stop_token& stop) {
  // Each proof costs a whole reference. Coarse results pass many screens, but are seldom large.
  Index proofs_left = std::clamp<Index>((Index{1} << 25) / inputs_.front().probe.input().size(), 6, 100);
  for (const Candidate& candidate : candidates_) {
    throw_if_stopped(stop);
    if (std::ranges::count(results, candidate.result->index) == 0 || !passes_screen(candidate)) continue;
    Interpretation found = interpretation_of(candidate);
    if (std::ranges::count(offered_, found.experiment) > 0) continue;
    offered_.push_back(found.experiment);
    if (prove(found)) return found;
    if (--proofs_left == 0) break;
  }
  return std::nullopt;
}

std::optional<Interpretation> InterpretationSearch::nearest(const std::stop_token& stop) {
  using Likeness = ResultScreen::Likeness;
  const Candidate* best = nullptr;
  Likeness best_likeness = Likeness::none;
  for (const Candidate& candidate : candidates_) {
    throw_if_stopped(stop);
    const auto* spec = std::get_if<TransformSpec>(&candidate.work);
    Likeness likeness = Likeness::none;
    if (spec != nullptr) likeness = screen_of(*candidate.result).likeness(candidate.input->probe, *spec);
    if (spec == nullptr && passes_screen(candidate)) likeness = Likeness::in_most_elements;
    if (likeness > best_likeness) std::tie(best, best_likeness) = std::pair(&candidate, likeness);
    if (best_likeness == Likeness::in_most_elements) break;
  }
  return best != nullptr ? std::optional(interpretation_of(*best)) : std::nullopt;
}

}  // namespace fftscope
