#include "core/run/bound_tracker.hpp"

#include "core/transform/kept.hpp"

namespace fftscope {
namespace {

Magnitude scaled_size(const Magnitude& size, double factor) { return {size.l2 * factor, size.peak * factor}; }

}  // namespace

BoundTracker::BoundTracker(const Problem& problem, NumberFormat format)
    : problem_(problem),
      format_(format),
      model_(format, problem.transform ? problem.transform->periods() : problem.sizes),
      members_(problem.batch) {}

double BoundTracker::norm_in_space(double spectrum_l2) const {
  return spectrum_l2 * std::sqrt((problem_.is_real() ? 2.0 : 1.0) / problem_.points());
}

void BoundTracker::note_uncropped(const Array& batched) {
  const auto sizes =
      member_magnitudes(batched, {batched.shape(), last_axes(batched.rank(), batched.rank() - 1)});
  for (std::size_t i = 0; i < members_.size(); ++i)
    members_[i].uncropped = scaled_size(sizes[i], problem_.gain(Stage::output));
}

void BoundTracker::note_kernel_spectrum(const Magnitude& size) {
  // Of a kernel that is given in k-space, the norm bounds the peak.
  const Magnitude kernel = problem_.kernel.empty() ? Magnitude{norm_in_space(size.l2), norm_in_space(size.l2)}
                                                   : scaled_size(magnitude_of(problem_.kernel),
                                                                 problem_.gain(Stage::kernel_spectrum));
  for (Member& member : members_) {
    member.operands.k = kernel;
    member.operands.kernel_spectrum_peak = size.peak;
  }
}

void BoundTracker::note_range(Stage stage, const std::vector<Magnitude>& sizes) {
  const double peak = std::ranges::max(sizes, {}, &Magnitude::peak).peak;
  // Libraries scale afterwards. Only a convolution has its 1/N in the product, before the inverse.
  double unscaled = peak / problem_.gain(stage);
  if (stage == Stage::output && problem_.transform) unscaled = peak / problem_.transform->scale();
  if (stage == Stage::output && problem_.experiment.operation == Operation::roundtrip)
    unscaled *= static_cast<double>(problem_.points());
  if (stage == Stage::output && problem_.experiment.keep == Keep::power)
    unscaled = std::max(unscaled, peak * peak);
  may_overflow_ = may_overflow_ || model_.may_overflow(unscaled);
}

// Under another norm, a convolution is NumPy's convolution of scaled operands.
ErrorBound BoundTracker::advance(Member& member, Stage stage, const Magnitude& size) const {
  OperandSizes& operands = member.operands;
  switch (stage) {
    case Stage::input:
      operands.x = problem_.has_forward() ? scaled_size(size, problem_.gain(Stage::spectrum))
                                          : Magnitude{norm_in_space(size.l2), 0};
      operands.spectrum_peak = size.peak;
      return ErrorBound{size.l2, size.peak}.scaled(format_.unit_roundoff());
    case Stage::spectrum: operands.spectrum_peak = size.peak; return model_.transform(size);
    case Stage::product: return model_.product(operands, size);
    case Stage::edited:
      if (operands.kernel_spectrum_peak > 0)
        operands.spectrum_peak = std::max(operands.spectrum_peak, size.peak / operands.kernel_spectrum_peak);
      return member.previous_stage.plus(model_.transform(size));
    default: break;
  }
  if (problem_.transform && problem_.experiment.operation != Operation::ifft) return model_.transform(size);
  const double inverse_gain = problem_.gain(Stage::output) / problem_.gain(Stage::edited);
  OperandSizes scaled = operands;
  scaled.x = scaled_size(operands.x, inverse_gain);
  scaled.spectrum_peak *= inverse_gain;
  const ErrorBound round = model_.output(scaled, member.uncropped.value_or(size));
  return member.previous_round = round.plus(member.previous_round.scaled(operands.kernel_spectrum_peak));
}

ErrorBounds BoundTracker::next(Stage stage, const Array& exact) {
  ErrorBounds bounds{{exact.shape(), exact.metadata().transformed}};
  const auto sizes = member_magnitudes(exact, bounds.members);
  note_range(stage, sizes);
  bounds.may_overflow = may_overflow_;
  if (stage == Stage::kernel_spectrum) {
    note_kernel_spectrum(sizes.front());
    bounds.each = {model_.transform(sizes.front())};
    return bounds;
  }
  bounds.each.reserve(members_.size());
  for (std::size_t i = 0; i < members_.size(); ++i)
    bounds.each.push_back(members_[i].previous_stage = advance(members_[i], stage, sizes[i]));
  for (std::size_t i = 0; i < members_.size() && stage != Stage::input; ++i)
    bounds.each[i] = bounds.each[i].at_least(problem_.experiment.tolerance * sizes[i].l2);
  if (stage == Stage::output && problem_.transform) {
    bounds.keep = problem_.transform->keep;
    if (bounds.keep == Keep::phase) bounds.magnitudes = kept_result(exact, {.keep = Keep::magnitude});
    if (bounds.keep == Keep::power) {
      // A power underflows long before its amplitude does.
      const double underflow = std::sqrt(format_.smallest_value());
      for (ErrorBound& bound : bounds.each)
        bound = bound.plus({underflow * std::sqrt(bounds.members.size()), underflow});
    }
    bounds.members = {problem_.transform->result_shape(exact.shape()), bounds.members.axes()};
  }
  const bool pairs_up = problem_.is_real() && problem_.sizes.back() % 2 == 1 && stage != Stage::input;
  return pairs_up ? shared_in_pairs(std::move(bounds)) : bounds;
}

}  // namespace fftscope
