#include <fmt/format.h>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope::causes {
namespace {

enum class PitchFault { written, read };

/// Where element i of rows of `n` lies in the actual array; -1 if it is lost.
Index pitched_index(Index i, Index n, Index pitch, PitchFault fault) {
  const auto [from, to] = fault == PitchFault::written ? std::pair(n, pitch) : std::pair(pitch, n);
  return i % from < to ? i / from * to + i % from : -1;
}

Hypothesis pitched(Index n, Index pitch, PitchFault fault) {
  const std::string_view remark =
      pitch == 2 * half_length(n) ? ", the padding of an in-place real transform" : "";
  return {fmt::format("{{B}} is {{A}} {} with rows of {} elements instead of {}{}.",
                      fault == PitchFault::written ? "written" : "read", pitch, n, remark),
          found_at([=](Index i) { return pitched_index(i, n, pitch, fault); })};
}

bool has_rows(const Evidence& evidence) {
  return evidence.expected.size() > evidence.shape().back() && evidence.shape().back() > 1;
}

/// What a transform that expects padded rows sees of dense ones. Past their end it finds zeros.
Array read_as_padded(const Array& dense) {
  const Index n = dense.shape().back();
  return Array::generate(dense.shape(), dense.type(), [&](Index i) {
    const Index source = pitched_index(i, n, 2 * half_length(n), PitchFault::written);
    return source < dense.size() ? dense[source] : 0;
  });
}

}  // namespace

Hypotheses usual_pitches(const Evidence& evidence) {
  Hypotheses found;
  if (!has_rows(evidence)) return found;
  const Index n = evidence.shape().back();
  if (!evidence.same_shape()) {
    if (evidence.actual.size() == evidence.expected.size()) {
      found.push_back({fmt::format("{{B}} holds the values of {{A}} in their order, but as {} instead of {}.",
                                   format_shape(evidence.actual.shape()), format_shape(evidence.shape())),
                       found_at([](Index i) { return i; })});
    }
    // Wider rows are also what a padded or full convolution has, so only an array that is otherwise alike
    // counts.
    const Index rows = evidence.expected.size() / n;
    // In another storage order, a lost batch member looks like narrower rows.
    const bool may_be_half_spectrum =
        evidence.expected.is_complex() && half_length(evidence.actual.size() / rows) == n;
    if (evidence.actual.size() > evidence.expected.size() && !evidence.is_reordered &&
        !may_be_half_spectrum && evidence.actual.size() % rows == 0 &&
        (evidence.actual.rank() == 1 || evidence.actual.size() / rows == evidence.actual.shape().back())) {
      found.push_back(pitched(n, evidence.actual.size() / rows, PitchFault::written));
    }
    return found;
  }
  for (const Index pitch : {2 * half_length(n), half_length(n), 2 * n - 2, 2 * n - 1}) {
    if (pitch != n)
      found.insert(found.end(),
                   {pitched(n, pitch, PitchFault::written), pitched(n, pitch, PitchFault::read)});
  }
  return found;
}

Hypotheses fitted_pitch(const Evidence& evidence) {
  constexpr std::size_t witnesses = 12;
  constexpr std::size_t most_found = 8;
  Hypotheses found;
  if (!has_rows(evidence) || !evidence.same_shape()) return found;
  const Index n = evidence.shape().back();
  std::vector<Index> places;
  for (const Index i : evidence.sample) {
    if (i >= n && 2 * i < evidence.expected.size() + 2 * n && places.size() < witnesses) places.push_back(i);
  }
  // Ratios, so that a scale may come on top.
  const auto fits = [&](Index pitch, PitchFault fault) {
    std::optional<Complex> ratio;
    int alike = 0;
    for (const Index i : places) {
      const Index source = pitched_index(i, n, pitch, fault);
      if (source < 0 || source >= evidence.actual.size() || evidence.expected[i] == 0.0) continue;
      const Complex here = evidence.actual[source] / evidence.expected[i];
      if (!(modulus(here - ratio.value_or(here)) < 1e-2 * modulus(here))) return false;
      ratio = here;
      ++alike;
    }
    return alike > 1;
  };
  for (Index step = 1; step <= std::min<Index>(n + 512, 65536) && found.size() < most_found; ++step) {
    for (const Index pitch : {n + step, n - step}) {
      for (const PitchFault fault : {PitchFault::written, PitchFault::read}) {
        if (2 * pitch > n && fits(pitch, fault)) found.push_back(pitched(n, pitch, fault));
      }
    }
  }
  return found;
}

Hypotheses input_read_with_padding(const Evidence& evidence) {
  const std::string detail =
      "{B} comes from an in-place real transform that was given dense rows: it read them as rows of "
      "2·(n/2+1).";
  Hypotheses found;
  if (!has_rows(evidence) || !evidence.same_shape()) return found;
  if (evidence.problem) {
    Problem misread = *evidence.problem;
    if (misread.input.is_complex() || !misread.has_forward() || is_dct_or_dst(misread.experiment.operation) ||
        evidence.stage == Stage::kernel_spectrum)
      return found;
    misread.input = read_as_padded(misread.input);
    Hypothesis& hypothesis =
        found.emplace_back(remade_as(evidence, detail, reference_stage(misread, evidence.stage)));
    if (const Index n = evidence.shape().back(); !evidence.expected.is_complex()) {
      found.emplace_back(Hypothesis(hypothesis)).undo =
          pitched(n, 2 * half_length(n), PitchFault::written).undo;
    }
    return found;
  }
  for (const Axes& axes : evidence.likely_axes()) {
    for (const Index length : real_lengths(evidence, axes)) {
      found.push_back(remade_as(
          evidence, detail,
          forward_dft(read_as_padded(inverse_dft(evidence.expected, axes, length)), axes, Transform::r2c)));
    }
  }
  return found;
}

}  // namespace fftscope::causes
