#include "core/run/bench.hpp"

#include <chrono>

#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/fftw/fftw_engine.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/run/steps/chain_pipeline.hpp"

namespace fftscope {
namespace {

BenchResult measure_engine(Engine& engine, Pipeline& pipeline, Chain chain, int runs,
                           const std::stop_token& stop) {
  engine.forget_plans();
  std::optional<Problem> problem = chain.problem ? std::optional(*chain.problem) : std::nullopt;
  Array& input = problem ? problem->input : chain.input;
  input = engine.staged(input);
  const StageObserver only_output{[](Stage stage) { return stage == Stage::output; },
                                  [](Stage /*stage*/, const StageValues& /*values*/) {}};
  const PipelineOptions options{.is_judged = false, .reuse = Reuse::kernel, .stop = stop};
  const WantedStages last_output{{chain.parts.size() - 1, {Stage::output}}};
  const auto run_once = [&] {
    return problem ? pipeline.run(*problem, options, only_output)
                   : run_steps(engine, chain, last_output, options, only_output.receive);
  };
  BenchResult result{.label = engine.label(), .timings = run_once()};

  std::vector<Timings> samples;
  std::vector<double> totals;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    samples.push_back(run_once());
    totals.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  for (const auto part : {&Timings::upload, &Timings::execute, &Timings::download}) {
    std::ranges::sort(samples, {}, part);
    result.timings.*part = samples[runs / 2].*part;
  }
  std::ranges::sort(totals);
  result.total = totals[runs / 2];
  result.provenance = engine.provenance();
  return result;
}

}  // namespace

BenchResult run_bench(EnginePool& pool, const std::string& engine, const Chain& chain, int runs,
                      const std::stop_token& stop) {
  if (runs < 1) throw InputError("A benchmark needs at least one run.");
  if (EngineName::parse(engine).is_in_another_process())
    return remote_bench(*pool.machines(), engine, chain, runs, stop);
  const auto result = std::make_shared<BenchResult>();
  const bool is_fftw = EngineName::parse(engine).kind == EngineName::Kind::fftw;
  pool.worker(engine)->call(
      [=](Engine& started, Pipeline& pipeline) {
        if (!is_fftw) return void(*result = measure_engine(started, pipeline, chain, runs, stop));
        // Measured plans are for this benchmark alone, so they get an engine of their own.
        FftwEngine measuring(HostEngine::Arithmetic::as_asked, Planner::measure);
        Pipeline own(measuring);
        *result = measure_engine(measuring, own, chain, runs, stop);
      },
      stop);
  result->engine = engine;
  return *result;
}

}  // namespace fftscope
