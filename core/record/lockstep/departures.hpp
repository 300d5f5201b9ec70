#pragma once

#include <set>

#include "core/record/lockstep/stretch.hpp"

namespace fftscope {

/// B's calls whose inputs are far from any of A's. Such a call keeps its own output, since B may be arranged
/// to need that. What follows shows whether it was an extra call, another arrangement, or a bug.
class Departures {
 public:
  void add(Stretch stretch);
  /// For a call that agrees. `extra_calls` are those whose presumed partners it has taken.
  void add_agreement(const CallValues& call, const std::vector<Index>& extra_calls);

  /// The first that has a partner and differs from it; null if none does.
  [[nodiscard]] const Stretch* first() const { return differing_.empty() ? nullptr : &differing_.front(); }
  /// How many differ from their partners.
  [[nodiscard]] Index count() const { return count_; }
  /// How many calls have departed since the last that showed agreement.
  [[nodiscard]] Index streak() const { return streak_; }
  /// Whether the inputs have agreed again by themselves, after every kind of call that has differed since.
  [[nodiscard]] bool have_recovered() const { return has_recovered_ && !has_new_site_; }
  /// Whether there is no more to learn from going on.
  [[nodiscard]] bool are_settled() const;
  [[nodiscard]] const UnpairedCalls& unpaired() const { return unpaired_; }

 private:
  struct Claim {
    CallValuesPtr without_arrays;
    bool is_warm_up = false;
  };

  /// Only the first few, since they hold arrays.
  std::deque<Stretch> differing_;
  /// By B's number.
  std::map<Index, Claim> claims_;
  Index count_ = 0;
  Index streak_ = 0;
  Index longest_recovered_streak_ = 0;
  bool has_agreed_ = false;
  bool has_recovered_ = false;
  bool has_new_site_ = false;
  std::set<CallSitePtr> sites_in_streak_;
  std::set<CallSitePtr> recovered_sites_;
  UnpairedCalls unpaired_;
};

}  // namespace fftscope
