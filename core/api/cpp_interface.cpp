#include "core/api/cpp_interface.hpp"

#include <fmt/ranges.h>

#include "core/array/json_text.hpp"
#include "core/compare/compare.hpp"
#include "core/report/outcome.hpp"
#include "core/run/experiment_options.hpp"

namespace fftscope::api {
namespace {

template <class Real>
Array array_of_parts(const Real* parts, const Shape& shape, bool is_complex) {
  using Own = fftscope::Array;
  return {std::make_shared<const Own>(
      is_complex ? Own::copy_of(reinterpret_cast<const std::complex<Real>*>(parts), shape)
                 : Own::copy_of(parts, shape))};
}

fftscope::Array values_of(const Array& array) {
  return array.handle ? *std::static_pointer_cast<const fftscope::Array>(array.handle) : fftscope::Array();
}

/// Through the table of options, so that they mean here what they mean on the command line.
fftscope::Experiment stated_by(const Experiment& given, const Operands& operands) {
  StatedExperiment stated;
  const auto state = [&](std::string_view option, bool is_stated, const auto& value) {
    if (is_stated) stated.state(*experiment_option(option), fmt::format("{}", value));
  };
  const auto state_choice = [&](std::string_view option, const auto& choice) {
    if (choice) state(option, true, name_of(*choice));
  };
  const auto if_known = []<class Enum>(Enum value) {
    return value == Enum::unknown ? std::nullopt : std::optional(value);
  };

  state_choice("op", if_known(given.operation));
  state("kernel", !given.kernel.empty() || operands.kernel.handle,
        operands.kernel.handle ? "<kernel>" : given.kernel);
  state_choice("kernel-domain", if_known(given.kernel_domain));
  state_choice("mode", if_known(given.mode));
  state("axes", !given.axes.empty(), fmt::format("{}", fmt::join(given.axes, ",")));
  state("centered", given.centered, "yes");
  state_choice("precision", given.precision);
  state_choice("transform", given.transform);
  state("length", given.length != 0, given.length);
  state("iterations", given.iterations != 1, given.iterations);
  state_choice("norm", given.norm);
  state("size", !given.lengths.empty(), fmt::format("{}", fmt::join(given.lengths, ",")));
  state_choice("keep", given.keep);
  state_choice("shift-input", given.input_shift);
  state_choice("shift-output", given.output_shift);
  state_choice("packing", given.packing);
  state_choice("orthogonalize", given.orthogonalize);
  state_choice("kernel-origin", given.kernel_origin);
  state("tolerance", given.tolerance != 0, given.tolerance);
  return stated.of_results(operands.input.handle ? "input" : "");
}

std::vector<Cause> named_causes(const std::vector<fftscope::Cause>& causes) {
  std::vector<Cause> named(causes.size());
  std::ranges::transform(causes, named.begin(), [](const fftscope::Cause& cause) {
    return Cause{cause.name, cause.detail, cause.advice};
  });
  return named;
}

Answer answer_to(Request request, const std::vector<std::string>& accepted = {}) {
  request.accepted = conventions_named(fmt::format("{}", fmt::join(accepted, ",")));
  const WaitForAbandonedTasks wait;
  EnginePool pool;
  const Comparison comparison = fftscope::compare(pool, request);
  const Outcome outcome = outcome_of(comparison);
  const bool has_wrong_dump =
      comparison.kind == Comparison::Kind::folders && comparison.verdict() == Verdict::mismatch;
  return {comparison.verdict(),
          named_causes(comparison.causes),
          outcome.text,
          json_text(outcome.json),
          comparison.assumed,
          named_causes(comparison.accepted),
          comparison.all_left_out(),
          comparison.at_fault(),
          has_wrong_dump ? comparison.timeline.deciding_step().name : ""};
}

std::vector<GivenArray> results_of(const Array& a, const Array& b) {
  return {{"a", values_of(a)}, {"b", values_of(b)}};
}

}  // namespace

Array Array::of_parts(const float* parts, const Shape& shape, bool is_complex) {
  return array_of_parts(parts, shape, is_complex);
}
Array Array::of_parts(const double* parts, const Shape& shape, bool is_complex) {
  return array_of_parts(parts, shape, is_complex);
}

Answer compare(const Array& a, const Array& b, const Experiment& experiment, const Operands& operands,
               const std::vector<std::string>& accepted) {
  if (operands.input.handle && values_of(operands.input).empty())
    throw InputError("The input has no elements.");
  return answer_to({.results = results_of(a, b),
                    .stated = stated_by(experiment, operands),
                    .operands = {values_of(operands.input), values_of(operands.kernel)}},
                   accepted);
}

Answer compare_with_reference(const Array& a, const Array& b, const Array& reference,
                              const std::vector<std::string>& accepted) {
  if (values_of(reference).empty()) throw InputError("The reference has no elements.");
  return answer_to({.results = results_of(a, b), .reference = {"reference", values_of(reference)}}, accepted);
}

Answer compare_folders(const std::string& a, const std::string& b, const std::string& reference) {
  return answer_to({.results = given_sources({a, b}), .reference = {reference}});
}

}  // namespace fftscope::api
