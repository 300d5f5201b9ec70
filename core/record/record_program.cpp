#include "core/record/record_program.hpp"

#include <fmt/format.h>

#include <cstring>
#include <future>

#include "core/record/misuse.hpp"

namespace fftscope {
namespace {

/// How many call sites are looked up in the program's symbols, beside the deciding one.
constexpr std::size_t most_places = 64;

constexpr auto unjudged_reasons = name_list(
    skipped_by_sampling, "the making of their plan was not seen", "their plan has a callback",
    "they were captured into a CUDA graph",
    "their input lies on several GPUs in an order that cannot be read back",
    "they are a copy, a Hartley transform, or real-to-real of mixed or multidimensional half-complex kinds",
    "their buffers could not be read");
static_assert(unjudged_reasons.size() == static_cast<std::size_t>(record::Unjudged::count));

template <std::size_t Size>
std::string text_of(const std::array<char, Size>& field) {
  return {field.data(), strnlen(field.data(), Size)};
}

std::string_view why_no_output(const ReportedCall& call) {
  if (call.was_too_large) return "their arrays did not fit into memory";
  return call.start.has_arrays ? "the program ended inside them"
                               : unjudged_reasons.at(static_cast<std::size_t>(record::Unjudged::unreadable));
}

/// Hands what the recorder reports to a judge, with the misuse that it shows.
class ReportedCalls {
 public:
  ReportedCalls(EnginePool& pool, const RecordOptions& options)
      : judge_(pool, options), keeps_calls_(options.keeps_calls) {}

  void take(const ReportedCall& reported) {
    ++taken_;
    const Index number = reported.start.number;
    const std::size_t site = site_of(reported.start);
    CallData data{reported.input, reported.output, misuse_in(reported)};
    if (data.faults.empty() && data.output.empty()) {
      judge_.count_unjudged(why_no_output(reported));
      if (!reported.end)
        judge_.note(fmt::format("The program ended inside call {}, {}.", number, judge_.site(site).text()));
      return;
    }
    if (data.faults.empty() && !has_warned_of_nyquist_ &&
        asymmetry_of(reported.start.signature, data.input).at_nyquist > 0) {
      has_warned_of_nyquist_ = true;
      judge_.note(
          fmt::format("The input of call {} is not Hermitian at the Nyquist frequency, as after a spectral "
                      "derivative. Libraries may differ in what they make of that: zero those bins.",
                      number));
    }
    judge_.take(number, site, std::move(data), reported.end && reported.end->wrote_nothing);
  }

  Recording finish(const record::Board& board) && {
    for (std::size_t reason = 0; reason < unjudged_reasons.size(); ++reason) {
      judge_.count_unjudged(unjudged_reasons.at(reason), board.unjudged.at(reason));
      taken_ += board.unjudged.at(reason);
    }
    const Index call_count = board.calls;
    judge_.count_unjudged("they did not arrive whole", call_count - taken_);
    if (board.failed_plans > 0)
      judge_.note(fmt::format("cuFFT refused to make {}.", counted(board.failed_plans, "plan")));
    Recording recording = std::move(judge_).finish(call_count);
    recording.was_loaded = board.processes > 0;
    for (const auto& [key, site] : sites_) {
      const bool is_deciding = recording.deciding && recording.deciding->site == site;
      if (is_deciding || (keeps_calls_ && site < most_places)) recording.sites[site].place = place_of(key);
    }
    return recording;
  }

 private:
  /// The file and the offset of the caller, and what it asked for.
  using SiteKey = std::tuple<std::string, std::uint64_t, std::string, record::Signature>;

  std::size_t site_of(const record::CallStart& start) {
    const auto [entry, is_new] =
        sites_.try_emplace({text_of(start.module), start.offset, text_of(start.device), start.signature});
    if (!is_new) return entry->second;
    Provenance provenance{{"library", text_of(start.library)},
                          {"device", text_of(start.device)},
                          {"compute capability", text_of(start.capability)}};
    std::erase_if(provenance, [](const auto& item) { return item.second.empty(); });
    return entry->second = judge_.add_site({start.signature, text_of(start.function), provenance});
  }

  const std::string& place_of(const SiteKey& key) {
    const auto [entry, is_new] = places_.try_emplace({std::get<0>(key), std::get<1>(key)});
    if (is_new) entry->second = source_place(entry->first.first, entry->first.second);
    return entry->second;
  }

  CallJudge judge_;
  bool keeps_calls_;
  std::map<SiteKey, std::size_t> sites_;
  std::map<std::pair<std::string, std::uint64_t>, std::string> places_;
  Index taken_ = 0;
  bool has_warned_of_nyquist_ = false;
};

}  // namespace

Recording record_program(EnginePool& pool, const Launch& launch, const RecordOptions& options) {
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
  ReportedCalls calls(pool, options);
  while (const std::optional<ReportedCall> call = listener->next()) calls.take(*call);
  const int status = program.get();
  Recording recording = std::move(calls).finish(*board);
  recording.command = launch.text();
  recording.program_status = status;
  recording.threads = listener->threads();
  return recording;
}

}  // namespace fftscope
