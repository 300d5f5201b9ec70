#pragma once

#include "core/record/lockstep/call_source.hpp"
#include "core/record/pairing/partners.hpp"

namespace fftscope {

/// A second run of a program, which is handed each output of the first with another rounding. How far its
/// inputs then stray from those of the first is how far rounding alone can move them.
class Twin {
 public:
  explicit Twin(std::unique_ptr<CallSource> run) : run_(std::move(run)) {}

  /// Waits until the twin has come to this call of the first run, and measures how far it has strayed.
  void catch_up(const CallValues& call);
  /// Lets it go on from that call, with the output that B was handed there. If B kept its own, `output` is
  /// empty, and the twin keeps its own too, so that rounding piles up in it as it does between A and B.
  void hand_over(const Array& output);
  /// Lets it run to its end.
  GivenArray result();

  /// The largest distance so far between its inputs and the first run's. Infinite once it has made other
  /// calls.
  [[nodiscard]] double deviation() const { return deviation_; }
  [[nodiscard]] double deviation_at(const CallSitePtr& site) const;

 private:
  std::unique_ptr<CallSource> run_;
  std::optional<ReportedCall> waiting_;
  double deviation_ = 0;
  /// How many outputs in a row it has kept.
  Index kept_outputs_ = 0;
  /// By the sites of the first run.
  std::map<CallSitePtr, double> deviations_at_sites_;
};

}  // namespace fftscope
