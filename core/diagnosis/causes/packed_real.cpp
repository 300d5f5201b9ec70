#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/transform/kept.hpp"

/// The ways in which libraries store the spectrum of real data, along any axis.
namespace fftscope::causes {
namespace {

constexpr std::array packings{Packing::nyquist_in_zero, Packing::halfcomplex, Packing::fftpack};

std::string_view description_of(Packing packing) {
  if (packing == Packing::halfcomplex)
    return "the real parts first and then the imaginary parts backwards, as FFTW's halfcomplex transform "
           "stores it";
  if (packing == Packing::fftpack)
    return "the real part of bin 0 and then both parts of each other bin, as FFTPACK and OpenCV store it";
  return "the Nyquist bin in the imaginary part of bin 0, as vDSP and CMSIS store it";
}

/// The lines of both arrays along one axis, in which alone their shapes may differ.
struct Lines {
  Index stride;
  Index expected_length;
  Index actual_length;
  bool is_actual_complex;

  [[nodiscard]] Index position(Index i) const { return i / stride % expected_length; }
  /// The real numbers in a line of the actual array.
  [[nodiscard]] Index places() const { return actual_length * (is_actual_complex ? 2 : 1); }

  /// The element at `position` in the actual line that matches the one with the expected element i.
  [[nodiscard]] Index actual_index(Index i, Index position) const {
    return (i / stride / expected_length * actual_length + position) * stride + i % stride;
  }

  /// Zero where nothing is stored.
  [[nodiscard]] double number(const View& actual, Index i, std::optional<Index> place) const {
    if (!place) return 0;
    const Complex value = actual(actual_index(i, is_actual_complex ? *place / 2 : *place)).value_or(NAN);
    return is_actual_complex && *place % 2 == 1 ? value.imag() : value.real();
  }

