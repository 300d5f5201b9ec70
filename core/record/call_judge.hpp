#pragma once

#include "core/record/recording.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope {

struct RecordOptions {
  /// After each plan's first calls, one in this many is judged.
  Index sample = 1;
  /// Keeps every call's figures and fingerprints, and arrays within the budget, as saving the recording
  /// needs.
  bool keeps_calls = false;
  /// For the arrays of calls that pass, in order from the call `keep_from` on.
  double budget_bytes = 0x1p28;
  Index keep_from = 1;
};

/// Judges calls as they come, however they were caught, and makes a recording of them.
class CallJudge {
 public:
  CallJudge(EnginePool& pool, const RecordOptions& options) : pool_(pool), options_(options) {}

  /// Returns its place in the recording's sites.
  std::size_t add_site(CallSite site);
  [[nodiscard]] const CallSite& site(std::size_t place) const { return recording_.sites[place]; }

  /// A call with faults is a mismatch, and needs no arrays. `wrote_nothing` is a fault only if the output is
  /// wrong. Returns nothing if the call could not be judged, and has been counted as that.
  std::optional<Verdict> take(Index number, std::size_t site, CallData data, bool wrote_nothing = false);
  /// The reason is the end of a sentence.
  void count_unjudged(std::string_view reason, Index count = 1);
  void note(const std::string& text);

  Recording finish(Index call_count) &&;

 private:
  bool judge(Call& call, const CallData& data);
  bool has_room_for(const Call& call, const CallData& data);
  [[nodiscard]] bool decides(const Call& call) const;

  EnginePool& pool_;
  RecordOptions options_;
  Recording recording_;
  CallData deciding_data_;
  int suspects_ = 0;
  double kept_bytes_ = 0;
};

}  // namespace fftscope
