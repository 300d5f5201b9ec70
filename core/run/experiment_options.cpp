#include "core/run/experiment_options.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

int whole_number(std::string_view option, const std::string& text) {
  const auto number = to_integer(text);
  if (!number || *number != static_cast<int>(*number))
    throw InputError(fmt::format("--{} needs a whole number, not '{}'.", option, text));
  return static_cast<int>(*number);
}

template <class Enum>
ExperimentOption choice_option(const std::string& name, std::optional<Enum> Experiment::*part,
                               const std::string& description) {
  return {name, fmt::format("{}", fmt::join(Names<Enum>::values, "|")), description,
          [part](Experiment& e, const std::string& text) { e.*part = from_name<Enum>(text); }};
}

}  // namespace

const std::vector<ExperimentOption>& experiment_options() {
  using Text = const std::string&;
  static const std::vector<ExperimentOption> options{
      {"op", "NAME",
       "convolve, fft, ifft or roundtrip; compare also knows hfft, ihfft, dct1 to dst4 and idct1 to idst4",
       [](Experiment& e, Text text) { e.operation = from_name<Operation>(text); }},
      {"kernel", "SOURCE|NAME:ARGS",
       "A file, or gaussian:2 box:5 disk:8 sobel-x laplacian sharpen:1 motion:15,30 delta "
       "lowpass:0.2 highpass:0.1 bandpass:0.1,0.3 poisson",
       [](Experiment& e, Text text) { e.kernel = text; }},
      {"step", "'NAME ARGS'",
       "In place of --op, and as often as you like: convolve, correlate, wiener, richardson-lucy, filter, "
       "fft, ifft, nufft, nufft-adjoint, gridding, or a k-space edit such as lowpass",
       [](Experiment& e, Text text) { e.steps.push_back(ExperimentStep::parse(text)); }, true},
      {"kernel-domain", "space|frequency", "Of a kernel file",
       [](Experiment& e, Text text) { e.kernel_domain = from_name<Domain>(text); }},
      {"mode", "circular|same|full|valid", "The boundary; default circular",
       [](Experiment& e, Text text) { e.mode = from_name<Mode>(text); }},
      choice_option("kernel-origin", &Experiment::kernel_origin,
                    "Of a circular convolution; corner is ifft(fft(x) * fft(kernel))"),
      {"axes", "0,1", "The transformed axes; the others are a batch",
       [](Experiment& e, Text text) {
         e.axes.clear();
         for (Text axis : split(text, ',')) e.axes.push_back(whole_number("axes", axis));
       }},
      {"centered", "", "ifftshift, then the transform, then fftshift, as in MRI",
       [](Experiment& e, Text text) { e.centered = is_yes(text); }},
      choice_option("norm", &Experiment::norm,
                    "Which direction is divided by N: NumPy's three choices, or none as in cuFFT and FFTW"),
      {"size", "N,M", "The transform's lengths, where the input is padded with zeros or cut",
       [](Experiment& e, std::string text) {
         std::ranges::replace(text = lower_case(text), 'x', ',');
         e.lengths.clear();
         for (Text length : split(text, ',')) e.lengths.push_back(whole_number("size", length));
       }},
      choice_option("keep", &Experiment::keep, "What the results hold of each value"),
      choice_option("shift-input", &Experiment::input_shift, "A shift before the transform"),
      choice_option("shift-output", &Experiment::output_shift, "A shift after the transform"),
      choice_option("packing", &Experiment::packing, "How a real transform's half spectrum is stored"),
      choice_option("orthogonalize", &Experiment::orthogonalize,
                    "Whether a DCT or DST weights its first or last term; default yes with --norm ortho"),
      {"precision", "f32|f64|f16|bf16|q15|q31",
       "What the work is done in, whatever it is saved as; default f64 for float64 data",
       [](Experiment& e, Text text) { e.set_format(format_named(text)); }},
      {"tolerance", "1e-5",
       "The relative L2 accuracy of an approximate method, such as a NUFFT, which becomes the limit",
       [](Experiment& e, Text text) {
         e.tolerance = to_number(text).value_or(0);
         if (e.tolerance <= 0)
           throw InputError("--tolerance needs a number above zero, such as 1e-5, not '" + text + "'.");
       }},
      choice_option("transform", &Experiment::transform, "Default: r2c for real data"),
      {"in-place", "", "Transform in place",
       [](Experiment& e, Text text) {
         e.placement = is_yes(text) ? Placement::in_place : Placement::out_of_place;
       }},
      {"length", "N", "The real length of a C2R transform",
       [](Experiment& e, Text text) {
         e.length = whole_number("length", text);
         if (e.length < 1) throw InputError("--length needs a number above zero.");
       }},
      {"iterations", "N", "Feed the output back in, and follow the error",
       [](Experiment& e, Text text) { e.iterations = whole_number("iterations", text); }}};
  return options;
}

const ExperimentOption* experiment_option(std::string_view name) {
  const auto found = std::ranges::find(experiment_options(), name, &ExperimentOption::name);
  return found == experiment_options().end() ? nullptr : &*found;
}

bool is_yes(const std::string& value) {
  return choose_name(value, name_list("no", "yes"), "value of a flag") == 1;
}

void StatedExperiment::state(const ExperimentOption& option, const std::string& value) {
  Experiment trial;
  option.apply(trial, value);
  values_.emplace_back(&option, value);
}

bool StatedExperiment::has(std::string_view option) const {
  return std::ranges::any_of(values_, [&](const auto& value) { return value.first->name == option; });
}

Experiment StatedExperiment::stated_over(const Experiment& defaults) const {
  Experiment experiment = saved_ ? experiment_from_json(*saved_, defaults) : defaults;
  if (has("step")) experiment.steps.clear();
  for (const auto& [option, value] : values_) option->apply(experiment, value);
  if (!experiment.steps.empty() && (has("op") || has("kernel")))
    throw InputError(
        "Steps take the place of --op and --kernel: say it as one more, such as --step 'convolve "
        "gaussian:2'.");
  if (has("op") && has("kernel") && experiment.operation != Operation::convolve)
    throw InputError("--op " + name_of(experiment.operation) + " uses no kernel: leave out one of the two.");
  if (has("kernel")) experiment.operation = Operation::convolve;
  return experiment;
}

Experiment StatedExperiment::to_run() const {
  Experiment experiment = stated_over({});
  if (!has_operation() && describes_one_transform(experiment)) experiment.operation = Operation::fft;
  return experiment;
}

Experiment StatedExperiment::of_results(const std::string& input) const {
  Experiment experiment = stated_over({.operation = Operation::unknown, .mode = Mode::unknown});
  if (!input.empty()) experiment.input = input;
  // A saved experiment that has a kernel and no operation is a convolution too.
  const bool names_kernel = !stated_over({.kernel = ""}).kernel.empty();
  if (experiment.operation == Operation::unknown && names_kernel &&
      stated_over({}).operation == Operation::convolve)
    experiment.operation = Operation::convolve;
  const bool has_boundary =
      experiment.operation == Operation::convolve && experiment.kernel_domain == Domain::space;
  if (experiment.mode == Mode::unknown && !has_boundary) experiment.mode = Mode::circular;
  if (has("kernel") && experiment.input.empty())
    throw InputError("A kernel helps only together with the input: add --input.");
  return experiment;
}

}  // namespace fftscope
