#include "core/view/fourier_block.hpp"

#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

/// `factor` has the type of `values`, and repeats if it is shorter. Where it is zero, so is the product, even
/// of a NaN, so that the user can erase a bad sample.
Array masked(const Array& values, const Array& factor) {
  return values.visit([&]<class T>(std::span<const T> in) {
    const std::span<const T> gains = factor.values<T>();
    return Array::generate(values.shape(), values.type(), [&](Index i) {
      const T gain = gains[in.size() == gains.size() ? i : i % gains.size()];
      return gain == T(0) ? T(0) : (gain == T(1) ? in[i] : in[i] * gain);
    });
  });
}

}  // namespace

FourierBlock::FourierBlock(Array array, ViewSpec spec, const Axes& spanned)
    : array_(std::move(array)),
      spec_(std::move(spec)),
      fourier_(spec_.fourier_axes()),
      order_(spanned),
      type_{array_.type().precision, Field::complex} {
  std::ranges::sort(order_, {}, [this](int axis) { return std::pair(spec_.axes[axis].fourier, axis); });
  filled_ = lengths_ = lengths_along(array_.shape(), order_);
  const bool has_plane = spec_.shows_kspace_plane();
  for (std::size_t i = 0; has_plane && !spec_.three_planes && i < order_.size(); ++i) {
    if (spec_.axes[order_[i]].use <= AxisUse::vertical) filled_[i] *= spec_.zero_filling;
  }
  require_memory(6.0 * element_count(filled_) * type_.bytes(), "The transform");
  if (has_plane && !spec_.acquisition.is_ideal()) scan_ = scan_factor();
  const auto partial = std::ranges::find(spec_.edits, Edit::Kind::partial_fourier, &Edit::kind);
  if (partial != spec_.edits.end()) partial_ = *partial;
  stays_real_ = !array_.is_complex() && spec_.domain == Domain::space && !partial_ && scan_.empty();

  const SpectrumGrid bins = grid();
  if (spec_.domain == Domain::space)
    forward_.emplace(bins.batch, bins.sizes, Direction::forward, type_.precision);
  if (spec_.domain == Domain::frequency || spec_.alters_kspace() || filled_ != lengths_) {
    inverse_.emplace(bins.batch, Shape(filled_.end() - std::ssize(fourier_), filled_.end()),
                     Direction::inverse, type_.precision);
  }
}

SpectrumGrid FourierBlock::grid() const {
  const Shape sizes = lengths_along(array_.shape(), fourier_);
  const Shape members(lengths_.begin(), lengths_.end() - std::ssize(sizes));
  return {element_count(lengths_) / element_count(sizes), sizes, sizes, type_, members};
}

Array FourierBlock::scan_factor() const {
  const int vertical = *spec_.axis_used(AxisUse::vertical);
  const Index rows = array_.shape()[vertical];
  const Index columns = array_.shape()[*spec_.axis_used(AxisUse::horizontal)];
  const IndexMap from_plane(grid().sizes, [&](int i, Index bin) -> Index {
    const AxisChoice& choice = spec_.axes[fourier_[i]];
    if (choice.use > AxisUse::vertical) return 0;
    return fourier_[i] == vertical ? (bin + rows / 2) % rows * columns : (bin + columns / 2) % columns;
  });
  return from_plane.gather(converted(acquisition_factor(spec_.acquisition, rows, columns), type_));
}

Array FourierBlock::gathered(const Shape& position) const {
  const Shape strides = strides_of(array_.shape());
  const Index start = ravel(position, array_.shape());
  const IndexMap map(lengths_, [&](int i, Index at) {
    const Index origin = spec_.centered && spec_.axes[order_[i]].fourier ? lengths_[i] / 2 : 0;
    return (at + origin) % lengths_[i] * strides[order_[i]] + (i == 0 ? start : 0);
  });
  return map.gather(array_);
}

Array FourierBlock::edited(Array kspace, const Shape& position) {
  const Axes members = other_axes(array_.rank(), fourier_);
  std::vector<Edit> edits;
  bool adds = false;
  for (const Edit& edit : spec_.edits) {
    Edit own = edit;
    own.within.clear();
    bool applies = true;
    for (std::size_t i = 0; i < std::min(edit.within.size(), members.size()); ++i) {
      if (std::ranges::count(order_, members[i]) > 0) {
        own.within.push_back(edit.within[i]);
      } else if (edit.within[i] != Edit::everywhere && edit.within[i] != position[members[i]]) {
        applies = false;
      }
    }
    if (!applies) continue;
    if (edit.kind == Edit::Kind::noise) own.seed += ravel(position, array_.shape());
    adds = adds || edit.kind == Edit::Kind::noise || edit.kind == Edit::Kind::spike;
    edits.push_back(std::move(own));
  }
  if (!edits.empty()) {
    if (adds || edits != composed_) {
      const SpectrumGrid bins = grid();
      operands_ = compose_edits(edits, bins, stays_real_ ? Symmetry::hermitian : Symmetry::free,
                                [&] { return magnitude_of(kspace).l2 / std::sqrt(bins.batch); });
      composed_ = edits;
    }
    kspace = masked(kspace, operands_.mask);
    if (adds)
      kspace =
          Array::generate(kspace.shape(), type_, [&](Index i) { return kspace[i] + operands_.addend[i]; });
  }
  return scan_.empty() ? kspace : masked(kspace, scan_);
}

