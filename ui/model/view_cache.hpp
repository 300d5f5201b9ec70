#pragma once

#include <deque>
#include <mutex>

#include "core/view/measure/fit.hpp"
#include "core/view/volumes.hpp"

namespace fftscope::ui {

/// Keeps the slow parts of the last scenes, so that moving a slider repeats none of them. Any thread may ask.
class ViewCache {
 public:
  Volumes volumes(const Array& array, const ViewSpec& spec, const std::stop_token& stop);
  Fit fit(const Array& truth, const Array& test, const FitChoice& choice);

 private:
  template <class Key, class Value>
  struct Entry {
    Storage owner;
    Key key;
    Value value;
  };

  /// Each array has one entry. It is reused if `suits` accepts its key, and otherwise replaced through
  /// `make`.
  template <class Key, class Value, class Suits, class Make>
  Value remembered(std::deque<Entry<Key, Value>>& entries, const Array& array, const Key& key, Suits suits,
                   Make make);

  std::mutex mutex_;
  std::deque<Entry<ViewSpec, Volumes>> volumes_;
  std::deque<Entry<std::pair<Storage, FitChoice>, Fit>> fits_;
};

}  // namespace fftscope::ui
