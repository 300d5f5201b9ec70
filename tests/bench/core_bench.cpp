#include <benchmark/benchmark.h>

#include "core/diagnosis/diagnosis.hpp"
#include "core/run/patterns.hpp"
#include "core/verdict/difference.hpp"

namespace fftscope {
namespace {

Array square_of_noise(const benchmark::State& state, std::uint64_t seed) {
  return make_pattern(Pattern::noise, {state.range(), state.range()}, complex64, seed);
}

void metrics(benchmark::State& state) {
  const Array a = square_of_noise(state, 1);
  const Array error = square_of_noise(state, 2);
  const Array b = Array::generate(a.shape(), a.type(), [&](Index i) { return a[i] + 1e-7 * error[i]; });
  while (state.KeepRunning()) benchmark::DoNotOptimize(measure_differences(a, b, {a.shape(), {}}));
}

void diagnosis_of_unrelated(benchmark::State& state) {
  const Mismatch unrelated{square_of_noise(state, 1), square_of_noise(state, 2)};
  while (state.KeepRunning()) benchmark::DoNotOptimize(diagnose(unrelated));
}

/// The slowest case: every other family is tried before the sort.
void diagnosis_of_permutation(benchmark::State& state) {
  const Array a = square_of_noise(state, 1);
  const Mismatch shuffled{
      a, Array::generate(a.shape(), a.type(), [&](Index i) { return a[i * 1'000'003 % a.size()]; })};
  while (state.KeepRunning()) benchmark::DoNotOptimize(diagnose(shuffled));
}

BENCHMARK(metrics)->Arg(1024)->Arg(4096)->Arg(8192)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(diagnosis_of_unrelated)->Arg(4096)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(diagnosis_of_permutation)->Arg(4096)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fftscope
