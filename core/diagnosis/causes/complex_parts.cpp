#include "core/array/memory_layout.hpp"
#include "core/diagnosis/hypothesis.hpp"

namespace fftscope::causes {
namespace {

bool both_complex(const Evidence& evidence) {
  return evidence.same_shape() && evidence.expected.is_complex() && evidence.actual.is_complex();
}

/// Makes element i of the real numbers at two places in the actual array's memory.
template <class Places>
Undo from_parts(bool is_complex, Places places) {
  return [=](const View& actual, Index i) -> Recovered {
    const auto [real_place, imaginary_place] = places(i);
    const Recovered real = actual(is_complex ? real_place / 2 : real_place);
    const Recovered imaginary = actual(is_complex ? imaginary_place / 2 : imaginary_place);
    if (!real || !imaginary) return std::nullopt;
    const auto part = [&](Complex value, Index place) {
      return is_complex && place % 2 == 1 ? value.imag() : value.real();
    };
    return Complex(part(*real, real_place), part(*imaginary, imaginary_place));
  };
}

}  // namespace

Hypotheses conjugated(const Evidence& evidence) {
  if (!both_complex(evidence)) return {};
  return {{"{B} is the complex conjugate of {A}.",
           changed_by([](Complex value, Index /*i*/) { return std::conj(value); })}};
}

Hypotheses parts_swapped(const Evidence& evidence) {
  if (!both_complex(evidence)) return {};
  return {{"{B} has the real and imaginary parts of {A} swapped.",
           changed_by([](Complex value, Index /*i*/) { return Complex(value.imag(), value.real()); })}};
}

Hypotheses parts_split(const Evidence& evidence) {
  const Array& actual = evidence.actual;
  if (!evidence.expected.is_complex() ||
      actual.size() * actual.type().components() != 2 * evidence.expected.size())
    return {};
  Hypotheses found;
  Shape blocks = strides_of(evidence.shape());
  blocks.insert(blocks.begin(), evidence.expected.size());
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  for (const Index n : blocks) {
    if (n == 1) break;
    const std::string within =
        n == evidence.expected.size() ? "." : ", in each block of " + std::to_string(n) + ".";
    const MemoryLayout split = MemoryLayout::row_major(evidence.shape()).split(n);
    const auto places_of_split_parts = [split](Index i) {
      return std::pair(split.offset_of(2 * i), split.offset_of(2 * i + 1));
    };
    const auto places_if_read_as_split = [split](Index i) {
      return std::pair(split.element_at(2 * i), split.element_at(2 * i + 1));
    };
    found.push_back({"{B} holds all the real parts of {A} first and then all the imaginary parts" + within,
                     from_parts(actual.is_complex(), places_of_split_parts)});
    found.push_back(
        {"{B} is {A} read as if all the real parts came first and then all the imaginary parts" + within,
         from_parts(actual.is_complex(), places_if_read_as_split)});
  }
  return found;
}

}  // namespace fftscope::causes
