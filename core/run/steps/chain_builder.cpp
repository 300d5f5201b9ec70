#include "core/run/steps/chain_builder.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"
#include "core/run/steps/nufft.hpp"
#include "core/run/steps/part_list.hpp"
#include "core/run/steps/sampling.hpp"
#include "core/system/host_memory.hpp"
#include "core/transform/fourier.hpp"

namespace fftscope {
namespace {

/// Each length's middle, times `sign`.
Shape middles_of(Shape lengths, int sign) {
  for (Index& length : lengths) length = sign * (length / 2);
  return lengths;
}

Array times_factor(const Array& values, double factor) {
  return Array::generate(values.shape(), values.type(), [&](Index i) { return values[i] * factor; });
}

class ChainBuilder {
 public:
  ChainBuilder(const Chain& chain, const Form& input)
      : chain_(chain),
        experiment_(chain.experiment),
        parts_(chain.experiment, input),
        input_rms_(magnitude_of(chain.input).l2 / std::sqrt(points() * input.layout().batch)),
        is_of_real_picture_(input.outline.metadata().full_length > 0) {}

  std::vector<Part> build() && {
    for (std::size_t step = 0; step < chain_.steps.size(); ++step) {
      try {
        add(chain_.steps[step], step + 1 == chain_.steps.size());
      } catch (const InputError& error) {
        throw InputError(
            fmt::format("Step {}, {}, cannot run. {}", step + 1, chain_.steps[step].title(), error.what()));
      }
      parts_.end_step();
    }
    return std::move(parts_).finish();
  }

 private:
  using Kind = ExperimentStep::Kind;

  [[nodiscard]] const Form& form() const { return parts_.form(); }
  [[nodiscard]] double points() const { return static_cast<double>(element_count(form().lengths())); }
  [[nodiscard]] bool is_half_spectrum() const { return form().outline.metadata().full_length > 0; }
  [[nodiscard]] bool may_stay_real() const { return experiment_.transform != Transform::c2c; }
  [[nodiscard]] double factor_of(Direction direction, double points) const {
    return norm_factor(experiment_.norm.value_or(Norm::backward), direction, points);
  }
  [[nodiscard]] StepKernel kernel_of(const ExperimentStep& step) const {
    return {step, experiment_, chain_.operands, static_cast<int>(form().axes().size())};
  }

  void add(const ExperimentStep& step, bool is_last) {
    const bool is_noise = step.kind == Kind::edit && step.edit.kind == Edit::Kind::noise;
    const bool has_samples = form().outline.metadata().trajectory != nullptr;
    if (has_samples && !step.takes_samples() && !is_noise)
      throw InputError("Its input is samples that lie on no grid: put a gridding step before it.");
    if (!has_samples && step.takes_samples())
      throw InputError("Its input lies on a grid, and it takes the samples of a scan or of a nufft step.");
    switch (step.kind) {
      case Kind::convolve: return convolve("the convolution", kernel_of(step), may_stay_real());
      case Kind::correlate: return convolve("the correlation", kernel_of(step).mirrored(), may_stay_real());
      case Kind::wiener: return wiener(kernel_of(step), step.amount);
      case Kind::richardson_lucy: return richardson_lucy(kernel_of(step), static_cast<int>(step.amount));
      case Kind::filter: return filter(Formula(step.operand));
      case Kind::fft: return fft(is_last);
      case Kind::ifft: return ifft();
      case Kind::nufft: return nufft(sampling_of(step, chain_.operands, form().sizes()));
      case Kind::nufft_adjoint:
      case Kind::gridding:
        return nufft_adjoint(sampling_of(step, chain_.operands, form().outline), step.kind == Kind::gridding);
      case Kind::edit: break;
    }
    Edit edit = step.edit;
    // Two steps that state no seeds must not add the same noise.
    if (is_noise && edit.seed == 0) edit.seed = mixed_bits(unseeded_noises_++);
    form().is_in_kspace() ? edit_kspace(edit) : edit_picture(edit);
  }

  /// `values` has whole spectra with zero frequency first, or has the data's own bins.
  void combine_in_kspace(std::string name, Combination how, const Array& values) {
    Shape shape = values.shape();
    shape.back() = form().sizes().back();
    Shape shift =
        middles_of(form().sizes(), experiment_.centered && !form().outline.metadata().trajectory ? 1 : 0);
    shift.insert(shift.begin(), shape.size() - shift.size(), 0);
    parts_.make_complex();
    parts_.combine(std::move(name), how, rolled(cropped(values, Shape(shape.size(), 0), shape), shift));
  }

  void multiply_kspace(const Multiplier& multiplier) {
    if (experiment_.mode != Mode::circular)
      throw InputError("Its input is k-space, where a product is circular only: use --mode circular.");
    if (is_half_spectrum() && !multiplier.keeps_real)
      throw InputError(
          "Its input is a half spectrum, and it would not leave the picture real: use a whole one, with "
          "--transform c2c.");
    is_of_real_picture_ = is_of_real_picture_ && multiplier.keeps_real;
    combine_in_kspace("the product", Combination::product, multiplier.values);
  }

