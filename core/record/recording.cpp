#include "core/record/recording.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

using record::Kind;
using record::kind_names;
using record::Signature;

Shape lengths_of(const Signature& signature) {
  return {signature.lengths.begin(), signature.lengths.begin() + signature.rank};
}

Shape without_lone_batch(Shape shape) {
  if (shape.front() == 1) shape.erase(shape.begin());
  return shape;
}

/// Each sum of a thread that flushes to zero can lose the smallest normal number, and all in one direction.
NumberFormat flushed(NumberFormat format, Index points) {
  format.least_exponent += format.bits - 1 + static_cast<int>(std::ceil(std::log2(points) / 2));
  return format;
}

std::string sizes_text(const Signature& signature) {
  return fmt::format("{}{}", fmt::join(lengths_of(signature), "×"),
                     signature.batch > 1 ? fmt::format(" in a batch of {}", signature.batch) : "");
}

/// FFTW's half-complex order has the real parts first, and then the imaginary ones backwards.
Array from_halfcomplex(const Array& packed) {
  const Index length = packed.shape().back();
  const Index bins = half_length(length);
  return Array::generate(half_sizes(packed.shape()), {packed.type().precision, Field::complex}, [&](Index i) {
    const Index row = i / bins * length;
    const Index bin = i % bins;
    return Complex(packed[row + bin].real(),
                   bin > 0 && 2 * bin < length ? packed[row + length - bin].real() : 0);
  });
}

Experiment experiment_of(const CallSite& site) {
  const Signature& signature = site.signature;
  Experiment experiment{.input = "the call's input",
                        .operation = signature.is_inverse ? Operation::ifft : Operation::fft,
                        .axes = last_axes(signature.rank + (signature.batch > 1 ? 1 : 0), signature.rank),
                        .norm = site.norm};
  if (signature.kind == Kind::c2r && !signature.is_inverse) experiment.operation = Operation::hfft;
  if (signature.kind == Kind::r2c && signature.is_inverse) experiment.operation = Operation::ihfft;
  const NumberFormat format = format_of(signature.number);
  experiment.set_format(site.flushes_to_zero ? flushed(format, site.points()) : format);
  if (signature.kind >= Kind::dct1) {
    experiment.operation = from_name<Operation>(kind_names.at(static_cast<int>(signature.kind)));
    if (site.norm != Norm::none) experiment.orthogonalize = site.orthogonalize;
    return experiment;
  }
  if (signature.is_in_place && signature.kind <= Kind::c2r) experiment.placement = Placement::in_place;
  const bool ends_real = signature.kind == Kind::c2r || signature.kind == Kind::hc2r;
  experiment.transform =
      signature.kind == Kind::c2c ? Transform::c2c : (ends_real ? Transform::c2r : Transform::r2c);
  if (experiment.transform == Transform::c2r) experiment.length = lengths_of(signature).back();
  if (signature.kind == Kind::r2hc) experiment.packing = Packing::halfcomplex;
  return experiment;
}

}  // namespace

bool CallSite::is_native() const {
  return std::ranges::any_of(name_list("cufft", "fftw", "dfftw", "sfftw", "lfftw"),
                             [this](std::string_view prefix) { return function.starts_with(prefix); });
}

bool CallSite::is_inverse() const { return experiment_of(*this).operation == Operation::ifft; }

Shape CallSite::lengths() const { return lengths_of(signature); }

Index CallSite::points() const { return element_count(lengths_of(signature)); }

double CallSite::scale() const {
  if (norm == Norm::none) return 1;
  Experiment experiment = experiment_of(*this);
  experiment.lengths = lengths_of(signature);
  return transform_of(experiment, {}).scale();
}

std::string CallSite::text() const {
  return sentences(
      {function, signature.rank > 0 ? sizes_text(signature) : "", place.empty() ? "" : "at " + place});
}

Index Recording::unjudged() const {
  Index count = 0;
  for (const auto& [reason, calls_of_reason] : unjudged_counts) count += calls_of_reason;
  return count;
}

void Recording::count_unjudged(std::string_view reason, Index count) {
  if (count > 0) unjudged_counts[std::string(reason)] += count;
}

std::vector<std::string> Recording::left_out() const {
  std::vector<std::string> parts;
  for (const auto& [reason, count] : unjudged_counts) {
    if (reason != skipped_by_sampling) parts.push_back(fmt::format("{} because {}", count, reason));
  }
  std::vector<std::string> all = gaps;
  if (!parts.empty())
    all.insert(all.begin(), fmt::format("Calls that were not judged: {}.", fmt::join(parts, "; ")));
  return all;
}

NumberFormat format_of(record::Number number) {
  return std::array{float32_format, float64_format, float16_format, bfloat16_format, float64_format}.at(
      static_cast<int>(number));
}

Shape batched_shape(const Signature& signature, record::Side side) {
  Shape shape = is_halved(signature.kind, side) ? half_sizes(lengths_of(signature)) : lengths_of(signature);
  shape.insert(shape.begin(), signature.batch);
  return shape;
}

Shape input_shape(const Signature& signature) {
  return without_lone_batch(batched_shape(signature, record::input_side));
}
Shape output_shape(const Signature& signature) {
  return without_lone_batch(batched_shape(signature, record::output_side));
}

std::string describe(const Signature& signature) {
  const std::string_view direction =
      signature.kind != Kind::c2c ? "" : (signature.is_inverse ? "inverse " : "forward ");
  return fmt::format("{}{} {}", direction, kind_names.at(static_cast<int>(signature.kind)),
                     sizes_text(signature));
}

ArrayRequest call_request(const CallSite& site, const CallData& data) {
  Run run{.engine = site.function,
          .label = site.provenance.contains("library") ? site.provenance.at("library") : site.function,
          .origin = Run::Origin::recorded,
          .provenance = site.provenance};
  if (data.input.empty() || data.output.empty())
    return {.experiment = {.operation = Operation::unknown},
            .sides = {run},
            .left_out = {"The arrays of this call were not kept."},
            .faults = data.faults};
  run.stages[Stage::output] = {data.output};
  return {.experiment = experiment_of(site),
          .operands = {site.signature.kind == Kind::hc2r ? from_halfcomplex(data.input) : data.input},
          .sides = {run},
          .faults = data.faults};
}

ArrayRequest call_request(const Recording& recording, Index number) {
  const auto call = std::ranges::lower_bound(recording.calls, number, {}, &Call::number);
  const bool is_deciding = recording.deciding && recording.deciding->number == number;
  if (!is_deciding && (call == recording.calls.end() || call->number != number))
    throw InputError(fmt::format("The recording has no judged call {}: its program made {}.", number,
                                 counted(recording.call_count, "call")));
  if (!recording.kept.contains(number))
    throw InputError(fmt::format(
        "The recording does not keep the arrays of call {0}: record again with --keep-from {0}.", number));
  return call_request(recording.sites.at(is_deciding ? recording.deciding->site : call->site),
                      recording.kept.at(number));
}

}  // namespace fftscope
