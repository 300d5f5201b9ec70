#pragma once

#include "core/record/call_observer.hpp"
#include "core/record/callers.hpp"
#include "core/record/quick_judges.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope {

struct RecordOptions {
  /// Keeps every call's figures and fingerprints, and arrays within the budget, as saving the recording
  /// needs.
  bool keeps_calls = false;
  /// For the arrays of calls that pass, in order from the call `keep_from` on.
  double budget_bytes = 0x1p28;
  Index keep_from = 1;
  /// How many threads may judge while the program goes on.
  int threads = 0;
  CallObserver observer;
};

/// Judges calls as they come, however they were caught, and makes a recording of them.
class CallJudge {
 public:
  CallJudge(EnginePool& pool, RecordOptions options)
      : pool_(pool), options_(std::move(options)), quick_judges_(options_.threads) {}

  /// A call with faults is a mismatch, and needs no arrays. One that cannot be judged is counted as that.
  void take(ReportedCall reported);
  /// It knows only of the calls whose judging has ended. `settle` waits for the others.
  [[nodiscard]] bool has_wrong_call() const { return recording_.wrong_count > 0; }
  void settle();

  /// The recording of the calls so far.
  Recording recording();
  /// Turns the raw stack of a site into its place and its named frames.
  CallSite named(CallSite site);

 private:
  std::size_t place_of(const CallSitePtr& site);
  void conclude(const QuickJudges::Judged& judged);
  /// Adds to the faults of `data`. Throws Error.
  void judge(Call& call, CallData& data, const QuickJudges::Judged& judged);
  void compare(Call& call, const CallData& data);
  void keep(const Call& judged, CallData data);
  bool has_room_for(const Call& call, const CallData& data);
  [[nodiscard]] bool decides(const Call& call) const;
  void blame_overlapped_calls(const ReportedCall& reported);
  void note(const std::string& text);

  EnginePool& pool_;
  RecordOptions options_;
  QuickJudges quick_judges_;
  Symbols symbols_;
  SiteTable flushing_sites_;
  std::map<CallSitePtr, std::size_t> places_;
  Recording recording_;
  CallData deciding_data_;
  /// The first calls whose work area a later one used at the same time, and that one.
  std::map<Index, Index> overlaps_;
  bool has_noted_asymmetry_ = false;
  int suspects_ = 0;
  double kept_bytes_ = 0;
};

}  // namespace fftscope
