#include "core/transform/kept.hpp"

namespace fftscope {
namespace {

Complex kept_part(Complex value, Keep keep) {
  switch (keep) {
    case Keep::magnitude: return modulus(value);
    case Keep::power: return std::norm(value);
    case Keep::phase: return std::arg(value);
    case Keep::real: return value.real();
    case Keep::complex: break;
  }
  return value;
}

}  // namespace

BinPart packed_at(Packing packing, Index length, Index place) {
  switch (packing) {
    case Packing::halfcomplex: return 2 * place <= length ? BinPart{place} : BinPart{length - place, true};
    case Packing::fftpack: return {(place + 1) / 2, place > 0 && place % 2 == 0};
    case Packing::nyquist_in_zero:
      if (place == 1) return {length / 2};
      break;
    case Packing::none: break;
  }
  return {place / 2, place % 2 == 1};
}

std::optional<Index> place_of(Packing packing, Index length, BinPart part) {
  const bool is_real_bin = part.bin == 0 || 2 * part.bin == length;
  if (is_real_bin && part.imaginary) return std::nullopt;
  const Index interleaved = 2 * part.bin + (part.imaginary ? 1 : 0);
  switch (packing) {
    case Packing::halfcomplex: return part.imaginary ? length - part.bin : part.bin;
    case Packing::fftpack: return std::max<Index>(0, interleaved - 1);
    case Packing::nyquist_in_zero: return 2 * part.bin == length ? 1 : interleaved;
    case Packing::none: break;
  }
  return interleaved;
}

Complex result_element(const TransformSpec& spec, Index place, const std::function<Complex(Index)>& bin_at) {
  if (spec.packing == Packing::none) return kept_part(bin_at(place), spec.keep);
  const auto number_at = [&](Index packed_place) {
    const BinPart part = packed_at(spec.packing, spec.lengths.back(), packed_place);
    return part.imaginary ? bin_at(part.bin).imag() : bin_at(part.bin).real();
  };
  if (spec.packing != Packing::nyquist_in_zero) return number_at(place);
  return {number_at(2 * place), number_at(2 * place + 1)};
}

Array kept_result(const Array& transformed, const TransformSpec& spec) {
  if (spec.keep == Keep::complex && spec.packing == Packing::none) return transformed;
  const ElementType type{transformed.type().precision, spec.result_field(transformed.type().field)};
  ArrayMetadata metadata = transformed.metadata();
  // A half spectrum is shown whole by mirroring it, which gives the right values only for these.
  if (spec.keep == Keep::phase || spec.packing != Packing::none) metadata.full_length = 0;
  if (spec.packing == Packing::none) {
    const auto part_at = [&](Index i) { return kept_part(transformed[i], spec.keep); };
    return Array::generate(transformed.shape(), type, part_at).with_metadata(metadata);
  }
  const Shape shape = spec.result_shape(transformed.shape());
  const Index stride = strides_of(shape)[spec.axes.back()];
  const Index places = shape[spec.axes.back()];
  const Index bins = half_length(spec.lengths.back());
  const auto packed_element = [&](Index i) {
    const Index line = i / stride / places * bins * stride + i % stride;
    const auto bin_at = [&](Index bin) { return transformed[line + bin * stride]; };
    return result_element(spec, i / stride % places, std::cref(bin_at));
  };
  return Array::generate(shape, type, packed_element).with_metadata(metadata);
}

}  // namespace fftscope
