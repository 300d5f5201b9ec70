#include "core/record/lockstep/departures.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_stretches = 4;
constexpr std::size_t most_claims = 4096;
/// Programs that have agreed and then differ for so many calls in a row will not agree again. A warm-up
/// before any agreement may be far longer.
constexpr Index settling_calls = 64;
constexpr Index longest_warm_up = 2000;

}  // namespace

void Departures::add(Stretch stretch) {
  const CallValues& call = *stretch.call;
  const bool is_warm_up = !has_agreed_ || call.is_zero_or_repeated;
  ++streak_;
  if (stretch.pairing.partners.empty()) return unpaired_.add(call, is_warm_up);
  ++count_;
  sites_in_streak_.insert(call.site);
  has_new_site_ =
      has_new_site_ || !recovered_sites_.contains(call.site) || streak_ > 2 * longest_recovered_streak_;
  if (claims_.size() < most_claims)
    claims_[call.number] = {std::make_shared<const CallValues>(call.number, call.site, Array(), Array()),
                            is_warm_up};
  if (differing_.size() < most_stretches) differing_.push_back(std::move(stretch));
}

void Departures::add_agreement(const CallValues& call, const std::vector<Index>& extra_calls) {
  for (const Index number : extra_calls) {
    const auto claim = claims_.extract(number);
    if (claim.empty()) continue;
    unpaired_.add(*claim.mapped().without_arrays, claim.mapped().is_warm_up);
    --count_;
    std::erase_if(differing_, [number](const Stretch& stretch) { return stretch.call->number == number; });
  }
  if (call.is_zero_or_repeated) return;
  has_agreed_ = true;
  has_recovered_ = count_ > 0;
  has_new_site_ = false;
  if (has_recovered_) {
    longest_recovered_streak_ = std::max(longest_recovered_streak_, streak_);
    recovered_sites_.merge(sites_in_streak_);
  }
  sites_in_streak_.clear();
  streak_ = 0;
}

bool Departures::are_settled() const {
  return streak_ >= (has_agreed_ ? std::max(settling_calls, 4 * longest_recovered_streak_) : longest_warm_up);
}

}  // namespace fftscope
