#include "core/run/kernels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

using KernelKind = NamedKernel::Kind;

constexpr double largest_argument = 1e6;

std::vector<double> default_arguments(KernelKind kind) {
  switch (kind) {
    case KernelKind::gaussian: return {2};
    case KernelKind::box: return {5};
    case KernelKind::disk: return {8};
    case KernelKind::sharpen: return {1};
    case KernelKind::motion: return {15, 0};
    case KernelKind::lowpass: return {0.2};
    case KernelKind::highpass: return {0.1};
    case KernelKind::bandpass: return {0.1, 0.3};
    default: return {};
  }
}

/// What the arguments fail to be; empty if they are fine.
std::string_view broken_rule(KernelKind kind, const std::vector<double>& arguments) {
  if (arguments.empty()) return {};
  const double first = arguments.front();
  if (!(first > 0 && first <= largest_argument)) return "a first number above 0 and at most 1e6";
  if (kind == KernelKind::box && first != std::floor(first)) return "a whole number";
  if (kind == KernelKind::bandpass && arguments[1] <= first) return "the lower cut-off first";
  return {};
}

double squared_length(const Shape& offset) {
  return std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0);
}

Array centred_cube(int rank, Index length, const std::function<double(const Shape&)>& weight) {
  const Shape shape(rank, length);
  return Array::generate(shape, float64, [&](Index i) {
    Shape offset = unravel(i, shape);
    for (Index& value : offset) value -= length / 2;
    return weight(offset);
  });
}

Array normalised(const Array& kernel) {
  const double sum = sum_of(kernel).real();
  return Array::generate(kernel.shape(), float64, [&](Index i) { return kernel[i].real() / sum; });
}

/// An antialiased line in the last two axes, at `degrees` anticlockwise from the rows.
Array motion_blur(int rank, double length, double degrees) {
  const double angle = rank == 1 ? 0 : degrees * std::numbers::pi / 180;
  const double reach = std::max(length - 1, 0.0) / 2;
  const Array line =
      centred_cube(std::min(rank, 2), 2 * static_cast<Index>(std::ceil(reach)) + 1, [&](const Shape& offset) {
        const Complex point =
            Complex(offset.back(), rank == 1 ? 0 : -offset.front()) * std::polar(1.0, -angle);
        return std::max(0.0, 1 - std::hypot(std::max(0.0, std::abs(point.real()) - reach), point.imag()));
      });
  Shape shape = line.shape();
  shape.insert(shape.begin(), rank - line.rank(), 1);
  return normalised(line).reshaped(shape);
}

}  // namespace

Array wrapped_into(const Array& kernel, const Shape& sizes, const Shape& shift) {
  const Shape strides = strides_of(sizes);
  const IndexMap target(kernel.shape(), [&](int axis, Index i) {
    return wrapped(i + shift[axis], sizes[axis]) * strides[axis];
  });
  std::vector<Complex> sums(element_count(sizes));
  for (Index i = 0; i < kernel.size(); ++i) sums[target(i)] += kernel[i];
  return Array::generate(sizes, {Precision::f64, kernel.type().field}, [&](Index i) { return sums[i]; });
}

std::optional<NamedKernel> NamedKernel::parse(std::string_view text) {
  const auto colon = text.find(':');
  const std::string name = lower_case(trimmed(text.substr(0, colon)));
  if (std::ranges::count(Names<Kind>::values, name) == 0) return std::nullopt;
  const auto kind = from_name<Kind>(name);
  std::vector<double> arguments = default_arguments(kind);
  if (colon == std::string_view::npos) return NamedKernel(kind, arguments);

  const std::string example =
      fmt::format("{}{}{}", name, arguments.empty() ? "" : ":", fmt::join(arguments, ","));
  const auto refuse = [&](std::string_view rule) {
    throw InputError(fmt::format("The kernel '{}' needs {}, as in {}.", text, rule, example));
  };
  const auto parts = split(text.substr(colon + 1), ',');
  if (parts.size() != arguments.size() && !(kind == KernelKind::motion && parts.size() == 1))
    refuse(counted(std::ssize(arguments), "number"));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto number = to_number(parts[i]);
    if (!number) refuse("numbers with a decimal point");
    arguments[i] = *number;
  }
  if (const auto rule = broken_rule(kind, arguments); !rule.empty()) refuse(rule);
  return NamedKernel(kind, arguments);
}

Array NamedKernel::samples(int rank) const {
  const double size = arguments_.empty() ? 0 : arguments_.front();
  const auto laplacian = [rank](const Shape& offset) {
    return squared_length(offset) == 0 ? -2.0 * rank : static_cast<double>(squared_length(offset) == 1);
  };
  switch (kind_) {
    case KernelKind::gaussian:
      return normalised(centred_cube(
          rank, 2 * static_cast<Index>(std::ceil(4 * size)) + 1,
          [&](const Shape& offset) { return std::exp(-squared_length(offset) / size / size / 2); }));
    case KernelKind::box:
      return normalised(centred_cube(rank, static_cast<Index>(size), [](const Shape&) { return 1; }));
    case KernelKind::disk:
      return normalised(centred_cube(rank, 2 * static_cast<Index>(size) + 1, [&](const Shape& offset) {
        return squared_length(offset) <= size * size;
      }));
    case KernelKind::sobel_x:  // As scipy.ndimage.sobel: positive where values rise to the right.
      return centred_cube(rank, 3, [](const Shape& offset) {
        return std::ldexp(-offset.back(), static_cast<int>(std::count(offset.begin(), offset.end() - 1, 0)));
      });
    case KernelKind::laplacian: return centred_cube(rank, 3, laplacian);
    case KernelKind::sharpen:
      return centred_cube(rank, 3, [&](const Shape& offset) {
        return (squared_length(offset) == 0 ? 1 : 0) - size * laplacian(offset);
      });
    case KernelKind::motion: return motion_blur(rank, size, arguments_[1]);
    default: return centred_cube(rank, 1, [](const Shape&) { return 1; });
  }
}

Array NamedKernel::transfer(const SpectrumGrid& grid) const {
  if (kind_ == KernelKind::poisson) {
    return grid.sample([](std::span<const double> frequency) {
      const double square = std::inner_product(frequency.begin(), frequency.end(), frequency.begin(), 0.0);
      return square == 0 ? 0 : -1 / square;
    });
  }
  const Edit filter{.kind = from_name<Edit::Kind>(name_of(kind_)),
                    .amount = arguments_.front(),
                    .upper = arguments_.back()};
  return compose_edits({filter}, grid, Symmetry::hermitian, {}).mask;
}

}  // namespace fftscope
