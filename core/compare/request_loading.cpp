#include "core/compare/request_loading.hpp"

#include "core/compare/capture_merging.hpp"
#include "core/compare/file_attributes.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/run/kernels.hpp"
#include "core/run/memory_estimate.hpp"
#include "core/run/single_transform.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {
namespace {

Operands operands_of(const Request& asked) {
  if (asked.stated.input.empty()) return {};
  Operands operands{
      asked.operands.input.empty() ? load_array(asked.stated.input, asked.access) : asked.operands.input,
      asked.operands.kernel.empty() ? load_kernel(asked.stated, asked.access) : asked.operands.kernel};
  if (operands.input.empty())
    throw InputError(asked.stated.input + " has no elements, so it cannot be the input.");
  return operands;
}

}  // namespace

void add_engines(ArrayRequest& request, std::vector<std::string> engines) {
  if (engines.empty()) {
    DefaultEngines defaults = default_engines();
    engines = std::move(defaults.names);
    // FFTW has no half precision, so the GPU is judged by the reference alone.
    if (request.experiment.narrow_format && defaults.note.empty()) engines.erase(engines.begin());
    if (!defaults.note.empty()) request.notes.push_back(defaults.note);
  }
  for (const std::string& engine : engines) {
    request.sides.emplace_back(EngineName::parse(engine).kind == EngineName::Kind::reference
                                   ? std::string(reference_engine)
                                   : engine);
  }
  if (request.sides.size() == 1) request.sides.emplace_back(std::string(reference_engine));
}

ArrayRequest run_request(const Experiment& experiment, const std::vector<std::string>& engines,
                         Access access) {
  ArrayRequest request{experiment};
  add_engines(request, engines);
  // Making a large pattern takes long, so one that cannot be run even in float32 is refused first.
  if (const Source source = Source::parse(experiment.input); source.is_pattern() && source.shape) {
    require_memory((1 + arrays_needed(request)) * element_count(*source.shape) * float32.bytes(),
                   "Running " + format_shape(*source.shape));
  }
  request.operands = load_operands(experiment, access);
  return request;
}

ArrayRequest capture_request(const Capture& capture) {
  ArrayRequest request{capture.experiment, capture.operands, {capture.runs.begin(), capture.runs.end()}};
  request.reference = {capture.reference_source, capture.reference};
  for (const std::string& name : capture.accepted)
    std::ranges::copy(conventions_named(name), std::back_inserter(request.accepted));
  return request;
}

ArrayRequest load_arrays(const Request& asked) {
  const std::vector<std::string> sources = asked.sources();
  ArrayRequest request{asked.stated};
  std::string first_capture;
  for (const auto& [source, buffer] : asked.results) {
    if (buffer || !is_capture(source)) {
      request.sides.emplace_back(file_run(source, buffer ? *buffer : load_array(source, asked.access)));
      continue;
    }
    const Capture capture = read_capture(source);
    const bool is_ambiguous = std::ranges::count(sources, short_name(source), short_name) > 1;
    const std::string name = is_ambiguous ? source : short_name(source);
    if (first_capture.empty()) {
      first_capture = name;
      std::vector<Side> earlier = std::move(request.sides);
      request = capture_request(capture);
      request.sides = std::move(earlier);
    } else if (request.obstacle.empty()) {
      merge_capture(request, capture, first_capture, name);
    }
    for (Run run : capture.runs) {
      // The reference is computed afresh, and is the same everywhere.
      if (run.engine == reference_engine && asked.results.size() > 1 && capture.runs.size() > 1) continue;
      if (asked.results.size() > 1) run.label += " in " + name;
      request.sides.emplace_back(std::move(run));
    }
  }
  if (!request.obstacle.empty()) {
    request.operands = {};
    request.experiment = {};
  } else if (first_capture.empty()) {
    request.operands = operands_of(asked);
  } else {
    add_to_capture(request, asked.stated, operands_of(asked), first_capture);
    note_captured_transform(request, first_capture);
  }

  if (!asked.accepted.empty()) request.accepted = asked.accepted;
  if (const auto& [name, buffer] = asked.reference; !name.empty())
    request.reference = buffer ? GivenReference{name, *buffer} : load_reference(name, asked.access);
  if (asked.limits.contains("")) request.limits = asked.limits.at("");
  pair_columns_by_name(request);
  if (asked.spread)
    apply_spread(request, *asked.spread, short_name(Source::parse(asked.results.front().name).path));
  return request;
}

std::vector<std::string> sources_of(const Comparison& comparison) {
  std::vector<std::string> sources;
  if (const auto& asked = comparison.request) {
    sources = asked->sources();
    sources.insert(sources.end(), {asked->stated.input, asked->stated.kernel, asked->reference.name});
  }
  sources.insert(sources.end(),
                 {comparison.stated.input, comparison.stated.kernel, comparison.reference.source});
  std::ranges::copy(step_sources(comparison.stated), std::back_inserter(sources));
  return sources;
}

Capture capture_of(const Comparison& comparison) {
  Capture capture{comparison.stated,
                  comparison.operands,
                  comparison.runs,
                  comparison.reference.values,
                  {},
                  names_of(comparison.acceptable),
                  sources_of(comparison)};
  if (const auto& steps = comparison.steps) {
    std::tie(capture.experiment, capture.operands, capture.runs) =
        std::tie(steps->chain->experiment, steps->chain->operands, steps->whole_runs);
  } else if (comparison.problem && comparison.assumed.empty()) {
    // What was inferred stays open, or a guess would come back as a statement.
    capture.experiment = comparison.problem->experiment;
    capture.operands = comparison.problem->operands;
  } else if (comparison.operands.input.empty()) {
    capture.experiment = {.operation = Operation::unknown,
                          .axes = comparison.stages.empty() ? Axes() : comparison.stages.back().pair.axes,
                          .iterations = comparison.stated.iterations,
                          .keep = comparison.stated.keep,
                          .tolerance = comparison.stated.tolerance};
    capture.experiment.set_format(comparison.stated.format());
    capture.operands = {};
  }
  return capture;
}

GivenReference load_reference(const std::string& source, Access access) {
  if (source.empty()) return {};
  GivenReference reference{source, load_array(source, access)};
  if (reference.values.empty()) throw InputError(source + " has no elements, so it cannot be the reference.");
  return reference;
}

}  // namespace fftscope
