#pragma once

#include "core/record/recording.hpp"

namespace fftscope {

/// Is told of a program's run while it goes on. Any of these may be empty.
struct CallObserver {
  /// A lockstep starts both programs, which it may do twice.
  std::function<void()> started;
  /// In lockstep, the call is B's, its figures are those of its input, and `partner` is A's site if it has
  /// one.
  std::function<void(const Call& call, const CallSite& site, const CallSite* partner)> judged;
  /// What a side of a lockstep has printed since it was last told.
  std::function<void(int side, std::string_view text)> printed;
};

}  // namespace fftscope
