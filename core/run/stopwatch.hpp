#pragma once

#include <chrono>

#include "core/run/run.hpp"

namespace fftscope {

/// Charges an engine's time to one field of Timings at a time. It waits for the engine only when the
/// field changes, so back-to-back GPU work stays asynchronous.
class Stopwatch {
 public:
  using Account = double Timings::*;
  static constexpr Account nothing = nullptr;

  explicit Stopwatch(Engine& engine) : engine_(engine) {}

  void charge(Account account) {
    if (account == account_) return;
    engine_.synchronize();
    const auto now = std::chrono::steady_clock::now();
    if (account_ != nothing) timings_.*account_ += std::chrono::duration<double>(now - since_).count();
    account_ = account;
    since_ = now;
  }

  Timings finish() {
    charge(nothing);
    return timings_;
  }

 private:
  Engine& engine_;
  Timings timings_;
  Account account_ = nothing;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace fftscope