  /// An inverse filter can magnify a transform's rounding until it hides any fault, so the two transforms and
  /// the product are parts of their own. In mode `same`, each axis is first padded by as much as `reach` has,
  /// less one.
  void filter_by(const Shape& reach, const std::function<Multiplier(const Shape&)>& multiplier_for) {
    if (form().is_in_kspace()) return multiply_kspace(multiplier_for(form().lengths()));
    if (experiment_.mode > Mode::same)
      throw InputError("It keeps the size of its input: use --mode circular or same.");
    const Form before = form();
    Shape sizes = before.sizes();
    for (std::size_t axis = 0; experiment_.mode == Mode::same && axis < sizes.size(); ++axis)
      sizes[axis] = next_fast_size(sizes[axis] + reach[axis] - 1);
    require_memory(4.0 * element_count(sizes) * complex128.bytes(),
                   "Making a filter of " + format_shape(sizes));
    const Multiplier multiplier = multiplier_for(sizes);
    parts_.resize("the padding", before.with_sizes(sizes));
    parts_.transform("the FFT", {.operation = Operation::fft, .transform = Transform::c2c});
    parts_.combine("the product", Combination::product, multiplier.values);
    parts_.transform("the inverse FFT", {.operation = Operation::ifft, .transform = Transform::c2c});
    parts_.resize(sizes == before.sizes() ? "the real part" : "the cropping",
                  multiplier.keeps_real && may_stay_real() ? before : before.with_field(Field::complex));
  }

  void convolve(std::string name, const StepKernel& kernel, bool may_stay_real) {
    if (form().is_in_kspace()) return multiply_kspace(kernel.spectrum(form().lengths()));
    if (kernel.samples().empty())
      return parts_.convolve_in_kspace(std::move(name), kernel.spectrum(form().sizes()), may_stay_real);
    parts_.transform(
        std::move(name),
        {.kernel = "the step's kernel",
         .mode = experiment_.mode,
         .transform = may_stay_real ? std::nullopt : std::optional(Transform::c2c),
         .padded = experiment_.padded,
         .kernel_origin = kernel.starts_in_corner() ? std::optional(KernelOrigin::corner) : std::nullopt},
        kernel.samples());
  }

  void wiener(const StepKernel& kernel, double balance) {
    filter_by(kernel.samples().shape(),
              [&](const Shape& sizes) { return kernel.wiener_filter(sizes, balance); });
  }

  void filter(const Formula& formula) {
    const bool is_real =
        form().is_in_kspace() ? is_of_real_picture_ : !form().outline.is_complex() && may_stay_real();
    filter_by(form().sizes(), [&](const Shape& sizes) { return sampled_formula(formula, sizes, is_real); });
  }

  void richardson_lucy(const StepKernel& kernel, int iterations) {
    if (form().is_in_kspace())
      throw InputError("Its input is k-space, and it takes a picture: put an ifft step before it.");
    if (form().outline.is_complex()) throw InputError("Its input is complex, and it takes real intensities.");
    if (experiment_.mode > Mode::same)
      throw InputError("It keeps the size of its input: use --mode circular or same.");
    // Noise can take an intensity below zero. The estimate would then pass through zero, and its quotients
    // explode.
    parts_.combine("the clipping at zero", Combination::maximum,
                   Array::generate(form().sizes(), float32, [](Index /*flat*/) { return 0.0; }));
    const std::size_t first = parts_.size();
    for (int iteration = 1; iteration <= iterations; ++iteration) {
      const auto named = [&](std::string_view what) {
        return fmt::format("the {} of iteration {}", what, iteration);
      };
      const std::size_t estimate = parts_.size();
      iteration == 1 ? convolve(named("convolution"), kernel, true)
                     : parts_.repeat(named("convolution"), first);
      if (form().outline.is_complex()) throw InputError("Its kernel is complex, and it takes a real one.");
      parts_.combine_with_input_of(named("quotient"), Combination::quotient, first);
      iteration == 1 ? convolve(named("correlation"), kernel.mirrored(), true)
                     : parts_.repeat(named("correlation"), first + 2);
      parts_.combine_with_input_of(named("product"), Combination::product, estimate);
    }
  }

  /// A spectrum that is worked on stays whole unless the user says otherwise. Once a filter has removed its
  /// strong bins, a half spectrum can lack the symmetry without which no library defines its inverse.
  void fft(bool is_last) {
    const bool is_real = !form().outline.is_complex() && may_stay_real() && !experiment_.centered;
    const bool is_half = is_real && (is_last || experiment_.transform);
    input_rms_ *= std::sqrt(points()) * factor_of(Direction::forward, points());
    parts_.transform("the FFT", {.operation = Operation::fft,
                                 .centered = experiment_.centered,
                                 .transform = is_half ? Transform::r2c : Transform::c2c,
                                 .norm = experiment_.norm});
    is_of_real_picture_ = is_real;
  }

  void ifft() {
    input_rms_ *= std::sqrt(points()) * factor_of(Direction::inverse, points());
    parts_.transform("the inverse FFT", {.operation = Operation::ifft,
                                         .centered = experiment_.centered,
                                         .transform = is_half_spectrum() ? Transform::c2r : Transform::c2c,
                                         .norm = experiment_.norm});
    if (std::exchange(is_of_real_picture_, false))
      parts_.resize("the real part", form().with_field(Field::real));
  }

