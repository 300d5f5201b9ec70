#include "core/record/record_program.hpp"

namespace fftscope {

Recording record_program(EnginePool& pool, const Launch& launch, const RecordOptions& options,
                         const std::function<void(const Recording&)>& save) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds shortest_pause(200);
  // Saving gets at most a tenth of the time.
  constexpr int pause_per_saving = 9;

  RecordedProgram program(launch);
  CallJudge judge(pool, options);
  const auto recording = [&] {
    Recording judged = judge.recording();
    program.describe_in(judged);
    return judged;
  };
  auto next_saving = Clock::now() + shortest_pause;
  for (bool has_news = false; !program.is_done();) {
    if (std::optional<ReportedCall> call = program.next()) {
      judge.take(std::move(*call));
      has_news = true;
    }
    const auto start = Clock::now();
    if (!save || !has_news || start < next_saving) continue;
    Recording so_far = recording();
    so_far.gaps.emplace_back("The recording ends before its program did.");
    save(so_far);
    has_news = false;
    next_saving =
        Clock::now() + std::max<Clock::duration>(shortest_pause, pause_per_saving * (Clock::now() - start));
  }
  return recording();
}

}  // namespace fftscope
