#include "core/run/pipeline.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/array/error.hpp"
#include "core/engine/shortcuts.hpp"
#include "core/run/repeats.hpp"

namespace fftscope {

namespace {

/// The engine's shortcuts, or null where the problem must go through the library's own plans, or would gain
/// nothing.
Shortcuts* shortcuts_for(Engine& engine, const Problem& problem, const PipelineOptions& options) {
  const bool is_plain_convolution =
      problem.experiment.operation == Operation::convolve && problem.experiment.edits.empty();
  const bool is_allowed = engine.is_reference() || (is_plain_convolution && !options.is_judged &&
                                                    options.reuse != Reuse::kernel_and_input);
  return is_allowed && options.executions == 1 && problem.sizes.size() > 1 ? engine.shortcuts() : nullptr;
}

}  // namespace

/// The state of one run of a problem.
class Pipeline::Pass {
 public:
  Pass(Pipeline& pipeline, const Problem& problem, const PipelineOptions& options,
       const StageObserver& observer, Stopwatch& stopwatch)
      : pipeline_(pipeline),
        engine_(pipeline.engine_),
        problem_(problem),
        options_(options),
        observer_(observer),
        stopwatch_(stopwatch),
        shortcuts_(shortcuts_for(engine_, problem, options)),
        reuse_(options.executions > 1 || problem.experiment.iterations > 1 ? Reuse::nothing : options.reuse) {
  }

  void run() {
    BufferPtr output;
    for (int round = 0; round < problem_.experiment.iterations; ++round)
      output = run_round(std::move(output));
  }

  BufferPtr run_on(BufferPtr input) {
    BufferPtr output = run_round(std::move(input));
    stopwatch_.charge(&Timings::execute);
    BufferPtr moved = as_stage(Stage::output, *output);
    return engine_.compacted(moved ? std::move(moved) : std::move(output));
  }

 private:
  /// The inverse's 1/N goes into the product where there is one, which saves a pass over the output.
  [[nodiscard]] bool scales_in_product() const {
    return problem_.experiment.operation == Operation::convolve;
  }
  [[nodiscard]] Scale one_over_n() const { return {1, static_cast<double>(problem_.points())}; }

  [[nodiscard]] bool convolves_at_once() const {
    return shortcuts_ != nullptr && scales_in_product() && problem_.experiment.edits.empty() &&
           reuse_ != Reuse::kernel_and_input && !observer_.wants(Stage::spectrum) &&
           !observer_.wants(Stage::product) && !observer_.receive_uncropped;
  }

  BufferPtr convolve_at_once(BufferPtr input) {
    if (!input) input = upload(problem_.input);
    offer(Stage::input, *input);
    BufferPtr factor = kernel_spectrum();
    stopwatch_.charge(&Timings::execute);
    BufferPtr output = shortcuts_->convolved(*input, {problem_.plan(Direction::forward),
                                                      problem_.centring,
                                                      *factor,
                                                      one_over_n(),
                                                      problem_.output_sizes,
                                                      problem_.output_origin,
                                                      {problem_.gain(Stage::output)}});
    if (reuse_ != Reuse::nothing) pipeline_.kernel_.spectrum = std::move(factor);
    offer(Stage::output, *output);
    return output;
  }

  BufferPtr run_round(BufferPtr previous_output) {
    if (convolves_at_once()) return convolve_at_once(std::move(previous_output));
    BufferPtr data = input_spectrum(std::move(previous_output));
    if (!problem_.has_inverse()) return data;
    if (scales_in_product()) {
      BufferPtr factor = kernel_spectrum();
      stopwatch_.charge(&Timings::execute);
      engine_.multiply(*data, *factor, one_over_n());
      if (reuse_ != Reuse::nothing) pipeline_.kernel_.spectrum = std::move(factor);
      factor.reset();
      offer(Stage::product, *data);
    }
    if (!problem_.experiment.edits.empty()) {
      edit(*data);
      offer(Stage::edited, *data);
    }
    return output(std::move(data));
  }

