#include "core/record/record_program.hpp"

#include <fmt/format.h>

#include <cstring>
#include <future>

#include "core/analysis/run_study.hpp"
#include "core/array/error.hpp"
#include "core/record/misuse.hpp"

namespace fftscope {
namespace {

/// How many calls keep their arrays at most, among those that pass and among those that do not.
constexpr std::size_t most_kept = 4000;
constexpr int most_suspects = 8;
/// How many call sites are looked up in the program's symbols, beside the deciding one.
constexpr std::size_t most_places = 64;

constexpr auto unjudged_reasons = name_list(
    "sampling skipped them", "the making of their plan was not seen", "their plan has a callback",
    "they were captured into a CUDA graph",
    "their input lies on several GPUs in an order that cannot be read back",
    "they are a copy, a Hartley transform, or real-to-real of mixed or multidimensional half-complex kinds",
    "their buffers could not be read");
static_assert(unjudged_reasons.size() == static_cast<std::size_t>(record::Unjudged::count));

template <std::size_t Size>
std::string text_of(const std::array<char, Size>& field) {
  return {field.data(), strnlen(field.data(), Size)};
}

class CallJudge {
 public:
  CallJudge(Lab& lab, const RecordOptions& options) : lab_(lab), options_(options) {}

  void take(const ReportedCall& reported) {
    ++taken_;
    CallData data{reported.input, reported.output, misuse_in(reported)};
    Call call{reported.start.number, site_of(reported.start), Verdict::mismatch};
    if (data.faults.empty() && !judge(call, data, reported)) return;
    if (options_.keeps_calls) {
      if (!data.input.empty()) call.input = fingerprint_of(data.input);
      if (!data.output.empty()) call.output = fingerprint_of(data.output);
      recording_.calls.push_back(call);
    }
    recording_.wrong_count += call.verdict == Verdict::mismatch ? 1 : 0;
    if (has_room_for(call, data)) recording_.kept[call.number] = data;
    if (!decides(call)) return;
    recording_.deciding = call;
    deciding_data_ = std::move(data);
  }

  Recording finish(const record::Board& board) && {
    recording_.was_loaded = board.processes > 0;
    recording_.call_count = board.calls;
    for (std::size_t reason = 0; reason < unjudged_reasons.size(); ++reason) {
      count_unjudged(unjudged_reasons.at(reason), board.unjudged.at(reason));
      taken_ += board.unjudged.at(reason);
    }
    count_unjudged("they did not arrive whole", recording_.call_count - taken_);
    if (board.failed_plans > 0)
      note(fmt::format("cuFFT refused to make {}.", counted(board.failed_plans, "plan")));
    std::ranges::stable_sort(recording_.calls, {}, &Call::number);
    if (const auto& deciding = recording_.deciding) {
      recording_.verdict = std::max(deciding->verdict, Verdict::rounding);
      recording_.kept[deciding->number] = deciding_data_;
    }
    for (const auto& [key, site] : sites_) {
      const bool is_deciding = recording_.deciding && recording_.deciding->site == site;
      if (is_deciding || (options_.keeps_calls && site < most_places))
        recording_.sites[site].place = place_of(key);
    }
    return std::move(recording_);
  }

 private:
  /// The file and the offset of the caller, and what it asked for.
  using SiteKey = std::tuple<std::string, std::uint64_t, std::string, record::Signature>;

  std::size_t site_of(const record::CallStart& start) {
    const auto [entry, is_new] =
        sites_.try_emplace({text_of(start.module), start.offset, text_of(start.device), start.signature},
                           recording_.sites.size());
    if (!is_new) return entry->second;
    Provenance provenance{{"library", text_of(start.library)},
                          {"device", text_of(start.device)},
                          {"compute capability", text_of(start.capability)}};
    std::erase_if(provenance, [](const auto& item) { return item.second.empty(); });
    recording_.sites.push_back({start.signature, text_of(start.function), provenance});
    return entry->second;
  }

  const std::string& place_of(const SiteKey& key) {
    const auto [entry, is_new] = places_.try_emplace({std::get<0>(key), std::get<1>(key)});
    if (is_new) entry->second = source_place(entry->first.first, entry->first.second);
    return entry->second;
  }

