#include "core/engine/host_resampling.hpp"

namespace fftscope {
namespace {

/// Some members of one frame, which share each weight and are added side by side.
template <class Real, class Weight, int Lanes>
class LaneResampling {
 public:
  LaneResampling(const StencilView<Weight>& view, Resample direction, Index frame)
      : view_(view), is_to_grid_(direction == Resample::to_grid), frame_(frame) {}

  void run(const std::complex<Real>* source, Index members, std::complex<Real>* target) const {
    const Index sources = is_to_grid_ ? view_.samples : view_.cells();
    const Storage storage = allocate_host(sources * sizeof(Values));
    auto* interleaved = reinterpret_cast<Values*>(storage.get());
    parallel_for(sources, grain_for(Lanes), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for (Index lane = 0; lane < Lanes; ++lane) {
          const std::complex<Real> value = lane < members ? source[lane * sources + i] : Real(0);
          interleaved[i][2 * lane] = value.real();
          interleaved[i][2 * lane + 1] = value.imag();
        }
      }
    });
    constexpr Index grain = 1024;
    parallel_for(targets(), grain,
                 [&](Index begin, Index end) { collect(interleaved, begin, end, members, target); });
  }

 private:
  using Values = std::array<Real, std::size_t{2} * Lanes>;

  [[nodiscard]] Index targets() const { return is_to_grid_ ? view_.cells() : view_.samples; }

  FFTSCOPE_VECTORISED __attribute__((flatten)) void collect(const Values* source, Index begin, Index end,
                                                            Index members, std::complex<Real>* target) const {
    for (Index i = begin; i < end; ++i) {
      Values sums{};
      Values excess{};
      const auto add = [&](Index place, Weight weight) {
#pragma omp simd
        for (std::size_t part = 0; part < sums.size(); ++part)
          add_compensated<Real>(sums[part], excess[part], source[place][part] * weight);
      };
      Index place = i;
      if (is_to_grid_) {
        view_.for_samples_at(frame_, static_cast<std::int32_t>(i), add);
      } else {
        view_.for_cells_of(frame_ * view_.samples + i, add);
        place = view_.corners[frame_ * view_.samples + i].sample;
      }
      for (Index lane = 0; lane < members; ++lane)
        target[lane * targets() + place] = {sums[2 * lane], sums[2 * lane + 1]};
    }
  }

  StencilView<Weight> view_;
  bool is_to_grid_;
  Index frame_;
};

template <class Real, class Weight>
void resample_members(const std::complex<Real>* source, Index batch, const StencilView<Weight>& view,
                      Resample direction, std::complex<Real>* target) {
  constexpr int lanes = 8;
  const Index per_frame = batch / view.frames;
  for (Index member = 0; member < batch;) {
    const Index left = std::min<Index>(lanes, per_frame - member % per_frame);
    const Index members = left > 2 ? left : 1;
    if (members > 1) {
      LaneResampling<Real, Weight, lanes>(view, direction, member / per_frame).run(source, members, target);
    } else {
      LaneResampling<Real, Weight, 1>(view, direction, member / per_frame).run(source, members, target);
    }
    source += members * (direction == Resample::to_grid ? view.samples : view.cells());
    target += members * (direction == Resample::to_grid ? view.cells() : view.samples);
    member += members;
  }
}

}  // namespace

template <class Real>
void resample_on_host(const std::complex<Real>* source, Index batch, const Stencils& stencils,
                      Resample direction, std::complex<Real>* target) {
  // No engine works in less than its data's precision, or more than one step above it.
  if constexpr (!std::is_same_v<Real, long double>) {
    if (stencils.weights.type() == float32)
      return resample_members(source, batch, stencils.view<float>(), direction, target);
  }
  if constexpr (!std::is_same_v<Real, float>)
    resample_members(source, batch, stencils.view<double>(), direction, target);
}

template void resample_on_host(const std::complex<float>*, Index, const Stencils&, Resample,
                               std::complex<float>*);
template void resample_on_host(const std::complex<double>*, Index, const Stencils&, Resample,
                               std::complex<double>*);
template void resample_on_host(const std::complex<long double>*, Index, const Stencils&, Resample,
                               std::complex<long double>*);

}  // namespace fftscope
