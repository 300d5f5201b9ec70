#include "core/engine/fftw/fftw_plan.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "core/array/error.hpp"
#include "core/engine/fftw/fftw_api.hpp"

namespace fftscope {
namespace {

/// The caller holds the planner's lock. Returns null if FFTW has no such plan under `flags`.
template <class Real>
typename Fftw<Real>::Plan make_plan(const PlanKey& key, unsigned flags) {
  using Api = Fftw<Real>;
  const auto strides = [](const Layout& layout) {
    Shape stored = layout.shape();
    stored.back() = layout.pitch;
    return strides_of(stored);
  };
  const Shape in_strides = strides(key.input());
  const Shape out_strides = strides(key.output());
  const fftw_iodim64 batch{key.batch, in_strides[0], out_strides[0]};
  std::vector<fftw_iodim64> axes;
  for (std::size_t i = 0; i < key.sizes.size(); ++i)
    axes.push_back({key.sizes[i], in_strides[i + 1], out_strides[i + 1]});

  const auto rank = static_cast<int>(axes.size());
  // The arrays need their full size even when FFTW writes nothing to them: it compares addresses within
  // the two to learn whether each step of a plan is in place.
  const Storage input = allocate_host(bytes_as<Real>(key.input()));
  const Storage output = key.in_place() ? input : allocate_host(bytes_as<Real>(key.output()));
  auto* in = reinterpret_cast<typename Api::Pair*>(input.get());
  auto* out = reinterpret_cast<typename Api::Pair*>(output.get());
  require_fftw_memory<Real>(key.sizes);
  if (key.transform == Transform::r2c) return Api::plan_r2c(rank, axes.data(), 1, &batch, *in, out, flags);
  if (key.transform == Transform::c2r) return Api::plan_c2r(rank, axes.data(), 1, &batch, in, *out, flags);
  const int sign = key.direction == Direction::forward ? FFTW_FORWARD : FFTW_BACKWARD;
  return Api::plan_c2c(rank, axes.data(), 1, &batch, in, out, sign, flags);
}

}  // namespace

FftwPlan::FftwPlan(const PlanKey& key, Width width, Planner planner) {
  with_real_type(width, [&]<class Real>(Real) {
    using Api = Fftw<Real>;
    auto lock = lock_fftw_planner<Real>(key.batch * element_count(key.sizes));
    const auto made = make_plan<Real>(key, planner == Planner::measure ? FFTW_MEASURE : FFTW_ESTIMATE);
    // What FFTW has learnt would change its later estimates, and so the last bits of their results.
    if (planner == Planner::measure) Api::forget_wisdom();
    lock.unlock();
    if (made == nullptr) throw Unsupported(fmt::format("FFTW has no plan for {}.", format_shape(key.sizes)));

    const auto plan = owned_fftw_plan<Real>(made);
    describe_ = [plan] {
      const std::unique_ptr<char, decltype(&std::free)> text(Api::describe(plan.get()), std::free);
      return std::string(text.get());
    };
    execute_ = [plan, transform = key.transform, sizes = key.sizes](std::byte* input, std::byte* output) {
      require_fftw_memory<Real>(sizes);
      auto* in = reinterpret_cast<typename Api::Pair*>(input);
      auto* out = reinterpret_cast<typename Api::Pair*>(output);
      switch (transform) {
        case Transform::r2c: return Api::execute_r2c(plan.get(), *in, out);
        case Transform::c2r: return Api::execute_c2r(plan.get(), in, *out);
        case Transform::c2c: return Api::execute_c2c(plan.get(), in, out);
      }
    };
  });
}

std::string fftw_build() {
  return std::string(std::string_view(fftw_version).substr(std::string_view("fftw-").size()));
}

}  // namespace fftscope