  BufferPtr input_spectrum(BufferPtr input) {
    const Stage stage = problem_.has_inverse() ? Stage::spectrum : Stage::output;
    const PlanKey key = problem_.plan(problem_.has_forward() ? Direction::forward : Direction::inverse);
    Shape recipe = problem_.centring;
    recipe.insert(recipe.end(), problem_.experiment.axes.begin(), problem_.experiment.axes.end());
    CachedSpectrum& cached = pipeline_.input_;
    const Array& source = problem_.operands.input;
    const bool reuses = reuse_ == Reuse::kernel_and_input;
    if (reuses && cached.spectrum && cached.plan == key && cached.recipe == recipe &&
        cached.operand.storage() == source.storage() && cached.operand.shape() == source.shape()) {
      if (observer_.wants(Stage::input))
        observer_.receive(Stage::input, {problem_.presented(Stage::input, problem_.input)});
      if (problem_.has_forward()) offer(stage, *cached.spectrum);
      return engine_.clone(*cached.spectrum);
    }
    cached = {};
    if (!input) input = upload(problem_.input);
    offer(Stage::input, *input);
    stopwatch_.charge(&Timings::execute);
    BufferPtr data = problem_.has_forward() ? forward(stage, key, std::move(input), problem_.centring)
                                            : engine_.pad(std::move(input), key.input(), problem_.centring);
    if (reuses) cached = {source, key, recipe, engine_.clone(*data)};
    return data;
  }

  BufferPtr kernel_spectrum() {
    const PlanKey key = problem_.kernel_plan();
    const bool in_space = !problem_.kernel.empty();
    const Array& operand = in_space ? problem_.kernel : problem_.transfer;
    const Shape recipe = in_space ? problem_.kernel_origin : Shape();
    CachedSpectrum cached = std::exchange(pipeline_.kernel_, {});
    if (reuse_ != Reuse::nothing) pipeline_.kernel_ = {operand, key, recipe, nullptr};
    const bool unchanged = reuse_ != Reuse::nothing && cached.spectrum && cached.plan == key &&
                           cached.recipe == recipe && same_bits(cached.operand, operand);
    if (!unchanged) {
      cached.spectrum.reset();
      cached.spectrum = upload(operand);
      stopwatch_.charge(&Timings::execute);
      if (in_space) return forward(Stage::kernel_spectrum, key, std::move(cached.spectrum), recipe);
    }
    offer(Stage::kernel_spectrum, *cached.spectrum);
    return std::move(cached.spectrum);
  }

  void edit(Buffer& data) {
    const BufferPtr mask = upload(problem_.edits.mask);
    BufferPtr addend = problem_.edits.addend.empty() ? nullptr : upload(problem_.edits.addend);
    stopwatch_.charge(&Timings::execute);
    engine_.multiply(data, *mask, {});
    if (!addend) return;
    if (scales_in_product())
      addend = engine_.crop(*addend, data.layout.sizes, Shape(problem_.sizes.size(), 0), one_over_n());
    engine_.add(data, *addend);
  }

  BufferPtr output(BufferPtr spectrum) {
    Scale scale = scales_in_product() ? Scale{} : one_over_n();
    scale.multiplier = problem_.gain(Stage::output);
    const Shape no_shift(problem_.sizes.size(), 0);
    const auto crop = [&](const Buffer& whole) {
      return engine_.crop(whole, problem_.output_sizes, problem_.output_origin, scale);
    };
    Executed executed = execute_repeatedly(
        engine_, problem_.plan(Direction::inverse), std::move(spectrum), options_.executions,
        [&](const Buffer& whole) { return present(Stage::output, *crop(whole)); }, stopwatch_, options_.stop);
    const bool cuts = problem_.output_sizes != problem_.sizes;
    if (cuts && observer_.receive_uncropped) observer_.receive_uncropped(engine_.download(*executed.result));
    stopwatch_.charge(&Timings::execute);
    if (cuts || problem_.output_origin != no_shift || !scale.is_one())
      executed.result = crop(*executed.result);
    offer(Stage::output, *executed.result, executed.executions, std::move(executed.repeat_failures));
    return std::move(executed.result);
  }

  BufferPtr forward(Stage stage, const PlanKey& key, BufferPtr input, const Shape& origin) {
    if (shortcuts_ != nullptr) {
      input = shortcuts_->padded_spectrum(*input, key, origin);
      offer(stage, *input);
      return input;
    }
    Executed executed = execute_repeatedly(
        engine_, key, engine_.pad(std::move(input), key.input(), origin), options_.executions,
        [&](const Buffer& result) { return present(stage, result); }, stopwatch_, options_.stop);
    offer(stage, *executed.result, executed.executions, std::move(executed.repeat_failures));
    return std::move(executed.result);
  }

  BufferPtr upload(const Array& array) {
    stopwatch_.charge(&Timings::upload);
    return engine_.upload(array);
  }