  [[nodiscard]] EditOperands operands_of(const Edit& edit, const Shape& bins, bool is_real,
                                         double spectrum_rms) const {
    const SpectrumGrid grid{form().layout().batch, form().lengths(), bins, complex128, form().members()};
    return compose_edits({edit}, grid, is_real ? Symmetry::hermitian : Symmetry::free,
                         [&] { return spectrum_rms * std::sqrt(points()); });
  }

  void edit_kspace(const Edit& edit) {
    is_of_real_picture_ =
        is_half_spectrum() || (is_of_real_picture_ && experiment_.symmetry == Symmetry::hermitian);
    const auto [mask, addend] = operands_of(edit, form().sizes(), is_of_real_picture_, input_rms_);
    combine_in_kspace("the edit", addend.empty() ? Combination::product : Combination::sum,
                      addend.empty() ? mask : addend);
  }

  void edit_picture(const Edit& edit) {
    const bool stays_real = !form().outline.is_complex() && experiment_.symmetry == Symmetry::hermitian;
    if (edit.kind != Edit::Kind::noise && edit.kind != Edit::Kind::spike)
      return parts_.transform("the edit",
                              {.operation = Operation::roundtrip,
                               .transform = stays_real && may_stay_real() ? Transform::r2c : Transform::c2c,
                               .edits = {edit},
                               .symmetry = experiment_.symmetry});
    const Array addend =
        operands_of(edit, form().sizes(), stays_real, input_rms_ * std::sqrt(points())).addend;
    if (!stays_real) parts_.make_complex();
    const Fourier inverse(form().layout().batch, form().sizes(), Direction::inverse, Precision::f64);
    parts_.combine("the edit", Combination::sum, times_factor(inverse(addend), 1 / points()));
  }

  void nufft(const Sampling& sampling) {
    if (form().is_in_kspace())
      throw InputError("Its input is k-space, and it takes a picture: put an ifft step before it.");
    const Form samples =
        sampling.describing(form().with_other_axes(sampling.positions.sizes(), Domain::frequency));
    sampling.positions.check_data(samples.outline);
    const Nufft nufft(sampling.positions, sampling.picture, *experiment_.precision);
    const double factor = factor_of(Direction::forward, points());
    input_rms_ *= std::sqrt(points()) * factor;
    parts_.combine("the correction for the gridding kernel", Combination::product,
                   times_factor(nufft.correction, factor));
    parts_.resize("the padding", form().with_sizes(nufft.stencils->grid_sizes).with_field(Field::complex),
                  middles_of(sampling.picture, -1));
    parts_.transform("the FFT of the grid", {.operation = Operation::fft, .transform = Transform::c2c});
    parts_.resample("the interpolation", {nufft.stencils, Resample::to_samples}, samples);
  }

  void nufft_adjoint(const Sampling& sampling, bool compensates) {
    const Nufft nufft(sampling.positions, sampling.picture, *experiment_.precision);
    const auto pixels = static_cast<double>(element_count(sampling.picture));
    const double factor = factor_of(compensates ? Direction::inverse : Direction::forward, pixels);
    input_rms_ *= std::sqrt(compensates ? pixels : points()) * factor;
    parts_.make_complex();
    if (compensates)
      parts_.combine("the density compensation", Combination::product, areas_of_members(sampling));
    parts_.resample("the spreading onto the grid", {nufft.stencils, Resample::to_grid},
                    form().with_other_axes(nufft.stencils->grid_sizes, Domain::frequency));
    parts_.transform("the inverse FFT of the grid",
                     {.operation = Operation::ifft, .transform = Transform::c2c, .norm = Norm::none});
    parts_.resize("the cropping", form().with_sizes(sampling.picture), middles_of(sampling.picture, 1));
    parts_.combine("the correction for the gridding kernel", Combination::product,
                   times_factor(nufft.correction, factor));
  }

  /// For one member if all share them.
  [[nodiscard]] Array areas_of_members(const Sampling& sampling) const {
    Array areas = sample_areas(sampling.positions, sampling.picture);
    const Index frames = areas.shape().front();
    const Index samples = areas.shape().back();
    if (frames == 1) return areas;
    const Index batch = form().layout().batch;
    return IndexMap({batch, samples},
                    [&](int axis, Index i) { return axis == 0 ? i / (batch / frames) * samples : i; })
        .gather(areas);
  }

  const Chain& chain_;
  const Experiment& experiment_;
  PartList parts_;
  /// What the root mean square of the experiment's input would be in the present domain. Noise and spikes are
  /// measured by it, so that every side adds the same values.
  double input_rms_;
  /// The data is in k-space, and has the symmetry of a real picture.
  bool is_of_real_picture_;
  std::uint64_t unseeded_noises_ = 0;
};

}  // namespace

std::vector<Part> parts_of(const Chain& chain, const Form& input) {
  return ChainBuilder(chain, input).build();
}

}  // namespace fftscope
