#pragma once

#include <mutex>

#include <utility>
#include "core/record/recording.hpp"

namespace fftscope {

using CallSitePtr = std::shared_ptr<const CallSite>;

/// Gives all calls of one site the same description. Thread-safe.
class SiteTable {
 public:
  CallSitePtr shared(CallSite site);

 private:
  using Key = std::tuple<record::Signature, Norm, Orthogonalize, bool, std::string, Provenance, std::string,
                         std::string>;

  std::mutex mutex_;
  std::map<Key, CallSitePtr> sites_;
};

/// A call that waits to be told what to go on with. Unless its output is replaced, it keeps its own once this
/// is gone.
class WaitingCall {
 public:
  WaitingCall() = default;
  /// `answer` gets the new output in the form of a recording, or an empty array.
  explicit WaitingCall(std::function<void(const Array&)> answer) : answer_(std::move(answer)) {}
  WaitingCall(WaitingCall&& other) noexcept : answer_(std::exchange(other.answer_, {})) {}
  WaitingCall& operator=(WaitingCall&& other) noexcept {
    std::swap(answer_, other.answer_);
    return *this;
  }
  ~WaitingCall() { replace_output({}); }

  /// False if the program has gone on already.
  explicit operator bool() const { return static_cast<bool>(answer_); }
  void replace_output(const Array& output) {
    if (answer_) std::exchange(answer_, {})(output);
  }

 private:
  std::function<void(const Array&)> answer_;
};

/// One call of a program, however it was caught.
struct ReportedCall {
  /// Counted from 1.
  Index number = 0;
  /// Null if nothing is known of it but its `obstacle`.
  CallSitePtr site;
  CallData data;
  /// What counts as a fault only if the output turns out to be wrong.
  std::vector<Cause> suspicions;
  /// Why it has no arrays, as the end of a sentence.
  std::string obstacle;
  std::string note;
  /// Earlier calls that shared its work area, and so its fault.
  std::vector<Index> overlapped;
  bool flushes_to_zero = false;
  WaitingCall waiting;
};

}  // namespace fftscope
