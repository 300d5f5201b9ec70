#include "core/engine/fftw/fftw_engine.hpp"

#include "core/engine/fftw/column_transform.hpp"

namespace fftscope {
namespace {

/// The same transform along the last axis only.
PlanKey rows_of(PlanKey key) {
  key.batch *= element_count(key.sizes) / key.sizes.back();
  key.sizes = {key.sizes.back()};
  return key;
}

}  // namespace

std::unique_ptr<Engine> make_fftw_engine() { return std::make_unique<FftwEngine>(); }
std::unique_ptr<Engine> make_reference_engine() {
  return std::make_unique<FftwEngine>(HostEngine::Arithmetic::wider);
}

std::string FftwEngine::label() const {
  return arithmetic() == Arithmetic::wider ? "Reference" : "FFTW " + split(fftw_build(), '-').front();
}

Provenance FftwEngine::provenance() const {
  Provenance provenance{{"device", cpu_name()},
                        {"library", "FFTW " + fftw_build()},
                        {"threads", std::to_string(thread_count())},
                        {"planner", planner_ == Planner::measure ? "measure" : "estimate"}};
  if (arithmetic() == Arithmetic::wider) provenance["arithmetic"] = "one precision higher";
  return provenance;
}

const FftwPlan& FftwEngine::plan_for(const PlanKey& key) {
  return plans_.get(key, [&] { return FftwPlan(key, width_for(key.precision), planner_); });
}

void FftwEngine::plan(const PlanKey& key) {
  plan_for(arithmetic() == Arithmetic::wider ? rows_of(key) : key);
}

void FftwEngine::transform_memory(const PlanKey& key, std::byte* input, std::byte* output) {
  if (arithmetic() == Arithmetic::as_asked) return plan_for(key).execute(input, output);
  // The reference is not under test, so it takes the other axes in blocks that fit the cache.
  const bool ends_real = key.transform == Transform::c2r;
  const Shape spectrum = (ends_real ? key.input() : key.output()).shape();
  const Axes axes = last_axes(static_cast<int>(spectrum.size()), static_cast<int>(key.sizes.size()));
  with_real_type(width_for(key.precision), [&]<class Real>(Real) {
    transform_axis_by_axis([&] { plan_for(rows_of(key)).execute(input, output); },
                           reinterpret_cast<std::complex<Real>*>(ends_real ? input : output), spectrum,
                           std::span(axes).first(axes.size() - 1), key.transform, key.direction);
  });
}

}  // namespace fftscope
