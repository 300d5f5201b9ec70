#include "core/run/edit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/array/error.hpp"
#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

using Kind = Edit::Kind;

void validate(const Edit& edit, const SpectrumGrid& grid) {
  const std::size_t rank = grid.sizes.size();
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds) throw InputError(fmt::format("The k-space edit '{}' needs {}.", name_of(edit.kind), rule));
  };
  require(edit.amount >= 0 && edit.amount < 1e9, "an amount of zero or more");
  require(edit.axis >= 0 && edit.axis < static_cast<int>(rank),
          "one of the transformed axes, counted from 0");
  require(edit.kind != Kind::bandpass || edit.upper >= edit.amount, "an upper cut-off above its lower one");
  require(edit.kind != Kind::undersample || edit.amount >= 1, "a factor of 1 or more");
  require(edit.kind != Kind::partial_fourier || edit.amount <= 1, "a fraction between 0 and 1");
  require(edit.within.empty() || std::ranges::equal(edit.within, grid.members,
                                                    [](Index at, Index length) {
                                                      return at >= Edit::everywhere && at < length;
                                                    }),
          "a position within each axis that is not transformed");
  for (const Frequency& point : edit.points) {
    require(point.size() <= rank && std::ranges::all_of(point, [](double f) { return std::abs(f) <= 1; }),
            "points with at most one frequency between -1 and 1 for each transformed axis");
  }
}

double coordinate(const Frequency& point, std::size_t axis, std::size_t rank) {
  return axis + point.size() < rank ? 0 : point[axis + point.size() - rank];
}

/// A brush stroke, with the range it covers along the first axis so that most bins are passed at once.
class Stroke {
 public:
  Stroke(const Edit& edit, std::size_t rank) : radius_(edit.amount) {
    for (const Frequency& point : edit.points) {
      auto& centre = centres_.emplace_back();
      for (std::size_t axis = 0; axis < rank; ++axis) centre.at(axis) = coordinate(point, axis, rank);
    }
    std::ranges::sort(centres_);
  }

  [[nodiscard]] bool covers(std::span<const double> frequency, double sign) const {
    const double first = sign * frequency[0];
    auto centre = std::ranges::lower_bound(centres_, first - radius_, {}, [](const auto& c) { return c[0]; });
    for (; centre != centres_.end() && (*centre)[0] <= first + radius_; ++centre) {
      double square = 0;
      for (std::size_t axis = 0; axis < frequency.size(); ++axis)
        square += std::pow(sign * frequency[axis] - centre->at(axis), 2);
      if (square <= radius_ * radius_) return true;
    }
    return false;
  }

 private:
  double radius_;
  std::vector<std::array<double, 3>> centres_;
};

using Gain = std::function<double(std::span<const double>)>;

Gain gain_of(const Edit& edit, const Shape& sizes, Symmetry symmetry) {
  const auto squared_radius = [](std::span<const double> f) {
    return std::inner_product(f.begin(), f.end(), f.begin(), 0.0);
  };
  const double low = edit.amount * edit.amount;
  const bool hermitian = symmetry == Symmetry::hermitian;
  switch (edit.kind) {
    case Kind::lowpass: return [=](auto f) { return squared_radius(f) <= low; };
    case Kind::highpass: return [=](auto f) { return squared_radius(f) > low; };
    case Kind::bandpass:
      return [=, high = edit.upper * edit.upper](auto f) {
        return squared_radius(f) > low && squared_radius(f) <= high;
      };
    case Kind::erase:
      return [=, stroke = Stroke(edit, sizes.size())](std::span<const double> f) {
        if (stroke.covers(f, 1)) return false;
        if (!hermitian) return true;
        // The Nyquist frequency is its own mirror image.
        std::array<double, 3> mirrored{};
        std::ranges::transform(f, mirrored.begin(), [](double value) { return value == -0.5 ? 0.5 : value; });
        return !stroke.covers(std::span(mirrored).first(f.size()), -1);
      };
    case Kind::undersample:
      return [axis = edit.axis, n = sizes[edit.axis], step = std::llround(edit.amount)](auto f) {
        return std::llround(f[axis] * n) % step == 0;
      };
    case Kind::partial_fourier:
      // With symmetry, this is the real part of the zero-filled image.
      return [=, axis = edit.axis, edge = 0.5 - edit.amount](auto f) {
        const double kept = f[axis] >= edge;
        return hermitian && f[axis] != -0.5 ? (kept + (-f[axis] >= edge)) / 2 : kept;
      };
    case Kind::hann:
      return [](std::span<const double> f) {
        double gain = 1;
        for (const double value : f) gain *= 0.5 + 0.5 * std::cos(2 * std::numbers::pi * value);
        return gain;
      };
    case Kind::spike:
    case Kind::noise: break;
  }
  return {};
}

