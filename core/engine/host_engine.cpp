#include "core/engine/host_engine.hpp"
#include "core/engine/host_resampling.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include "core/engine/host_buffer.hpp"

namespace fftscope {
namespace {

template <class From, class To>
void gather_rows(const From* from, To* to, const Gather& gather) {
  parallel_for(gather.target_rows(), grain_for(gather.to_pitch), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row)
      gather_row(source_of_row(from, gather, row), to + row * gather.to_pitch, gather);
  });
}

template <class Real>
FFTSCOPE_VECTORISED void combine_run(const Real* data, const Real* operand, Combination how, Index count,
                                     Real* out) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) out[i] = combined(how, data[i], operand[i]);
}

/// Calls `run(first, first of the operand, count)` over `data`, starting the shorter `operand` again at its
/// end.
void for_each_broadcast_run(const Layout& data, const Layout& operand,
                            const std::function<void(Index, Index, Index)>& run) {
  const Index period = operand.stored_elements();
  parallel_for(data.stored_elements(), default_grain, [&](Index begin, Index end) {
    while (begin < end) {
      const Index count = std::min(end - begin, period - begin % period);
      run(begin, begin % period, count);
      begin += count;
    }
  });
}

}  // namespace

Width HostEngine::width_for(Precision precision) const {
  if (arithmetic_ == Arithmetic::wider) return wider_than(precision);
  return precision == Precision::f32 ? Width::f32 : Width::f64;
}

std::size_t HostEngine::bytes_for(const Layout& layout) const {
  return with_real_type(width_for(layout.type.precision),
                        [&]<class Real>(Real) { return bytes_as<Real>(layout); });
}

std::byte* HostEngine::writable(Buffer& buffer) const {
  Storage& storage = static_cast<HostBuffer&>(buffer).storage;
  if (storage.use_count() > 1) {
    Storage own = allocate_host(bytes_for(buffer.layout));
    parallel_copy(storage.get(), own.get(), bytes_for(buffer.layout));
    storage = std::move(own);
  }
  return storage.get();
}

BufferPtr HostEngine::allocate(const Layout& layout) {
  return std::make_unique<HostBuffer>(layout, allocate_host(bytes_for(layout)));
}

BufferPtr HostEngine::clone(const Buffer& buffer) {
  return std::make_unique<HostBuffer>(buffer.layout, storage_of(buffer));
}

BufferPtr HostEngine::upload(const Array& array) {
  const Layout layout = Layout::of(array);
  const bool aligned = reinterpret_cast<std::uintptr_t>(array.storage().get()) % storage_alignment == 0;
  if (arithmetic_ == Arithmetic::as_asked && aligned)
    return std::make_unique<HostBuffer>(layout, array.storage());
  BufferPtr buffer = allocate(layout);
  with_real_type(width_for(layout.type.precision), [&]<class Real>(Real) {
    array.visit([&]<class T>(std::span<const T>) {
      const auto parts = array.values<RealOf<T>>();
      parallel_for(std::ssize(parts), default_grain, [&](Index begin, Index end) {
        std::copy(parts.begin() + begin, parts.begin() + end, elements_of<Real>(*buffer) + begin);
      });
    });
  });
  return buffer;
}

Array HostEngine::download(const Buffer& buffer) {
  const Layout& layout = buffer.layout;
  if (layout.pitch != layout.sizes.back()) {
    return HostEngine::download(*crop(buffer, layout.sizes, Shape(layout.sizes.size(), 0), {}));
  }
  const Width width = width_for(layout.type.precision);
  const ElementType type{width == Width::f32 ? Precision::f32 : Precision::f64, layout.type.field};
  if (width != Width::long_double) return {layout.shape(), type, storage_of(buffer)};
  if (type.field == Field::real) return Array::copy_of(elements_of<long double>(buffer), layout.shape());
  return Array::copy_of(elements_of<std::complex<long double>>(buffer), layout.shape());
}