  /// False if it cannot be judged, and has been counted as that.
  bool judge(Call& call, CallData& data, const ReportedCall& reported) {
    if (data.output.empty()) {
      count_unjudged(reported.start.has_arrays ? "the program ended inside them" : unjudged_reasons.back(),
                     1);
      if (!reported.end)
        note(fmt::format("The program ended inside call {}, {}.", call.number,
                         recording_.sites[call.site].text()));
      return false;
    }
    try {
      const Study study = run_study(lab_, call_request(recording_.sites[call.site], data));
      call.verdict = study.verdict;
      if (const auto& assessment = study.deciding()->sides.front().assessment) {
        call.error = assessment->difference.relative_l2();
        call.limit = call.error / assessment->excess;
      }
      std::ranges::for_each(study.notes, std::bind_front(&CallJudge::note, this));
    } catch (const Error& error) {
      count_unjudged("no reference could be computed", 1);
      note(error.what());
      return false;
    }
    if (call.verdict == Verdict::mismatch && reported.end->wrote_nothing)
      data.faults.push_back(idle_call_cause());
    if (!has_warned_of_nyquist_ && has_asymmetric_nyquist(reported)) {
      has_warned_of_nyquist_ = true;
      note(
          fmt::format("The input of call {} is not Hermitian at the Nyquist frequency, as after a spectral "
                      "derivative. Libraries may differ in what they make of that: zero those bins.",
                      call.number));
    }
    return true;
  }

  bool has_room_for(const Call& call, const CallData& data) {
    if (!options_.keeps_calls) return false;
    if (!passes(call.verdict) && ++suspects_ <= most_suspects) return true;
    const auto bytes = static_cast<double>(data.input.bytes().size() + data.output.bytes().size());
    if (call.number < options_.keep_from || recording_.kept.size() >= most_kept ||
        kept_bytes_ + bytes > options_.budget_bytes)
      return false;
    kept_bytes_ += bytes;
    return true;
  }

  [[nodiscard]] bool decides(const Call& call) const {
    const std::optional<Call>& other = recording_.deciding;
    if (!other) return true;
    if (passes(call.verdict) && passes(other->verdict))
      return call.error > 0 && !(call.error / call.limit <= other->error / other->limit);
    return call.verdict != other->verdict ? call.verdict > other->verdict : call.number < other->number;
  }

  void count_unjudged(std::string_view reason, Index count) {
    if (count > 0) recording_.unjudged_counts[std::string(reason)] += count;
  }

  void note(const std::string& text) {
    constexpr std::size_t most_notes = 12;
    if (recording_.notes.size() < most_notes && std::ranges::count(recording_.notes, text) == 0)
      recording_.notes.push_back(text);
  }

  Lab& lab_;
  const RecordOptions& options_;
  Recording recording_;
  CallData deciding_data_;
  std::map<SiteKey, std::size_t> sites_;
  std::map<std::pair<std::string, std::uint64_t>, std::string> places_;
  Index taken_ = 0;
  int suspects_ = 0;
  double kept_bytes_ = 0;
  bool has_warned_of_nyquist_ = false;
};

}  // namespace

Recording record_program(Lab& lab, const Launch& launch, const RecordOptions& options) {
  const RecorderBoard board;
  board->sample = options.sample;
  // Declared first, so that if judging throws, the listener goes before the program is waited for.
  std::future<int> program;
  const auto listener = std::make_shared<Listener>(*board);
  program = std::async(std::launch::async, [&board, &launch, listening = std::weak_ptr(listener)] {
    const std::shared_ptr<void> finisher(nullptr, [&](void* /*none*/) {
      if (const auto still = listening.lock()) still->finish();
    });
    return board.run(launch);
  });
  CallJudge judge(lab, options);
  while (const std::optional<ReportedCall> call = listener->next()) judge.take(*call);
  const int status = program.get();
  Recording recording = std::move(judge).finish(*board);
  recording.command = launch.text();
  recording.program_status = status;
  return recording;
}

}  // namespace fftscope
