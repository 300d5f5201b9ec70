#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/gpu_order.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"

namespace fftscope::causes {
namespace {

/// The usual ones first.
constexpr std::array gpu_counts{2, 4, 8, 3, 16, 6, 5, 7, 12, 10, 9, 11, 13, 14, 15};
constexpr int most_strings = 64;

/// Where to find each natural index in an array that was wrongly left in, or wrongly taken out of, a GPU
/// order.
struct Reordering {
  GpuOrder order;
  bool left_permuted;
  std::string description;

  Index operator()(Index i) const { return left_permuted ? order.stored_index(i) : order.natural_index(i); }
};

std::vector<Reordering> reorderings(const Shape& sizes) {
  std::vector<Reordering> found;
  const auto add = [&](const GpuOrder& order, const std::string& description) {
    found.insert(found.end(), {{order, true, description}, {order, false, description}});
  };
  if (sizes.size() == 2 || sizes.size() == 3) {
    for (const int gpus : gpu_counts) {
      if (gpus > sizes[1] / 2) continue;
      add(GpuOrder::slabs(sizes, gpus),
          fmt::format("the order of {} GPUs, each with a slab of the second axis", gpus));
    }
  }
  for (Index factor = 2; sizes.size() == 1 && sizes[0] % factor == 0; factor *= 2) {
    for (int strings = 2; strings <= most_strings && sizes[0] % (2 * factor * strings) == 0; strings *= 2) {
      add(GpuOrder::strings(sizes[0], factor, strings),
          fmt::format("the order of a 1-D multi-GPU plan, {} strings of {} substrings", strings, factor));
    }
  }
  return found;
}

/// The reorderings under which `predicted(order, k)` is proportional to `spectrum[k]` at its strongest bins.
template <class Predict>
std::vector<Reordering> that_fit(const Evidence& evidence, const Array& spectrum, const Shape& bins,
                                 const Predict& predicted) {
  const Evidence landmarks({spectrum, {}}, evidence.stop);
  std::vector<std::pair<double, Reordering>> fits;
  for (const Reordering& order : reorderings(bins)) {
    Complex product;
    double found_square = 0;
    double predicted_square = 0;
    for (const Index k : landmarks.sample) {
      if (k % element_count(bins) == 0) continue;  // Zero frequency never moves, and would outweigh the rest.
      product += spectrum[k] * std::conj(predicted(order, k));
      found_square += std::norm(spectrum[k]);
      predicted_square += std::norm(predicted(order, k));
    }
    if (const double fit = std::norm(product) / (found_square * predicted_square); fit > 0.5)
      fits.emplace_back(fit, order);
  }
  std::ranges::stable_sort(fits, std::greater(), [](const auto& fit) { return fit.first; });
  std::vector<Reordering> best;
  for (std::size_t i = 0; i < std::min<std::size_t>(2, fits.size()); ++i) best.push_back(fits[i].second);
  return best;
}

void add_wrong_products(const Evidence& evidence, Hypotheses& found) {
  const Problem& problem = *evidence.problem;
  if (evidence.stage == Stage::kernel_spectrum || problem.experiment.centered || !evidence.same_shape())
    return;
  const Array kernel = reference_stage(problem, Stage::kernel_spectrum);
  std::vector<Reordering> orders = reorderings(kernel.shape());
  if (evidence.stage != Stage::output || problem.output_sizes == problem.sizes) {
    const Axes order = order_with_last(evidence.actual.rank(), evidence.axes);
    const Array input = transposed(reference_stage(problem, Stage::spectrum), order);
    const bool in_space = evidence.stage == Stage::output;
    const Array product =
        transposed(in_space ? forward_dft(evidence.actual, evidence.axes,
                                          problem.is_real() && !evidence.actual.is_complex() ? Transform::r2c
                                                                                             : Transform::c2c)
                            : evidence.actual,
                   order);
    if (product.shape() != input.shape()) return;
    orders = that_fit(evidence, product, kernel.shape(), [&](const Reordering& place, Index k) {
      return input[k] * kernel[place(k % kernel.size())];
    });
  }
  // A cropped output has no spectrum to screen with, so each order costs a convolution. A large one gets
  // only the first few.
  const std::size_t affordable = std::max<Index>(8, (Index{1} << 25) / (problem.batch * problem.points()));
  for (std::size_t i = 0; i < std::min(orders.size(), affordable); ++i) {
    throw_if_stopped(evidence.stop);
    const Array mixed =
        Array::generate(kernel.shape(), kernel.type(), [&](Index k) { return kernel[orders[i](k)]; });
    found.push_back(remade_as(
        evidence,
        fmt::format("{{B}} multiplied two spectra of which only one was in {}.", orders[i].description),
        reference_stage(with_transfer(problem, mixed), evidence.stage)));
  }
}

/// Reordering a spectrum keeps the norm and the sum of its inverse.
void add_wrong_inverses(const Evidence& evidence, Hypotheses& found) {
  const Array& expected = evidence.expected;
  if (!evidence.same_shape() || !evidence.actual.is_complex() || expected.rank() > 3 ||
      expected.metadata().domain == Domain::frequency)
    return;
  const auto spread = [](const Array& array, double l2) {
    double sizes = 0;
    array.visit([&](auto values) {
      for (const auto value : values) sizes += std::abs(std::real(value));
    });
    return sizes / l2;
  };
  const Complex sum = sum_of(expected) / evidence.expected_size.l2;
  if (!(modulus(sum - sum_of(evidence.actual) / evidence.actual_size.l2) < 1e-4 * (1 + modulus(sum)))) return;
  // The same values in another order would pass that test too, and need no transform to tell.
  if (std::abs(spread(expected, evidence.expected_size.l2) /
                   spread(evidence.actual, evidence.actual_size.l2) -
               1) < 1e-7)
    return;
  const Axes axes = all_axes(expected.rank());
  const Array right = forward_dft(expected, axes);
  for (const Reordering& order : that_fit(evidence, forward_dft(evidence.actual, axes), expected.shape(),
                                          [&](const Reordering&place, Index k) { return right[place(k)]; })) {
    found.push_back(remade_as(
        evidence,
        fmt::format("{{B}} is the inverse of a spectrum that was mixed up with {}.", order.description),
        inverse_dft(Array::generate(right.shape(), right.type(), [&](Index k) { return right[order(k)]; }),
                    axes)));
  }
}

}  // namespace

Hypotheses gpu_order(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  for (const Axes& axes : evidence.likely_axes()) {
    const Shape sizes = lengths_along(evidence.shape(), axes);
    const Index points = element_count(sizes);
    if (strides_of(evidence.shape())[axes.front()] * sizes.front() != points) continue;
    for (const Reordering& order : reorderings(sizes)) {
      found.push_back({fmt::format(fmt::runtime(order.left_permuted
                                                    ? "{{B}} is {{A}} in {}."
                                                    : "{{B}} is {{A}} reordered as if it had been in {}."),
                                   order.description),
                       found_at([=](Index i) { return i - i % points + order(i % points); })});
    }
  }
  return found;
}

Hypotheses computed_in_gpu_order(const Evidence& evidence) {
  Hypotheses found;
  if (depends_on_kernel(evidence)) add_wrong_products(evidence, found);
  add_wrong_inverses(evidence, found);
  return found;
}

}  // namespace fftscope::causes