/// What a spike or noise adds at bin `k` of the whole spectra, before any symmetry is imposed.
std::function<Complex(Index)> term_of(const Edit& edit, const Shape& sizes, double l2) {
  const Index points = element_count(sizes);
  if (edit.kind == Kind::noise) {
    return [seed = edit.seed, sigma = edit.amount * l2 / std::sqrt(2.0 * points)](Index k) {
      return sigma * random_normal(seed, k);
    };
  }
  std::vector<Index> spikes;
  for (const Frequency& point : edit.points) {
    Shape bin(sizes.size());
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      bin[axis] = wrapped(std::llround(coordinate(point, axis, sizes.size()) * sizes[axis]), sizes[axis]);
    }
    spikes.push_back(ravel(bin, sizes));
  }
  return [=, height = edit.amount * l2](Index k) {
    return Complex(height * std::ranges::count(spikes, k % points));
  };
}

/// For each member of the batch, whether the edit changes it.
std::vector<bool> changed_members(const Edit& edit, const SpectrumGrid& grid) {
  std::vector<bool> changed(grid.batch, true);
  for (Index member = 0; !edit.within.empty() && member < grid.batch; ++member) {
    changed[member] =
        std::ranges::equal(edit.within, unravel(member, grid.members),
                           [](Index wanted, Index at) { return wanted == Edit::everywhere || wanted == at; });
  }
  return changed;
}

/// `values`, which has one member or all of them, times an edit's gain in the members that it changes.
Array with_gain(const Array& values, const Edit& edit, const Gain& gain, const SpectrumGrid& grid) {
  const Array mask = grid.sample(gain);
  const std::vector<bool> changed = changed_members(edit, grid);
  Shape shape = mask.shape();
  shape.front() = grid.batch;
  return Array::generate(shape, grid.type, [&](Index i) {
    return values[i % values.size()] * (changed[i / mask.size()] ? mask[i % mask.size()].real() : 1);
  });
}

Array added_term(const Edit& edit, const SpectrumGrid& grid, Symmetry symmetry, double l2) {
  const auto term = term_of(edit, grid.sizes, l2);
  Shape whole = grid.sizes;
  Shape stored = grid.bins;
  whole.insert(whole.begin(), grid.batch);
  stored.insert(stored.begin(), grid.batch);
  const IndexMap mirror = IndexMap::mirroring(
      whole, last_axes(static_cast<int>(whole.size()), static_cast<int>(grid.sizes.size())));
  const std::vector<bool> changed = changed_members(edit, grid);
  return Array::generate(stored, grid.type, [&, bins = element_count(grid.bins)](Index i) {
    if (!changed[i / bins]) return Complex();
    const Index k = i / stored.back() * whole.back() + i % stored.back();
    return symmetry == Symmetry::free ? term(k)
                                      : (term(k) + std::conj(term(mirror(k)))) / std::numbers::sqrt2;
  });
}

}  // namespace

Array SpectrumGrid::sample(const std::function<double(std::span<const double>)>& value_at) const {
  Shape shape = bins;
  shape.insert(shape.begin(), 1);
  ArrayBuilder result(shape, type);
  const std::size_t last = sizes.size() - 1;
  const auto frequency_of = [&](Index bin, std::size_t axis) {
    return static_cast<double>(signed_frequency(bin, sizes[axis])) / sizes[axis];
  };
  with_element_type(type, [&]<class T>(T) {
    parallel_for(element_count(bins) / bins[last], grain_for(bins[last]), [&](Index begin, Index end) {
      std::vector<double> frequency(sizes.size());
      for (Index row = begin; row < end; ++row) {
        const Shape position = unravel(row * bins[last], bins);
        for (std::size_t axis = 0; axis < last; ++axis) frequency[axis] = frequency_of(position[axis], axis);
        for (Index x = 0; x < bins[last]; ++x) {
          frequency[last] = frequency_of(x, last);
          result.data<T>()[row * bins[last] + x] = element_cast<T>(value_at(frequency));
        }
      }
    });
  });
  return std::move(result).finish();
}

EditOperands compose_edits(const std::vector<Edit>& edits, const SpectrumGrid& grid, Symmetry symmetry,
                           const std::function<double()>& spectrum_l2) {
  std::vector<Gain> gains;
  Array addend;
  for (const Edit& edit : edits) {
    validate(edit, grid);
    const Array before = addend;
    if (const Gain gain = gain_of(edit, grid.sizes, symmetry)) {
      if (edit.within.empty()) gains.push_back(gain);
      if (!before.empty()) addend = with_gain(before, edit, gain, grid);
    } else {
      const Array term = added_term(edit, grid, symmetry, spectrum_l2());
      addend = before.empty()
                   ? term
                   : Array::generate(term.shape(), grid.type, [&](Index i) { return before[i] + term[i]; });
    }
  }
  Array mask = grid.sample([&](std::span<const double> frequency) {
    double product = 1;
    for (auto gain = gains.begin(); gain != gains.end() && product != 0; ++gain)
      product *= (*gain)(frequency);
    return product;
  });
  for (const Edit& edit : edits) {
    if (const Gain gain = gain_of(edit, grid.sizes, symmetry); gain && !edit.within.empty())
      mask = with_gain(mask, edit, gain, grid);
  }
  return {mask, addend};
}

}  // namespace fftscope
