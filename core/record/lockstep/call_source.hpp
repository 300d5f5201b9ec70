#pragma once

#include "core/compare/request.hpp"
#include "core/record/reported_call.hpp"

namespace fftscope {

/// One run of a program, however its calls are caught. It is ended with this object.
class CallSource {
 public:
  CallSource() = default;
  CallSource(const CallSource&) = delete;
  CallSource& operator=(const CallSource&) = delete;
  virtual ~CallSource() = default;

  /// Waits for a call. Nothing once the run has ended. Throws Cancelled.
  virtual std::optional<ReportedCall> next() = 0;
  /// Adds what is known of the run so far, and of the calls that were not reported.
  virtual void describe_in(Recording& recording) const = 0;
  /// `printed` is given what it prints, while calls are being taken.
  virtual void watch_output(const std::function<void(std::string_view)>& /*printed*/) {}
  /// A sentence on what it printed before it failed; empty if there is nothing to tell.
  [[nodiscard]] virtual std::string last_words() const { return {}; }
  /// Its result, once it has ended. That has no name if none was asked for. Throws InputError if it was not
  /// written.
  [[nodiscard]] virtual GivenArray result() const = 0;
};

/// One of the two sides of a lockstep.
struct LockstepSide {
  /// The calls of a run that `follows` wait to be told what to go on with. Throws InputError.
  std::function<std::unique_ptr<CallSource>(bool follows)> start;
  /// Whether its calls can be handed other outputs, which those of a recording cannot.
  bool can_follow = true;
};

}  // namespace fftscope
