#include "core/analysis/limit_tracker.hpp"

namespace fftscope {

LimitTracker::LimitTracker(const Problem& problem, FloatFormat format)
    : problem_(problem), format_(format), model_(format, problem.sizes), members_(problem.batch) {}

double LimitTracker::norm_in_space(double spectrum_l2) const {
  return spectrum_l2 * std::sqrt((problem_.is_real() ? 2.0 : 1.0) / problem_.points());
}

void LimitTracker::note_uncropped(const Array& batched) {
  const auto sizes =
      member_magnitudes(batched, {batched.shape(), last_axes(batched.rank(), batched.rank() - 1)});
  for (std::size_t i = 0; i < members_.size(); ++i) members_[i].uncropped = sizes[i];
}

void LimitTracker::note_kernel_spectrum(const Magnitude& size) {
  // Of a kernel that is given in k-space, the norm bounds the peak.
  const Magnitude kernel = problem_.kernel.empty() ? Magnitude{norm_in_space(size.l2), norm_in_space(size.l2)}
                                                   : magnitude_of(problem_.kernel);
  for (Member& member : members_) {
    member.operands.k = kernel;
    member.operands.kernel_spectrum_peak = size.peak;
  }
}

Limit LimitTracker::advance(Member& member, Stage stage, const Magnitude& size) const {
  OperandSizes& operands = member.operands;
  switch (stage) {
    case Stage::input:
      operands.x = problem_.has_forward() ? size : Magnitude{norm_in_space(size.l2), 0};
      operands.spectrum_peak = size.peak;
      return Limit{size.l2, size.peak}.scaled(format_.unit_roundoff());
    case Stage::spectrum: operands.spectrum_peak = size.peak; return model_.transform(size);
    case Stage::product: return model_.product(operands, size);
    case Stage::edited:
      if (operands.kernel_spectrum_peak > 0)
        operands.spectrum_peak = std::max(operands.spectrum_peak, size.peak / operands.kernel_spectrum_peak);
      return member.previous_stage.plus(model_.transform(size));
    default: break;
  }
  if (!problem_.has_inverse()) return model_.transform(size);
  const Limit round = model_.output(operands, member.uncropped.value_or(size));
  return member.previous_round = round.plus(member.previous_round.scaled(operands.kernel_spectrum_peak));
}

Limits LimitTracker::next(Stage stage, const Array& exact) {
  Limits limits{{exact.shape(), exact.meaning().transformed}};
  const auto sizes = member_magnitudes(exact, limits.members);
  if (stage == Stage::kernel_spectrum) {
    note_kernel_spectrum(sizes.front());
    limits.each = {model_.transform(sizes.front())};
    return limits;
  }
  limits.each.reserve(members_.size());
  for (std::size_t i = 0; i < members_.size(); ++i)
    limits.each.push_back(members_[i].previous_stage = advance(members_[i], stage, sizes[i]));
  const bool pairs_up = problem_.is_real() && problem_.sizes.back() % 2 == 1 && stage != Stage::input;
  return pairs_up ? shared_in_pairs(std::move(limits)) : limits;
}

}  // namespace fftscope
