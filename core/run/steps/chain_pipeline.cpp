#include "core/run/steps/chain_pipeline.hpp"

#include "core/array/error.hpp"

namespace fftscope {
namespace {

class ChainPass {
 public:
  ChainPass(Engine& engine, const Chain& chain, const WantedStages& wanted, const PipelineOptions& options,
            const std::function<void(Stage, StageValues)>& receive)
      : engine_(engine),
        parts_(chain.parts),
        wanted_(wanted),
        options_(options),
        receive_(receive),
        stopwatch_(engine) {}

  Timings run(const Array& input) {
    const std::size_t end = wanted_.rbegin()->first + 1;
    if (options_.executions > 1) engine_.forget_plans();
    stopwatch_.charge(&Timings::plan);
    for (const Part& part : std::span(parts_).first(end)) {
      if (const auto* work = std::get_if<Transforming>(&part.work); work != nullptr && !part.is_repeat)
        Pipeline(engine_).prepare(*work->problem, options_);
    }
    BufferPtr data = upload(input);
    for (std::size_t place = 0; place < end; ++place) {
      throw_if_stopped(options_.stop);
      if (place > 0 && parts_[place].step != parts_[place - 1].step) pipelines_.clear();
      if (parts_[place].last_user > 0) operands_[place] = engine_.clone(*data);
      const bool transforms = std::holds_alternative<Transforming>(parts_[place].work);
      data = transforms ? transform(place, std::move(data)) : compute(place, std::move(data));
      std::erase_if(operands_, [&](const auto& entry) { return parts_[entry.first].last_user == place; });
    }
    return stopwatch_.finish();
  }

 private:
  BufferPtr upload(const Array& values) {
    stopwatch_.charge(&Timings::upload);
    return engine_.upload(values);
  }

  BufferPtr transform(std::size_t place, BufferPtr data) {
    const Problem& problem = *std::get<Transforming>(parts_[place].work).problem;
    const auto stages = wanted_.find(place);
    const bool is_wanted = stages != wanted_.end();
    PipelineOptions options = options_;
    options.reuse = Reuse::kernel;
    if (!is_wanted || parts_[place].is_repeat) options.executions = 1;
    const StageObserver observer{[&](Stage stage) { return is_wanted && stages->second.contains(stage); },
                                 receive_};
    return pipelines_.try_emplace(&problem, engine_)
        .first->second.run_on(std::move(data), problem, options, observer, stopwatch_);
  }

  BufferPtr compute(std::size_t place, BufferPtr data) {
    const Part& part = parts_[place];
    const auto* combining = std::get_if<Combining>(&part.work);
    const BufferPtr constant =
        combining != nullptr && !combining->constant.empty() ? upload(combining->constant) : nullptr;
    stopwatch_.charge(&Timings::execute);
    data = run_arithmetic(engine_, part, std::move(data),
                          part.operand_part() ? operands_.at(*part.operand_part()).get() : constant.get());
    if (!wanted_.contains(place)) return data;
    stopwatch_.charge(&Timings::download);
    StageValues output{part.output.presented(engine_.download(*data))};
    stopwatch_.charge(Stopwatch::nothing);
    receive_(Stage::output, std::move(output));
    return data;
  }

  Engine& engine_;
  const std::vector<Part>& parts_;
  const WantedStages& wanted_;
  const PipelineOptions& options_;
  const std::function<void(Stage, StageValues)>& receive_;
  Stopwatch stopwatch_;
  /// Each keeps the spectrum of its kernel for the iterations of one step.
  std::map<const Problem*, Pipeline> pipelines_;
  /// The inputs of earlier parts that later ones still need.
  std::map<std::size_t, BufferPtr> operands_;
};

}  // namespace

Timings run_steps(Engine& engine, const Chain& chain, const WantedStages& wanted,
                  const PipelineOptions& options, const std::function<void(Stage, StageValues)>& receive) {
  return ChainPass(engine, chain, wanted, options, receive).run(chain.input);
}

BufferPtr run_arithmetic(Engine& engine, const Part& part, BufferPtr input, const Buffer* operand) {
  if (const auto* resizing = std::get_if<Resizing>(&part.work))
    return engine.pad(std::move(input), part.output.layout(), resizing->origin);
  if (const auto* resampling = std::get_if<Resampling>(&part.work))
    return engine.resample(*input, *resampling->stencils, resampling->direction);
  const Combination how = std::get<Combining>(part.work).how;
  if (!part.input.outline.is_complex()) {
    engine.combine(*input, *operand, how);
  } else if (how == Combination::sum) {
    engine.add(*input, *operand);
  } else {
    engine.multiply(*input, *operand, {});
  }
  return input;
}

}  // namespace fftscope
