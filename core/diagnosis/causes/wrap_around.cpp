#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"

namespace fftscope::causes {
namespace {

/// One face of the array, and the band of wrong elements along it.
struct Edge {
  int axis;
  bool is_far;
  Index on_face = 0;
  Index width = 0;

  [[nodiscard]] Index distance(Index i, const Shape& shape, const Shape& strides) const {
    const Index position = i / strides[axis] % shape[axis];
    return is_far ? shape[axis] - 1 - position : position;
  }
};

/// The edges that are mostly wrong, each with the depth of the wrong elements that are nearest to it.
std::vector<Edge> wrong_edges(const Evidence& evidence, const Axes& axes, const std::vector<Index>& wrong) {
  const Shape& shape = evidence.shape();
  const Shape strides = strides_of(shape);

  std::vector<Edge> edges;
  for (const int axis : axes) edges.insert(edges.end(), {{axis, false}, {axis, true}});
  for (Edge& edge : edges) {
    std::vector<double> on_face;
    for (const Index i : wrong) {
      if (edge.distance(i, shape, strides) == 0)
        on_face.push_back(modulus(evidence.actual[i] - evidence.expected[i]));
    }
    // The faint tails of a patch in a corner reach along both edges.
    const double faint = on_face.empty() ? 0 : 1e-2 * std::ranges::max(on_face);
    edge.on_face = std::ranges::count_if(on_face, [&](double error) { return error > faint; });
  }
  std::erase_if(
      edges, [&](const Edge& edge) { return 2 * edge.on_face * shape[edge.axis] <= element_count(shape); });
  if (edges.empty()) return edges;
  for (const Index i : wrong) {
    Edge& nearest = *std::ranges::min_element(
        edges, {}, [&](const Edge& edge) { return edge.distance(i, shape, strides); });
    nearest.width = std::max(nearest.width, nearest.distance(i, shape, strides) + 1);
  }
  return edges;
}

/// Whether the wrong elements fill much of the array, and their errors often change sign between neighbours.
bool is_wide_noise(const Evidence& evidence, const std::vector<Index>& wrong) {
  const auto error = [&](Index i) { return evidence.actual[i] - evidence.expected[i]; };
  const auto turns = std::ranges::count_if(
      wrong, [&](Index i) { return i > 0 && (error(i) * std::conj(error(i - 1))).real() < 0; });
  return 4 * std::ssize(wrong) > evidence.expected.size() && 4 * turns > std::ssize(wrong);
}

}  // namespace

Hypotheses border_only(const Evidence& evidence) {
  const Shape& shape = evidence.shape();
  Axes axes = evidence.axes;
  // Where the axes are unknown, the short ones are channels.
  for (int axis = 0; evidence.axes.empty() && axis < std::ssize(shape); ++axis) {
    if (shape[axis] > 4) axes.push_back(axis);
  }
  if (!evidence.same_shape() || evidence.expected.metadata().domain == Domain::frequency || axes.empty())
    return {};
  const auto is_central = [&](Index i) {
    const Shape position = unravel(i, shape);
    return std::ranges::all_of(axes, [&](int axis) {
      return 10 * std::abs(2 * position[axis] + 1 - shape[axis]) < 2 * shape[axis];
    });
  };
  if (std::ranges::any_of(evidence.sample, [&](Index i) {
        return evidence.is_wrong(i, evidence.strict_bounds) && is_central(i);
      }))
    return {};
  const auto wrong = evidence.wrong_elements(evidence.strict_bounds, evidence.expected.size());
  const std::vector<Edge> edges = wrong_edges(evidence, axes, *wrong);
  if (edges.size() < 2) return {};
  // The rim of a centred spectrum is weak, so a logarithm or a phase makes noise of it, of either sign.
  const auto rising = std::ranges::count_if(
      *wrong, [&](Index i) { return (evidence.actual[i] - evidence.expected[i]).real() > 0; });
  const bool has_one_sign = 10 * std::min(rising, std::ssize(*wrong) - rising) < std::ssize(*wrong);
  const bool is_beyond_noise = (evidence.excess > 1000 || evidence.relative_error > nearly_exact) &&
                               (has_one_sign || evidence.sensitive_values().empty());
  if (!evidence.bounds_are_certain() && !is_beyond_noise) return {};
  // So does a quotient in the empty surround of an object. That noise differs from one element to the next.
  if (!evidence.bounds_are_certain() && !has_one_sign && is_wide_noise(evidence, *wrong)) return {};

  Region inside{Shape(shape.size(), 0), shape, true};
  for (Index& last : inside.last) --last;
  Index widest = 0;
  for (const Edge& edge : edges) {
    if (5 * edge.width > 2 * shape[edge.axis]) return {};
    (edge.is_far ? inside.last : inside.first)[edge.axis] += edge.is_far ? -edge.width : edge.width;
    widest = std::max(widest, edge.width);
  }
  const auto in_border = [=, strides = strides_of(shape)](Index i) {
    return std::ranges::any_of(
        edges, [&](const Edge& edge) { return edge.distance(i, shape, strides) < edge.width; });
  };
  // The middle of an uncentred spectrum agrees merely because it is small.
  const auto is_large_inside = [&](Index i) {
    return !in_border(i) && modulus(evidence.expected[i]) > 1e-2 * evidence.expected_size.peak;
  };
  if (std::ranges::none_of(evidence.sample, is_large_inside)) return {};
  return {{.detail = fmt::format("{{B}} differs from {{A}} only within {} of the border.",
                                 counted(widest, "element")),
           .undo = without(in_border),
           .region = inside,
           .advice =
               "Continue the data beyond its edges in one way in both programs: periodically, with zeros, by "
               "reflection or with the nearest value.",
           .unchecked =
               "The border was not compared. With the input and the kernel, a circular and a linear one can "
               "both be checked; otherwise crop it from both results."}};
}

}  // namespace fftscope::causes