void HostEngine::poison(Buffer& buffer) {
  parallel_for(static_cast<Index>(bytes_for(buffer.layout)), 16 * default_grain,
               [bytes = writable(buffer)](Index begin, Index end) {
                 std::memset(bytes + begin, poison_byte, end - begin);
               });
}

BufferPtr HostEngine::gather(const Buffer& source, const Layout& target, const Gather& gather) {
  BufferPtr result = allocate(target);
  with_real_type(width_for(target.type.precision), [&]<class Real>(Real) {
    using Pair = std::complex<Real>;
    if (source.layout.type.field == Field::complex && target.type.field == Field::complex) {
      gather_rows(elements_of<Pair>(source), elements_of<Pair>(*result), gather);
    } else if (source.layout.type.field == Field::complex) {
      gather_rows(elements_of<Pair>(source), elements_of<Real>(*result), gather);
    } else if (target.type.field == Field::complex) {
      gather_rows(elements_of<Real>(source), elements_of<Pair>(*result), gather);
    } else {
      gather_rows(elements_of<Real>(source), elements_of<Real>(*result), gather);
    }
  });
  return result;
}

Storage HostEngine::storage_for_result(const Buffer& data) const {
  return storage_of(data).use_count() > 1 ? allocate_host(bytes_for(data.layout)) : storage_of(data);
}

void HostEngine::multiply(Buffer& data, const Buffer& factor, Scale scale) {
  const Storage product = storage_for_result(data);
  with_real_type(width_for(data.layout.type.precision), [&]<class Real>(Real) {
    const Real ratio = scale.as<Real>();
    for_each_broadcast_run(data.layout, factor.layout, [&](Index first, Index factor_first, Index count) {
      multiply_run(elements_of<Real>(data) + 2 * first, elements_of<Real>(factor) + 2 * factor_first, ratio,
                   count, reinterpret_cast<Real*>(product.get()) + 2 * first);
    });
  });
  static_cast<HostBuffer&>(data).storage = product;
}

void HostEngine::combine(Buffer& data, const Buffer& operand, Combination how) {
  const Storage result = storage_for_result(data);
  with_real_type(width_for(data.layout.type.precision), [&]<class Real>(Real) {
    for_each_broadcast_run(data.layout, operand.layout, [&](Index first, Index operand_first, Index count) {
      combine_run(elements_of<Real>(data) + first, elements_of<Real>(operand) + operand_first, how, count,
                  reinterpret_cast<Real*>(result.get()) + first);
    });
  });
  static_cast<HostBuffer&>(data).storage = result;
}

BufferPtr HostEngine::resample(const Buffer& source, const Stencils& stencils, Resample direction) {
  BufferPtr result = allocate(stencils.target_of(source.layout, direction));
  with_real_type(width_for(source.layout.type.precision), [&]<class Real>(Real) {
    using Pair = std::complex<Real>;
    resample_on_host(elements_of<Pair>(source), source.layout.batch, stencils, direction,
                     elements_of<Pair>(*result));
  });
  return result;
}

void HostEngine::add(Buffer& data, const Buffer& term) {
  with_real_type(width_for(data.layout.type.precision), [&]<class Real>(Real) {
    auto* sums = reinterpret_cast<std::complex<Real>*>(writable(data));
    const auto* terms = elements_of<std::complex<Real>>(term);
    for_each_broadcast_run(data.layout, term.layout, [&](Index first, Index term_first, Index count) {
      for (Index i = 0; i < count; ++i) sums[first + i] += terms[term_first + i];
    });
  });
}

void HostEngine::transform(const PlanKey& key, Buffer& input, Buffer& output) {
  std::byte* in = key.destroys_input() ? writable(input) : storage_of(input).get();
  transform_memory(key, in, key.in_place() ? in : writable(output));
}

std::string cpu_name() {
  static const std::string name = [] {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
      if (line.starts_with("model name")) return split(line, ':').back();
    }
    return std::string("CPU");
  }();
  return name;
}

}  // namespace fftscope
