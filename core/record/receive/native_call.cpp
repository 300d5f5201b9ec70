#include "core/record/receive/native_call.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/formats/samples.hpp"
#include "core/record/receive/misuse.hpp"

namespace fftscope {
namespace {

using record::Number;

template <std::size_t Size>
std::string text_of(const std::array<char, Size>& field) {
  return {field.data(), strnlen(field.data(), Size)};
}

/// Long double is judged as float64, which is exact enough to catch any bug. Empty if that cannot hold it.
Array narrowed(const Storage& bytes, const Shape& shape, Field field) {
  ArrayBuilder values(shape, {Precision::f64, field});
  const std::span wide(reinterpret_cast<const long double*>(bytes.get()),
                       element_count(shape) * (field == Field::complex ? 2 : 1));
  long double peak = 0;
  for (const long double part : wide) peak = std::isfinite(part) ? std::max(peak, std::abs(part)) : peak;
  if (peak > 1e280L || (peak > 0 && peak < 1e-280L)) return {};
  std::ranges::transform(wide, values.data<double>(),
                         [](long double part) { return static_cast<double>(part); });
  return std::move(values).finish();
}

}  // namespace

Shape NativeCall::local_shape(record::Side side) const {
  Shape shape = batched_shape(start.signature, side);
  const record::Slab& slab = start.share.slabs.at(side);
  if (start.share.ranks > 0) shape.at(slab.axis + 1) = slab.count;
  return shape;
}

std::size_t NativeCall::local_bytes(record::Side side) const {
  return element_count(local_shape(side)) * (is_complex(start.signature.kind, side) ? 2 : 1) *
         bytes_of(start.signature.number);
}

void NativeCall::decode(record::Side side, const Storage& bytes) {
  const Number number = start.signature.number;
  const Field field = is_complex(start.signature.kind, side) ? Field::complex : Field::real;
  sent_bytes.at(side) = bytes;
  if (number != Number::long_double) {
    const auto kind = number == Number::bf16 ? SampleType::Kind::bfloat16 : SampleType::Kind::floating;
    arrays.at(side) =
        decode_samples(bytes, 0, local_shape(side), {kind, static_cast<int>(bytes_of(number)), field});
    return;
  }
  arrays.at(side) = narrowed(bytes, local_shape(side), field);
  if (arrays.at(side).empty() && local_bytes(side) > 0)
    obstacle = "their values are beyond the range of float64";
}

std::uint64_t NativeCall::hash(record::Side side) const {
  return sent_bytes.at(side) ? record::hash_of(std::span(sent_bytes.at(side).get(), local_bytes(side))) : 0;
}

bool is_sound(const record::CallStart& start, bool has_arrays) {
  const record::Signature& signature = start.signature;
  if (signature.rank < (has_arrays ? 1 : 0) || signature.rank > record::most_axes ||
      signature.kind > record::Kind::dst4 || signature.number > Number::long_double || signature.batch < 1)
    return false;
  auto points = static_cast<double>(signature.batch);
  for (int axis = 0; axis < signature.rank; ++axis)
    points *= signature.lengths.at(axis) > 0 ? static_cast<double>(signature.lengths.at(axis)) : HUGE_VAL;
  const auto lies_within = [&](record::Side side) {
    const record::Slab& slab = start.share.slabs.at(side);
    return slab.axis >= 0 && slab.axis < signature.rank && slab.first >= 0 && slab.count >= 0 &&
           slab.count <= batched_shape(signature, side).at(slab.axis + 1) - slab.first;
  };
  return points <= max_elements &&
         (start.share.ranks == 0 || std::ranges::all_of(record::both_sides, lies_within));
}

ReportedCall reported(NativeCall call, SiteTable& sites) {
  const record::CallStart& start = call.start;
  CallSite site{start.signature, text_of(start.function)};
  if (site.signature.number == Number::long_double) site.signature.number = Number::f64;
  site.provenance = {{"library", text_of(start.library)},
                     {"device", text_of(start.device)},
                     {"compute capability", text_of(start.capability)}};
  std::erase_if(site.provenance, [](const auto& item) { return item.second.empty(); });
  site.raw_stack = std::move(call.stack);
  ReportedCall result{.number = start.number,
                      .site = sites.shared(std::move(site)),
                      .data = {.faults = faults_of(call)},
                      .suspicions = suspicions_of(call),
                      .obstacle = call.obstacle,
                      .overlapped = call.overlapped,
                      .flushes_to_zero = start.flushes_to_zero,
                      .waiting = std::move(call.waiting)};
  const auto& [input, output] = call.arrays;
  if (call.obstacle.empty() && !input.empty())
    result.data.input = input.reshaped(input_shape(start.signature));
  if (call.obstacle.empty() && !output.empty())
    result.data.output = output.reshaped(output_shape(start.signature));
  if (!call.end && result.obstacle.empty()) {
    result.obstacle = "the program ended inside them";
    result.note = fmt::format("The program ended inside call {}, {}.", start.number, result.site->text());
  }
  if (result.data.output.empty() && result.obstacle.empty())
    result.obstacle = reason_for(record::Unjudged::unreadable);
  return result;
}

std::string_view reason_for(record::Unjudged reason) {
  constexpr auto reasons = name_list(
      skipped_by_sampling, "the making of their plan was not seen", "their plan has a callback",
      "they were captured into a CUDA graph",
      "their input lies on several GPUs in an order that cannot be read back",
      "they are Hartley transforms, or real-to-real of mixed or multidimensional half-complex kinds",
      "their buffers could not be read", "their arrays did not fit into memory",
      "the program held a GPU's stream until the recorder's queue was full",
      "their values lie in FFTW-MPI's scrambled order");
  static_assert(reasons.size() == static_cast<std::size_t>(record::Unjudged::count));
  return reasons.at(static_cast<std::size_t>(reason));
}

}  // namespace fftscope