Array FourierBlock::zero_filled(const Array& kspace) const {
  if (filled_ == lengths_) return kspace;
  ArrayBuilder padded(filled_, type_);
  std::fill_n(padded.data(), element_count(filled_) * type_.bytes(), std::byte{0});
  const Shape strides = strides_of(filled_);
  const IndexMap place(lengths_, [&](int i, Index bin) {
    return wrapped(signed_frequency(bin, lengths_[i]), filled_[i]) * strides[i];
  });
  kspace.visit([&]<class T>(std::span<const T> in) {
    for (Index i = 0; i < kspace.size(); ++i) padded.data<T>()[place(i)] = in[i];
  });
  return std::move(padded).finish();
}

Array FourierBlock::image_of(const Array& kspace) const {
  const Array image = (*inverse_)(kspace);
  return stays_real_ ? converted(image, array_.type()) : image;
}

/// Conjugate symmetry holds only for a real image, so the phase that the middle of k-space shows is taken out
/// first. Doubling the lines that lack their mirror and keeping the real part then fills in the mirrors.
Array FourierBlock::conjugate_synthesis(const Array& kspace, const Edit& partial) const {
  const double edge = partial.amount - 0.5;
  const auto weighted = [&](double both_sides, double one_side) {
    const Array weights = grid().sample([&](std::span<const double> frequency) {
      const double f = frequency[partial.axis];
      return std::abs(f) <= edge ? both_sides : (f > 0 ? one_side : 0);
    });
    return image_of(zero_filled(masked(kspace, weights)));
  };
  const Array smooth = weighted(1, 0);
  const Array doubled = weighted(1, 2);
  return Array::generate(doubled.shape(), type_, [&](Index i) {
    const Complex phase = smooth[i] == 0.0 ? 1 : smooth[i] / modulus(smooth[i]);
    return (doubled[i] * std::conj(phase)).real() * phase;
  });
}

std::vector<Array> FourierBlock::parts_at(const Shape& position) {
  const Array block = gathered(position);
  const Array kspace = edited(forward_ ? (*forward_)(block) : converted(block, type_), position);
  const Array padded = zero_filled(kspace);
  const Array image = inverse_ ? image_of(padded) : block;
  return {forward_ ? image : padded, forward_ ? padded : image,
          partial_ ? conjugate_synthesis(kspace, *partial_) : Array()};
}

Array FourierBlock::laid_out(const Array& values, Part part, bool centres_kspace) const {
  if (values.empty()) return values;
  const bool is_transformed = part == transformed || (part == synthesized && !forward_);
  const bool was_inverted = inverse_ && is_transformed != forward_.has_value();
  Shape shape(array_.rank(), 1);
  Shape strides(array_.rank(), 0);
  double divisor = 1;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    shape[order_[i]] = filled_[i];
    strides[order_[i]] = strides_of(filled_)[i];
    if (was_inverted && spec_.axes[order_[i]].fourier && spec_.domain_of(order_[i]) == spec_.domain)
      divisor *= lengths_[i];
  }
  const IndexMap map(shape, [&](int axis, Index at) {
    if (!spec_.axes[axis].fourier) return at * strides[axis];
    const bool is_frequency = (spec_.domain_of(axis) == Domain::frequency) != is_transformed;
    const Index bin = at - (spec_.centered || (is_frequency && centres_kspace) ? shape[axis] / 2 : 0);
    // Time in k-space has been through the inverse transform, which is the forward one backwards.
    const bool is_backwards = is_transformed && spec_.domain_of(axis) != spec_.domain;
    return wrapped(is_backwards ? -bin : bin, shape[axis]) * strides[axis];
  });
  Array placed = map.gather(values);
  if (divisor == 1) return placed;
  return placed.visit([&]<class T>(std::span<const T> in) {
    return Array::generate(shape, placed.type(),
                           [&](Index i) { return in[i] / static_cast<RealOf<T>>(divisor); });
  });
}

}  // namespace fftscope
