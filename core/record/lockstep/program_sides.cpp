#include "core/record/lockstep/program_sides.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/capture/recording_file.hpp"
#include "core/formats/overwriting.hpp"
#include "core/record/recording_series.hpp"
#include "core/record/throwaway_run.hpp"

namespace fftscope {
namespace {

std::vector<std::string> shell_words(const std::string& command) { return {"/bin/sh", "-c", command}; }

class RunningCommand : public CallSource {
 public:
  RunningCommand(StartingPoint& start, const std::string& command, std::string result, bool follows,
                 std::stop_token stop)
      : start_(start),
        result_(std::move(result)),
        stop_(std::move(stop)),
        run_(start, {.words = shell_words(command), .has_replies = follows}, result_, stop_) {}
  ~RunningCommand() override {
    if (!result_.empty()) std::ranges::for_each(files_behind(run_.result()), forget_reading);
  }

  std::optional<ReportedCall> next() override {
    while (!run_.program.is_done()) {
      throw_if_stopped(stop_);
      std::optional<ReportedCall> call = run_.program.next();
      if (printed_) printed_(run_.new_output());
      if (call) return call;
    }
    throw_if_stopped(stop_);
    start_.input.require_whole();
    return std::nullopt;
  }

  void describe_in(Recording& recording) const override { run_.program.describe_in(recording); }

  void watch_output(const std::function<void(std::string_view)>& printed) override { printed_ = printed; }

  [[nodiscard]] std::string last_words() const override { return run_.last_words(); }

  [[nodiscard]] GivenArray result() const override {
    if (!result_.empty() && !run_.has_written_result())
      throw InputError(fmt::format(
          "No program wrote {}: name what A and B write with --results, by relative paths.", result_));
    run_.remove_old_dumps();
    return {run_.result()};
  }

 private:
  StartingPoint& start_;
  std::string result_;
  std::stop_token stop_;
  ThrowawayRun run_;
  std::function<void(std::string_view)> printed_;
};

class ReplayedRecording : public CallSource {
 public:
  ReplayedRecording(RecordingPtr recording, std::string result)
      : recording_(std::move(recording)), result_(std::move(result)) {
    for (const CallSite& site : recording_->sites) sites_.push_back(std::make_shared<const CallSite>(site));
  }

  std::optional<ReportedCall> next() override {
    if (taken_ == recording_->calls.size()) return std::nullopt;
    const Call& call = recording_->calls[taken_++];
    const auto kept = recording_->kept.find(call.number);
    if (kept == recording_->kept.end()) return std::nullopt;
    return ReportedCall{call.number, sites_[call.site], kept->second};
  }

  void describe_in(Recording& recording) const override {
    recording.call_count = recording_->call_count;
    recording.program_status = recording_->program_status;
    recording.threads = recording_->threads;
    recording.was_loaded = recording_->was_loaded;
    recording.gaps = recording_->gaps;
    for (const auto& [reason, count] : recording_->unjudged_counts) recording.count_unjudged(reason, count);
  }

  [[nodiscard]] GivenArray result() const override { return {result_}; }

 private:
  RecordingPtr recording_;
  std::string result_;
  std::vector<CallSitePtr> sites_;
  std::size_t taken_ = 0;
};

void require_arrays(const Recording& recording, const std::string& path, Index most_calls) {
  if (recording.unjudged_counts.contains(std::string(skipped_by_sampling)))
    throw InputError(
        fmt::format("{} lacks the calls that sampling skipped: record it again without --sample.", path));
  const auto lacking = std::ranges::find_if(
      recording.calls, [&](const Call& call) { return !recording.kept.contains(call.number); });
  const Index whole = lacking - recording.calls.begin();
  if (lacking == recording.calls.end() || (most_calls > 0 && most_calls <= whole)) return;
  double bytes = 0;
  for (const Call& call : recording.calls) {
    const record::Signature& signature = recording.sites[call.site].signature;
    for (const record::Side side : record::both_sides)
      bytes += static_cast<double>(element_count(batched_shape(signature, side))) *
               (is_complex(signature.kind, side) ? 2 : 1) * 8;
  }
  throw InputError(
      fmt::format("{} keeps the arrays of its first {}, and lockstep needs those of all {}: record it again "
                  "with --budget {:.0f}{}.",
                  path, counted(whole, "call"), recording.calls.size(), std::ceil(bytes / 0x1p20),
                  whole > 0 ? fmt::format(", or add --calls {} here", whole) : ""));
}

}  // namespace

std::array<LockstepSide, 2> program_sides(const std::array<std::string, 2>& commands,
                                          const std::vector<std::string>& results, Index most_calls,
                                          const std::stop_token& stop) {
  if (is_recording(commands[1]))
    throw InputError(
        "The second side is handed the first one's results, so it must be a program. To set two recordings "
        "side by side, use compare.");
  const auto result_of = [&](int side) { return results.empty() ? "" : results.at(side); };
  RecordingPtr recording;
  if (is_recording(commands[0])) {
    recording = std::make_shared<const Recording>(read_recording(commands[0]));
    require_arrays(*recording, commands[0], most_calls);
  }
  const auto start = std::make_shared<StartingPoint>(
      std::vector{shell_words(commands[0]), shell_words(commands[1])},
      recording && !results.empty() ? std::vector{results.back()} : results, stop);
  const auto command_side = [&](int side) -> LockstepSide {
    return {[start, stop, command = commands.at(side), result = result_of(side)](bool follows) {
      return std::make_unique<RunningCommand>(*start, command, result, follows, stop);
    }};
  };
  if (!recording) return {command_side(0), command_side(1)};
  return {LockstepSide{[recording, result = result_of(0)](bool /*follows*/) {
                         return std::make_unique<ReplayedRecording>(recording, result);
                       },
                       false},
          command_side(1)};
}

}  // namespace fftscope
