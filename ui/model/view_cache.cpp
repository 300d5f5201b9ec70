#include "ui/model/view_cache.hpp"

#include "ui/model/modes.hpp"

namespace fftscope::ui {

template <class Key, class Value, class Suits, class Make>
Value ViewCache::remembered(std::deque<Entry<Key, Value>>& entries, const Array& array, const Key& key,
                            Suits suits, Make make) {
  const auto isOwn = [&](const Entry<Key, Value>& entry) { return entry.owner == array.storage(); };
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find_if(entries, isOwn); found != entries.end() && suits(found->key))
    return found->value;
  std::erase_if(entries, isOwn);
  lock.unlock();
  Value value = make();
  lock.lock();
  entries.push_back({array.storage(), key, value});
  if (entries.size() > mostMeasured) entries.pop_front();
  return value;
}

Volumes ViewCache::volumes(const Array& array, const ViewSpec& spec, const std::stop_token& stop) {
  return remembered(
      volumes_, array, spec,
      [&](const ViewSpec& old) {
        return old.axes.size() == spec.axes.size() && have_same_volumes(old, spec, array.shape());
      },
      [&] { return volumes_of(array, spec, stop); });
}

Fit ViewCache::fit(const Array& truth, const Array& test, const FitChoice& choice) {
  const std::pair key(truth.storage(), choice);
  return remembered(
      fits_, test, key, [&](const auto& old) { return old == key; },
      [&] { return fit_to(truth, test, choice); });
}

}  // namespace fftscope::ui
