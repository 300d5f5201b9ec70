#pragma once

#include <algorithm>
#include <list>

#include "core/engine/plan.hpp"

namespace fftscope {

/// The most recently used plans of one engine.
template <class Plan>
class PlanCache {
 public:
  /// The plan for `key`, from `make()` if it is not here. Valid until the next call.
  template <class Make>
  Plan& get(const PlanKey& key, const Make& make) {
    const auto found =
        std::find_if(plans_.begin(), plans_.end(), [&](const auto& entry) { return entry.first == key; });
    if (found != plans_.end()) {
      plans_.splice(plans_.begin(), plans_, found);
    } else {
      if (plans_.size() == capacity) plans_.pop_back();
      plans_.emplace_front(key, make());
    }
    return plans_.front().second;
  }

  [[nodiscard]] bool contains(const PlanKey& key) const {
    return std::any_of(plans_.begin(), plans_.end(), [&](const auto& entry) { return entry.first == key; });
  }
  void clear() { plans_.clear(); }

  static constexpr std::size_t capacity = 8;

 private:
  std::list<std::pair<PlanKey, Plan>> plans_;
};

}  // namespace fftscope
