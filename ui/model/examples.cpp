#include "ui/model/examples.hpp"

#include <QTemporaryFile>

#include "core/compare/request_loading.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "ui/model/modes.hpp"
#include "ui/model/scene.hpp"

namespace fftscope::ui {
namespace {

Experiment withSteps(Experiment experiment, std::initializer_list<std::string_view> steps) {
  std::ranges::transform(steps, std::back_inserter(experiment.steps), ExperimentStep::parse);
  return experiment;
}

ArrayRequest recordedGpuRequest() {
  const std::unique_ptr<QTemporaryFile> file(QTemporaryFile::createNativeFile(":/examples/gpu.h5"));
  if (!file || !file->flush())
    throw InputError("The example cannot be unpacked: check that the temporary folder has room.");
  ArrayRequest request = capture_request(read_capture(file->fileName().toStdString()));
  request.sides = {"fftw", request.sides.front()};
  return request;
}

constexpr const char* head = "pattern:phantom::shape=512x512";
constexpr const char* smallHead = "pattern:phantom::shape=256x256";
constexpr const char* complexHead = "pattern:phantom::shape=256x256,dtype=complex64";

/// Examples of what transforms and filters do.
std::vector<Example> lessons() {
  using enum Edit::Kind;
  using enum Arrangement;
  return {
      {.name = "start",
       .group = "Start",
       .title = "A live convolution",
       .experiment = {.input = "pattern:scene::shape=288x512,dtype=complex64", .kernel = "gaussian:1"}},
      {"gpu", "Start", "A real GPU beside the CPU",
       "A head phantom blurred by FFT convolution: here on your CPU, and recorded on an NVIDIA GPU. They "
       "differ only in their last bits."},
      {"blur",
       "Convolution",
       "Blur",
       "Blurring multiplies the spectrum by the kernel's, which fades the high frequencies far from the "
       "middle. Press ↑ and ↓ to change the kernel's size.",
       {.input = head, .kernel = "disk:6"},
       {},
       {},
       explore},
      {"sharpen",
       "Convolution",
       "Sharpen",
       "Sharpening lifts the high frequencies, so every edge overshoots on both sides. Press ↑ and ↓ to "
       "change the amount.",
       {.input = "pattern:phantom::shape=192x192", .kernel = "sharpen:0.5"},
       {},
       {},
       explore},
      {.name = "wiener",
       .group = "Steps",
       .title = "Undoing a blur",
       .caption =
           "The head is blurred, gets a little noise, and is restored by Wiener's filter. Too small a "
           "balance magnifies the noise, and too large a one leaves the blur. Press ↑ and ↓ to change it.",
       .experiment = withSteps({.input = smallHead},
                               {"convolve gaussian:2.5", "noise 0.01", "wiener gaussian:2.5 0.001"}),
       .arrangement = explore},
      {.name = "richardson-lucy",
       .group = "Steps",
       .title = "Sharpening, step by step",
       .caption =
           "Richardson-Lucy blurs its estimate, compares that with the data, and corrects it. Each iteration "
           "brings back finer detail, and none makes it negative. Press ↑ and ↓ for more or fewer.",
       .experiment =
           withSteps({.input = smallHead}, {"convolve gaussian:3", "richardson-lucy gaussian:3 19"}),
       .arrangement = explore},
      {.name = "derivative",
       .group = "Steps",
       .title = "A derivative's Nyquist bin",
       .caption = "The slope of a real picture is real, yet here is an imaginary part. The Nyquist bin is "
                  "both +½ and −½ cycle per sample, and a complex transform takes it for −½. Under "
                  "Advanced, set Transform to Real, which zeroes it.",
       .experiment = withSteps({.input = "pattern:phantom::shape=64x64", .transform = Transform::c2c},
                               {"filter 2*pi*i*kx"}),
       .arrangement = explore,
       .component = Component::imaginary},
      {.name = "streaks",
       .group = "Steps",
       .title = "Streaks from too few spokes",
       .caption =
           "k-space is sampled along spokes, and gridded into a picture again. This one needs 402 of them, "
           "and with fewer the gaps between them become streaks. Press ↑ and ↓ to add or remove spokes.",
       .experiment = withSteps({.input = smallHead}, {"nufft radial:32", "gridding"}),
       .arrangement = explore},
      {"ringing",
       "MRI",
       "Ringing",
       "A scanner measures only the middle of k-space. Cutting it off sharply makes every edge ring. Press ↑ "
       "and ↓ to move the cut.",
       {.input = head, .operation = Operation::roundtrip, .edits = {{lowpass, 0.07}}},
       {},
       {},
       explore},
      {"aliasing",
       "MRI",
       "Aliasing",
       "Measuring every second line halves the scan time, and folds the picture onto itself. Press ↑ and ↓ "
       "to skip more lines or fewer.",
       {.input = "pattern:phantom::shape=256x256",
        .operation = Operation::roundtrip,
        .edits = {{undersample, 2}}},
       {},
       {},
       explore},
      {"spike",
       "MRI",
       "A spike",
       "One bad sample in k-space is one wave across the whole picture. Its distance from the middle sets "
       "how close the stripes are.",
       {.input = head,
        .operation = Operation::roundtrip,
        .edits = {{.kind = spike, .amount = 0.25, .points = {{0.03, 0.05}}}}},
       {},
       {},
       explore},
      {.name = "filling",
       .group = "MRI",
       .title = "Filling k-space",
       .caption =
           "A radial scan measures k-space one spoke at a time. Every spoke crosses the middle, so the whole "
           "picture is there from the start, and only its streaks have to fade.",
       .experiment = {.input = "pattern:phantom::shape=256x256"},
       .scan = Acquisition{FillOrder::radial, 0.02}}};
}

/// Examples of how results come to differ.
std::vector<Example> differences() {
  using enum Arrangement;
  return {
      {"scrambled",
       "Five stories",
       "Right in k-space, scrambled after the inverse",
       "Injected fault. Several GPUs keep a spectrum in slabs. Both spectra look right when copied out, but "
       "their product pairs the wrong bins.",
       {.input = complexHead, .kernel = "gaussian:1"},
       {"fftw", "injected:gpu-order"},
       Stage::output,
       compare,
       Component::magnitude},
      {"large-difference",
       "Five stories",
       "A large difference that is only rounding",
       "Two libraries transform one 16-bit image, and differ by hundreds. The zero-frequency bin is near "
       "1e10, where float32 moves in steps of 1024.",
       {.input = "pattern:phantom::shape=1000x1000,gain=65535", .operation = Operation::fft},
       {"fftw", "reference"},
       {},
       compare,
       Component::magnitude},
      {"drift",
       "Five stories",
       "Late digits that drift",
       "A 128³ real transform goes there and back in place, again and again. The error grows with each "
       "round, and stays under what rounding can accumulate.",
       {.input = "pattern:phantom::shape=128x128x128",
        .operation = Operation::roundtrip,
        .axes = {0, 1, 2},
        .placement = Placement::in_place,
        .iterations = 12}},
      {"sometimes",
       "Five stories",
       "Right only on some runs",
       "Injected fault. A batch of 1-D transforms is read before one GPU has finished. The first execution "
       "is right, so only repeating the plan shows it.",
       {.input = "pattern:zone-plate::shape=256x256,dtype=complex64",
        .operation = Operation::fft,
        .axes = {1}},
       {"fftw", "injected:stale-block"},
       {},
       compare,
       Component::real},
      {"idle",
       "Five stories",
       "Nothing computed the second time",
       "Injected fault, as in cuFFT 10.3. At length 1001472 = 2¹¹·3·163 a plan works once, and then reports "
       "success without writing anything.",
       {.input = "pattern:phantom::shape=1001472", .operation = Operation::fft},
       {"fftw", "injected:idle-repeats"},
       {},
       compare,
       Component::magnitude},
      {"unscaled",
       "Common bugs",
       "A missing 1/N",
       "Injected fault. Neither cuFFT nor FFTW divides its inverse by N, as numpy does. Press U to undo it.",
       {.input = head, .kernel = "gaussian:2"},
       {"fftw", "injected:unnormalised"}},
      {"direction",
       "Common bugs",
       "The wrong direction",
       "Injected fault. A forward transform ran with the inverse's sign, so the magnitudes look right and "
       "the phases do not. Press U to undo it.",
       {.input = complexHead, .operation = Operation::fft},
       {"fftw", "injected:wrong-direction"}},
      {"correlation",
       "Common bugs",
       "Correlation for convolution",
       "Injected fault. The kernel is flipped, which no symmetric kernel would reveal. With this one, "
       "every edge changes sign.",
       {.input = head, .kernel = "sobel-x"},
       {"fftw", "injected:flipped-kernel"},
       Stage::output},
      {"bad-bin",
       "Common bugs",
       "One bad bin",
       "Injected fault. One bin among a million is wrong, and still shows when zoomed out. Press G to go "
       "there, and F to come back.",
       {.input = "pattern:phantom::shape=1024x1024,dtype=complex64", .operation = Operation::fft},
       {"fftw", "injected:bad-bin"},
       {},
       compare,
       Component::magnitude}};
}

}  // namespace

const std::vector<Example>& examples() {
  static const std::vector<Example> list = [] {
    std::vector<Example> all = lessons();
    std::ranges::move(differences(), std::back_inserter(all));
    return all;
  }();
  return list;
}

const Example& exampleNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Example& example : examples()) names.push_back(example.name);
  return examples()[choose_name(name, names, "example")];
}

DocumentState loadExample(const Example& example) {
  const std::string& input = example.experiment.input;
  DocumentState state{.title = example.title,
                      .caption = example.caption,
                      .example = example.name,
                      .operandsAreStored = input.empty()};
  Content& content = state.display->content = {.arrangement = example.arrangement, .stage = example.stage};
  if (example.component) content.components = onlyComponent(*example.component);
  if (!example.scan) {
    state.request = input.empty() ? recordedGpuRequest() : run_request(example.experiment, example.engines);
    if (&example != examples().data()) return state;
    content.components[Component::phase] = false;
    if (source_of(state.request.sides.back()) == reference_engine)
      state.caption =
          "No GPU was found, so B is FFTW in a higher precision. Examples has a run that was recorded on an "
          "H100.";
    return state;
  }
  state.mode = WindowMode::view;
  view(state.viewing, input, load_array(input));
  for (AxisChoice& axis : state.viewing.spec.axes) axis.fourier = true;
  state.viewing.spec.acquisition = *example.scan;
  content.playing = Content::scan;
  return state;
}

}  // namespace fftscope::ui