  /// Bin k of the whole spectrum.
  [[nodiscard]] Complex bin(const View& actual, Index i, Packing packing, Index k) const {
    const Index n = places();
    const Index stored = std::min(k, n - k);
    const Complex value(number(actual, i, place_of(packing, n, {stored, false})),
                        number(actual, i, place_of(packing, n, {stored, true})));
    return k == stored ? value : std::conj(value);
  }
};

/// OpenCV packs each row of a 2-D spectrum, and then the first and the Nyquist column, which are spectra of
/// real data themselves.
Undo unpacking_opencv(Index rows, Index columns, Index expected_columns) {
  return [=](const View& actual, Index i) -> Recovered {
    const bool is_mirrored = 2 * (i % expected_columns) > columns;
    const Index k = is_mirrored ? columns - i % expected_columns : i % expected_columns;
    const Index row = wrapped(is_mirrored ? -(i / expected_columns) : i / expected_columns, rows);
    const Index column = *place_of(Packing::fftpack, columns, {k, false});
    const bool is_real_column = !place_of(Packing::fftpack, columns, {k, true});
    const Complex value =
        is_real_column ? Lines{columns, rows, rows, false}.bin(actual, column, Packing::fftpack, row)
                       : Lines{1, columns, columns, false}.bin(actual, row * columns, Packing::fftpack, k);
    return is_mirrored ? std::conj(value) : value;
  };
}

void add_packed(const Evidence& evidence, const Lines& lines, const std::string& along, Hypotheses& found) {
  const Index n = lines.places();
  const Index length = lines.expected_length;
  const bool has_real_zero_bin = lines.is_actual_complex && evidence.actual[0].imag() == 0 &&
                                 evidence.expected[(length - 1) * lines.stride] != 0.0 &&
                                 length == half_length(n);
  for (const Packing packing : packings) {
    if (packing == Packing::nyquist_in_zero && (n % 2 == 1 || has_real_zero_bin)) continue;
    const std::string detail =
        fmt::format("{{B}} is the spectrum in {{A}}, packed{} with {}.", along, description_of(packing));
    if (evidence.expected.is_complex() && (length == n || length == half_length(n))) {
      found.push_back({detail, [=](const View& actual, Index i) -> Recovered {
                         return lines.bin(actual, i, packing, lines.position(i));
                       }});
    }
    // The expected side may be packed too, in another way.
    const bool is_complex = evidence.expected.is_complex();
    for (const Packing own : packings) {
      if (own == packing || length * (is_complex ? 2 : 1) != n ||
          (own == Packing::nyquist_in_zero && n % 2 == 1))
        continue;
      found.push_back({fmt::format("{} {{A}} has {}.", detail, description_of(own)),
                       [=](const View& actual, Index i) -> Recovered {
                         const auto number = [&](Index place) {
                           return lines.number(actual, i, place_of(packing, n, packed_at(own, n, place)));
                         };
                         const Index place = lines.position(i);
                         return is_complex ? Complex(number(2 * place), number(2 * place + 1))
                                           : number(place);
                       }});
    }
  }
}

/// A half spectrum that is followed by zeros, or that lacks its last bin.
void add_incomplete(const Evidence& evidence, int axis, const Lines& lines, const std::string& along,
                    Hypotheses& found) {
  const Index n = lines.expected_length;
  for (const Axes& axes : evidence.axes_halved_at(axis)) {
    if (lines.actual_length == n && n > 2) {
      found.push_back(
          {fmt::format(
               "{{B}} holds bins 0 to {} of {{A}}{} and then zeros, as a real transform leaves a buffer "
               "that has room for the whole spectrum.",
               n / 2, along),
           [=, shape = evidence.shape(), strides = strides_of(evidence.shape())](const View& actual,
                                                                                 Index i) {
             const Recovered found_here = actual(i);
             if (2 * lines.position(i) <= n) return found_here;
             for (const int each : axes) {
               const Index position = i / strides[each] % shape[each];
               i += (wrapped(-position, shape[each]) - position) * strides[each];
             }
             // Anything but zero in the upper half stays as an error.
             return Recovered(std::conj(actual(i).value_or(NAN)) + found_here.value_or(NAN));
           }});
      found.back().advice = "Compare only the first n/2+1 bins, or fill in the rest with their conjugates.";
    }
    if (lines.actual_length == n - 1 && std::ranges::count(real_lengths(evidence, axes), 2 * n - 2) > 0) {
      found.push_back({fmt::format("{{B}} is the half spectrum in {{A}} without its Nyquist bin{}.", along),
                       [=](const View& actual, Index i) {
                         return lines.position(i) < n - 1 ? actual(lines.actual_index(i, lines.position(i)))
                                                          : std::nullopt;
                       }});
      found.back().advice = "Keep n/2+1 bins, one more than half the length.";
    }
  }
}

}  // namespace

Hypotheses other_packing(const Evidence& evidence) {
  Hypotheses found;
  const Shape& shape = evidence.shape();
  const Shape& actual = evidence.actual.shape();
  if (actual.size() != shape.size()) return found;
  for (int axis = evidence.expected.rank() - 1; axis >= 0; --axis) {
    const Axes others = other_axes(evidence.expected.rank(), {axis});
    const Lines lines{strides_of(shape)[axis], shape[axis], actual[axis], evidence.actual.is_complex()};
    if (lengths_along(shape, others) != lengths_along(actual, others) || lines.places() < 4) continue;
    const std::string along = others.empty() ? "" : " along " + format_axes({axis});
    add_packed(evidence, lines, along, found);
    if (evidence.expected.is_complex() && lines.is_actual_complex)
      add_incomplete(evidence, axis, lines, along, found);
  }
  if (shape.size() == 2 && evidence.expected.is_complex() && !evidence.actual.is_complex() &&
      shape[0] == actual[0] && (shape[1] == actual[1] || shape[1] == half_length(actual[1]))) {
    found.push_back({"{B} is the 2-D spectrum in {A}, packed into real numbers in OpenCV's CCS order.",
                     unpacking_opencv(actual[0], actual[1], shape[1])});
  }
  return found;
}

}  // namespace fftscope::causes
