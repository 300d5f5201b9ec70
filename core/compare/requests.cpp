#include "core/compare/requests.hpp"

#include <fmt/format.h>

#include "core/compare/file_attributes.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/run/experiment_options.hpp"
#include "core/run/kernels.hpp"
#include "core/run/memory_estimate.hpp"
#include "core/run/options.hpp"
#include "core/run/single_transform.hpp"
#include "core/run/stated_options.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {
namespace {

/// What two captures differ in that changes the exact result; empty if nothing does.
std::string essential_difference(const ArrayRequest& first, const Capture& other) {
  const Experiment& a = first.experiment;
  const Experiment& b = other.experiment;
  std::vector<std::string> parts;
  const auto check = [&](bool same, std::string part) {
    if (!same) parts.push_back(std::move(part));
  };
  check(same_bits(first.operands.input, other.operands.input),
        fmt::format("input values ({} against {})", short_name(a.input), short_name(b.input)));
  const auto name_if_known = [](auto value) {
    return value == decltype(value)::unknown ? "unknown" : name_of(value);
  };
  check(a.operation == b.operation,
        fmt::format("operation ({} against {})", name_if_known(a.operation), name_if_known(b.operation)));
  if (!a.steps.empty() || !b.steps.empty()) {
    const auto are_alike = [&](ExperimentStep own, const ExperimentStep& theirs) {
      const auto array_of = [](const Operands& operands, const ExperimentStep& step) {
        return operands.of_steps.contains(step.operand) ? operands.of_steps.at(step.operand) : Array();
      };
      if (!same_bits(array_of(first.operands, own), array_of(other.operands, theirs))) return false;
      if (own.names_source() && theirs.names_source()) own.operand = theirs.operand;
      return own == theirs;
    };
    check(std::ranges::equal(a.steps, b.steps, are_alike), "their steps");
    // Each of these changes how the steps are divided, and what they multiply by.
    check(a.format() == b.format() && a.transform == b.transform,
          "the precision or the kind of transform of their steps");
  }
  if (a.operation == Operation::convolve && b.operation == Operation::convolve) {
    const bool same_kernel =
        NamedKernel::parse(a.kernel)
            ? a.kernel == b.kernel
            : !other.operands.kernel.empty() && same_bits(first.operands.kernel, other.operands.kernel);
    check(same_kernel && a.kernel_domain == b.kernel_domain,
          fmt::format("kernel ({} against {})", short_name(a.kernel), short_name(b.kernel)));
    check(a.mode == b.mode,
          fmt::format("mode ({} against {})", name_if_known(a.mode), name_if_known(b.mode)));
    check(a.padded == b.padded, "padding");
    check((a.kernel_origin == KernelOrigin::corner) == (b.kernel_origin == KernelOrigin::corner),
          "the kernel's origin");
  }
  check(a.axes == b.axes, "axes");
  check(std::tie(a.centered, a.input_shift, a.output_shift) ==
            std::tie(b.centered, b.input_shift, b.output_shift),
        "centring");
  check(a.norm.value_or(Norm::backward) == b.norm.value_or(Norm::backward) &&
            a.orthogonalize == b.orthogonalize,
        "scaling");
  check(a.lengths == b.lengths, "the lengths of the transform");
  check(a.keep.value_or(Keep::complex) == b.keep.value_or(Keep::complex) && a.packing == b.packing,
        "what they keep of the result");
  check(a.length == b.length && (a.transform == Transform::c2r) == (b.transform == Transform::c2r),
        "real length");
  check(a.edits == b.edits && a.symmetry == b.symmetry, "k-space edits");
  check(a.iterations == b.iterations, "number of iterations");
  return listed(parts);
}

void merge_capture(ArrayRequest& request, const Capture& capture, const std::string& first_name,
                   const std::string& name) {
  if (const std::string difference = essential_difference(request, capture); !difference.empty()) {
    request.obstacle = fmt::format(
        "{} and {} are not the same experiment: they differ in {}. Replay one capture on the other machine "
        "instead.",
        first_name, name, difference);
    request.left_out.push_back(request.obstacle);
    return;
  }
  Experiment& experiment = request.experiment;
  const Experiment& other = capture.experiment;
  std::vector<std::string> parts;
  if (experiment.format() != other.format()) parts.emplace_back("precision");
  if (experiment.transform != other.transform) parts.emplace_back("kind of transform");
  if (experiment.placement != other.placement) parts.emplace_back("placement");
  if (!parts.empty())
    request.notes.push_back(
        fmt::format("The experiments of {} and {} differ in {}, which can change only the rounding.",
                    first_name, name, listed(parts)));
  const auto format = experiment.format();
  experiment.set_format(format && other.format() ? std::optional(coarser(*format, *other.format()))
                                                 : std::nullopt);
  experiment.transform = std::max(experiment.transform, other.transform);
}

/// What the user states of a capture's results is added to what the capture says, and must not contradict it.
void add_stated(ArrayRequest& request, const Experiment& stated, const std::string& name) {
  const bool has_engines = std::ranges::any_of(
      request.sides, [](const Side& side) { return std::get<Run>(side).origin != Run::Origin::file; });
  Experiment saved = request.experiment;
  if (has_engines) saved.norm = saved.norm.value_or(Norm::backward);
  const std::vector<Option> known = options_of(saved);
  for (const Option& option : options_of(stated)) {
    if (std::ranges::count(known, option) > 0) continue;
    const auto other = std::ranges::find(known, option.flag, &Option::flag);
    // An engine's run is described in full, and only what it is held to can still be chosen.
    const bool is_described = has_engines || (other != known.end() && !request.operands.input.empty());
    if (is_described && option.flag != "--tolerance") {
      throw InputError(fmt::format(
          "{} contradicts {}, which was made {}. Leave it out, or name the capture's arrays, as in "
          "{}::runs/0/output.",
          option.text(), name, other != known.end() ? "with " + other->text() : "without it", name));
    }
    experiment_option(option.flag.substr(2))
        ->apply(request.experiment, option.value.empty() ? "yes" : option.value);
  }
}

Operands operands_of(const Request& asked) {
  if (asked.stated.input.empty()) return {};
  Operands operands{
      asked.operands.input.empty() ? load_array(asked.stated.input, asked.access) : asked.operands.input,
      asked.operands.kernel.empty() ? load_kernel(asked.stated, asked.access) : asked.operands.kernel};
  if (operands.input.empty())
    throw InputError(asked.stated.input + " has no elements, so it cannot be the input.");
  return operands;
}

/// Nothing else in the answer shows which conventions the capture of a single transform was judged by.
void note_captured_transform(ArrayRequest& request, const std::string& name) {
  const auto is_from_engine = [](const Side& side) {
    return std::get<Run>(side).origin != Run::Origin::file;
  };
  const Operation operation = request.experiment.operation;
  if ((operation != Operation::fft && operation != Operation::ifft) || request.operands.input.empty() ||
      !std::ranges::all_of(request.sides, is_from_engine))
    return;
  request.notes.push_back(fmt::format("{} is judged by the options that it was made with: {}.", name,
                                      transform_options(Problem(request.experiment, request.operands))));
}

/// Joins the user's input and options with those of the capture that `request` was begun from.
void add_to_capture(ArrayRequest& request, const Request& asked, const std::string& name) {
  const Operands operands = operands_of(asked);
  if (request.operands.input.empty() && !operands.input.empty()) {
    const Experiment saved = std::exchange(request.experiment, asked.stated);
    if (!asked.stated.format()) request.experiment.set_format(saved.format());
    if (!asked.stated.keep) request.experiment.keep = saved.keep;
    request.operands = operands;
    return;
  }
  const Array& own = request.operands.input;
  if (!operands.input.empty() && !same_bits(converted(operands.input, own.type()), own))
    throw InputError(fmt::format("{} holds its own input, and {} is another: leave out --input.", name,
                                 asked.stated.input));
  add_stated(request, asked.stated, name);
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
    add_to_capture(request, asked, first_capture);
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