  /// Inside the engine, a spectrum has NumPy's scaling, and a product carries the inverse's 1/N as well.
  [[nodiscard]] Scale stage_scale(Stage stage) const {
    if (problem_.domain_of(stage) == Domain::space) return {};
    const bool carries = scales_in_product() && (stage == Stage::product || stage == Stage::edited);
    return {problem_.gain(stage) * (carries ? static_cast<double>(problem_.points()) : 1.0), 1};
  }

  /// Inside the engine, a spectrum has zero frequency at index 0.
  [[nodiscard]] Shape stage_origin(Stage stage) const {
    if (stage == Stage::input || problem_.domain_of(stage) == Domain::space)
      return Shape(problem_.sizes.size(), 0);
    return stage == Stage::output ? problem_.output_origin : problem_.centring;
  }

  /// The buffer with the stage's own origin and scale; null if it has those already.
  BufferPtr as_stage(Stage stage, const Buffer& buffer) {
    const Shape origin = stage_origin(stage);
    const Scale scale = stage_scale(stage);
    const bool is_ready = scale.is_one() && std::ranges::count(origin, 0) == std::ssize(origin);
    return is_ready ? nullptr : engine_.crop(buffer, buffer.layout.sizes, origin, scale);
  }

  Array present(Stage stage, const Buffer& buffer) {
    const BufferPtr moved = as_stage(stage, buffer);
    const Array values = engine_.download(moved ? *moved : buffer);
    return problem_.kept(stage, problem_.presented(stage, values));
  }

  void offer(Stage stage, const Buffer& buffer, int executions = 1,
             std::vector<RepeatFailure> repeat_failures = {}) {
    throw_if_stopped(options_.stop);
    if (!observer_.wants(stage) && repeat_failures.empty()) return;
    stopwatch_.charge(stage == Stage::output ? &Timings::download : Stopwatch::nothing);
    StageValues values{.values = present(stage, buffer),
                       .executions = executions,
                       .repeat_failures = std::move(repeat_failures)};
    stopwatch_.charge(Stopwatch::nothing);
    if (const auto raw = options_.with_permuted ? engine_.download_permuted(buffer) : std::nullopt) {
      const double scale = stage_scale(stage).multiplier;
      const Array scaled =
          Array::generate(raw->shape(), raw->type(), [&](Index i) { return (*raw)[i] * scale; });
      values.permuted = problem_.kept(stage, problem_.presented(stage, scaled));
    }
    observer_.receive(stage, std::move(values));
  }

  Pipeline& pipeline_;
  Engine& engine_;
  const Problem& problem_;
  const PipelineOptions& options_;
  const StageObserver& observer_;
  Stopwatch& stopwatch_;
  Shortcuts* shortcuts_;
  Reuse reuse_;
};

Timings Pipeline::run(const Problem& problem, const PipelineOptions& options, const StageObserver& observer) {
  if (options.executions > 1) engine_.forget_plans();
  Stopwatch stopwatch(engine_);
  stopwatch.charge(&Timings::plan);
  prepare(problem, options);
  Pass(*this, problem, options, observer, stopwatch).run();
  return stopwatch.finish();
}

void Pipeline::prepare(const Problem& problem, const PipelineOptions& options) {
  if (const std::string part = problem.beyond_engines(); !part.empty())
    throw Unsupported(part + " is for judging results with compare: no engine computes it.");
  if (const auto& format = problem.experiment.narrow_format; format && !engine_.offers(*format))
    throw Unsupported(
        fmt::format("{} has no {} transforms: only cuFFT on one GPU has.", engine_.label(), format->name));
  Shortcuts* shortcuts = shortcuts_for(engine_, problem, options);
  for (const PlanKey& key : problem.plans()) {
    throw_if_stopped(options.stop);
    if (engine_.must_compile(key))
      options.status(fmt::format("Compiling the {} {} of {} for {}, which is done only once",
                                 key.direction == Direction::forward ? "forward" : "inverse",
                                 name_of(key.transform), format_shape(key.sizes), engine_.label()));
    shortcuts != nullptr ? shortcuts->plan_in_parts(key) : engine_.plan(key);
  }
}

BufferPtr Pipeline::run_on(BufferPtr input, const Problem& problem, const PipelineOptions& options,
                           const StageObserver& observer, Stopwatch& stopwatch) {
  return Pass(*this, problem, options, observer, stopwatch).run_on(std::move(input));
}

Array compute_stage(const Problem& problem, Engine& engine, Stage stage) {
  Array result;
  Pipeline(engine).run(problem, {},
                       {[stage](Stage offered) { return offered == stage; },
                        [&](Stage /*stage*/, StageValues values) { result = std::move(values.values); }});
  return result;
}

}  // namespace fftscope
