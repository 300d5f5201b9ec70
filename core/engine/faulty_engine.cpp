#include "core/engine/faulty_engine.hpp"

#include <utility>

#include "core/array/gpu_order.hpp"
#include "core/array/random.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {

Provenance FaultyEngine::provenance() const {
  Provenance provenance = FftwEngine::provenance();
  provenance["injected fault"] = name_of(fault_);
  return provenance;
}

void FaultyEngine::forget_plans() {
  FftwEngine::forget_plans();
  executions_.clear();
}

void FaultyEngine::alter(Buffer& buffer, Index begin, Index end,
                         const std::function<double(double)>& change) {
  with_real_type(width_for(buffer.layout.type.precision), [&]<class Real>(Real) {
    auto* parts = reinterpret_cast<Real*>(writable(buffer));
    for (Index i = begin; i < end; ++i) parts[i] = static_cast<Real>(change(static_cast<double>(parts[i])));
  });
}

void FaultyEngine::multiply(Buffer& data, const Buffer& factor, Scale scale) {
  Array values = download(factor);
  if (fault_ == Fault::flipped_kernel) {
    values = Array::generate(values.shape(), values.type(), [&](Index i) { return std::conj(values[i]); });
  } else if (fault_ == Fault::gpu_order && factor.layout.batch == 1 && factor.layout.sizes.size() > 1) {
    const GpuOrder order = GpuOrder::slabs(factor.layout.sizes, 2);
    values = Array::generate(values.shape(), values.type(),
                             [&](Index i) { return values[order.stored_index(i)]; });
  }
  FftwEngine::multiply(data, *upload(values), scale);
}

void FaultyEngine::transform(const PlanKey& key, Buffer& input, Buffer& output) {
  const int execution = ++executions_.get(key, [] { return 0; });
  if (fault_ == Fault::idle_repeats && execution > 1 && largest_prime_factor(key.sizes) > 127) return;
  FftwEngine::transform(key, input, output);
  output.layout = key.output();

  const bool forward = key.direction == Direction::forward;
  const Index parts = output.layout.stored_elements() * output.layout.type.components();
  if (fault_ == Fault::stale_block && (execution % 5 == 2 || execution % 5 == 0)) {
    const Index length = divide_up(parts, 8);
    const auto begin = static_cast<Index>(random_bits(parts, execution) % (parts - length + 1));
    alter(output, begin, begin + length,
          [previous = 0.0](double part) mutable { return std::exchange(previous, part); });
  } else if (fault_ == Fault::destroyed_input && !key.destroys_input()) {
    alter(input, 0, divide_up(input.layout.stored_elements(), 2), [](double part) { return part + 1; });
  } else if (fault_ == Fault::unnormalised && !forward) {
    alter(output, 0, parts, [points = element_count(key.sizes)](double part) { return part * points; });
  } else if (fault_ == Fault::wrong_direction && forward) {
    const Array right = download(output);
    const IndexMap mirror = IndexMap::mirroring(right.shape(), last_axes(right.rank(), right.rank() - 1));
    alter(output, 0, parts, [&, i = Index{0}](double /*part*/) mutable {
      const Complex bin = key.transform == Transform::c2c ? right[mirror(i / 2)] : std::conj(right[i / 2]);
      return i++ % 2 == 0 ? bin.real() : bin.imag();
    });
  } else if (fault_ == Fault::bad_bin && forward) {
    const double error = 1e-3 * magnitude_of(download(output)).peak;
    const Index part = parts / 7 + output.layout.pitch / 2 % (parts - parts / 7);
    alter(output, part, part + 1, [error](double value) { return value + error; });
  }
}

}  // namespace fftscope
