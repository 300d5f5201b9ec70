#include "core/engine/fftw/column_transform.hpp"
#include "core/engine/fftw/fftw_engine.hpp"

/// Rows are padded and transformed a few at a time, while they are in the cache, and those that hold only
/// padding or are cropped away are not transformed at all.
namespace fftscope {
namespace {

/// The same transform along the last axis only, of as many rows as suit the cache.
PlanKey few_rows_of(PlanKey key) {
  constexpr Index values_at_once = 8192;
  key.sizes = {key.sizes.back()};
  key.batch = divide_up(values_at_once, key.sizes.back());
  key.placement = Placement::out_of_place;
  return key;
}

PlanKey inverse_of(PlanKey key) {
  key.direction = Direction::inverse;
  if (key.transform == Transform::r2c) key.transform = Transform::c2r;
  return key;
}

/// Calls `function` with a value of the C++ type of an element.
template <class Real, class Function>
void with_field(Field field, const Function& function) {
  field == Field::real ? function(Real()) : function(std::complex<Real>());
}

/// Transforms `rows` rows with a plan of `key`. `load(row, in)` fills a row's input, or says that it would be
/// all zeros. `store(row, out)` then gets its transform, or null for zeros.
template <class In, class Out>
void transform_rows(const FftwPlan& plan, const PlanKey& key, Index rows,
                    const std::function<bool(Index, In*)>& load,
                    const std::function<void(Index, const Out*)>& store) {
  const Index in_pitch = key.input().pitch;
  const Index out_pitch = key.output().pitch;
  parallel_for(rows, key.batch * grain_for(key.batch * in_pitch), [&](Index row, Index end) {
    const Storage input = allocate_host(key.batch * in_pitch * sizeof(In));
    const Storage output = allocate_host(key.batch * out_pitch * sizeof(Out));
    auto* in = reinterpret_cast<In*>(input.get());
    for (std::vector<Index> loaded; row < end; loaded.clear()) {
      for (; row < end && std::ssize(loaded) < key.batch; ++row)
        load(row, in + std::ssize(loaded) * in_pitch) ? loaded.push_back(row) : store(row, nullptr);
      if (loaded.empty()) return;
      std::fill(in + std::ssize(loaded) * in_pitch, in + key.batch * in_pitch, In());
      plan.execute(input.get(), output.get());
      for (Index i = 0; i < std::ssize(loaded); ++i)
        store(loaded[i], reinterpret_cast<Out*>(output.get()) + i * out_pitch);
    }
  });
}

template <class Real>
ColumnTransforms<Real> columns_of(const Buffer& spectrum, int axis) {
  return {elements_of<std::complex<Real>>(spectrum), spectrum.layout.shape(), axis};
}

}  // namespace

void FftwEngine::plan_in_parts(const PlanKey& key) { plan_for(few_rows_of(key)); }

BufferPtr FftwEngine::pad_and_transform_rows(const Buffer& source, const PlanKey& key, const Shape& origin) {
  const PlanKey rows = few_rows_of(key);
  const Gather padding =
      padding_between(source.layout, Layout::dense(key.batch, key.sizes, key.input().type), origin);
  BufferPtr spectra = allocate(key.output());
  with_real_type(width_for(key.precision), [&]<class Real>(Real) {
    using Bin = std::complex<Real>;
    const auto store = [&, pitch = spectra->layout.pitch](Index row, const Bin* bins) {
      Bin* place = elements_of<Bin>(*spectra) + row * pitch;
      bins != nullptr ? std::copy_n(bins, pitch, place) : std::fill_n(place, pitch, Bin());
    };
    with_field<Real>(source.layout.type.field, [&]<class Given>(Given) {
      with_field<Real>(key.input().type.field, [&]<class In>(In) {
        const auto load = [&](Index row, In* in) {
          const Given* values = source_of_row(elements_of<Given>(source), padding, row);
          if (values != nullptr) gather_row(values, in, padding);
          return values != nullptr;
        };
        transform_rows<In, Bin>(plan_for(rows), rows, padding.target_rows(), load, store);
      });
    });
  });
  return spectra;
}

BufferPtr FftwEngine::invert_and_crop_rows(const Buffer& spectra, const Convolution& convolution) {
  const PlanKey inverse = inverse_of(convolution.forward);
  const PlanKey rows = few_rows_of(inverse);
  BufferPtr output = allocate(Layout::dense(inverse.batch, convolution.output_sizes, inverse.output().type));
  const Gather crop =
      cropping_between(inverse.output(), output->layout, convolution.output_origin, convolution.output_scale);
  with_real_type(width_for(inverse.precision), [&]<class Real>(Real) {
    using Bin = std::complex<Real>;
    const auto load = [&, pitch = spectra.layout.pitch](Index row, Bin* in) {
      const Index source = crop.source_row(row);
      if (source >= 0) std::copy_n(elements_of<Bin>(spectra) + source * pitch, pitch, in);
      return source >= 0;
    };
    with_field<Real>(output->layout.type.field, [&]<class Out>(Out) {
      const auto store = [&](Index row, const Out* values) {
        gather_row(values, elements_of<Out>(*output) + row * crop.to_pitch, crop);
      };
      transform_rows<Bin, Out>(plan_for(rows), rows, crop.target_rows(), load, store);
    });
  });
  return output;
}

BufferPtr FftwEngine::padded_spectrum(const Buffer& source, const PlanKey& key, const Shape& origin) {
  BufferPtr spectrum = pad_and_transform_rows(source, key, origin);
  with_real_type(width_for(key.precision), [&]<class Real>(Real) {
    for (int axis = 1; axis < std::ssize(key.sizes); ++axis)
      columns_of<Real>(*spectrum, axis).transform(FFTW_FORWARD);
  });
  return spectrum;
}

BufferPtr FftwEngine::convolved(const Buffer& source, const Convolution& convolution) {
  const PlanKey& key = convolution.forward;
  const BufferPtr spectra = pad_and_transform_rows(source, key, convolution.input_origin);
  with_real_type(width_for(key.precision), [&]<class Real>(Real) {
    const bool has_middle_axis = key.sizes.size() == 3;
    if (has_middle_axis) columns_of<Real>(*spectra, 2).transform(FFTW_FORWARD);
    columns_of<Real>(*spectra, 1)
        .filter(elements_of<std::complex<Real>>(convolution.factor),
                convolution.factor.layout.stored_elements(), convolution.product_scale.as<Real>());
    if (has_middle_axis) columns_of<Real>(*spectra, 2).transform(FFTW_BACKWARD);
  });
  return invert_and_crop_rows(*spectra, convolution);
}

}  // namespace fftscope
