#include "core/api/c/answer.hpp"
#include "core/api/c/boundary.hpp"
#include "core/api/c/interception.h"
#include "core/api/c/request.hpp"
#include "core/record/call_judge.hpp"
#include "core/record/described_call.hpp"
#include "core/record/recording_series.hpp"

/// A call that was interrupted may still be being judged when the next one comes, hence the lock.
struct fftscope_recorder {
  fftscope_recorder(std::string name, const fftscope::RecordOptions& options)
      : program(std::move(name)), judge(pool, options) {}

  std::mutex mutex;
  std::string program;
  fftscope::EnginePool pool;
  fftscope::CallJudge judge;
  fftscope::SiteTable sites;
  fftscope::Index calls = 0;
};

fftscope_recorder* fftscope_recorder_new(const char* program, double budget_mib, int64_t keep_from) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_recorder>([&] {
    if (!(budget_mib >= 0) || keep_from < 1)
      throw InputError("The budget cannot be negative, and keep_from counts from 1.");
    return fftscope_recorder(c_api::required_text(program, "The program"),
                             {true, budget_mib * 0x1p20, keep_from});
  });
}

void fftscope_recorder_free(fftscope_recorder* recorder) { delete recorder; }

fftscope_error fftscope_record_call(fftscope_recorder* recorder, const fftscope_request* call,
                                    const char* library, const char* function, const char* caller) {
  using namespace fftscope;
  return c_api::guarded([&] {
    const std::scoped_lock lock(c_api::required(recorder, "The recorder").mutex);
    recorder->judge.take(
        c_api::reported_call(++recorder->calls, call, library, function, caller, recorder->sites).first);
  });
}

fftscope_error fftscope_skip_call(fftscope_recorder* recorder, const char* reason) {
  using namespace fftscope::c_api;
  return guarded([&] {
    const std::scoped_lock lock(required(recorder, "The recorder").mutex);
    recorder->judge.take({.number = ++recorder->calls, .obstacle = required_text(reason, "The reason")});
  });
}

fftscope_answer* fftscope_recorder_answer(fftscope_recorder* recorder) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_answer>([&] {
    const std::scoped_lock lock(c_api::required(recorder, "The recorder").mutex);
    const auto recording = std::make_shared<Recording>(recorder->judge.recording());
    recording->call_count = recorder->calls;
    recording->command = recorder->program;
    recording->was_loaded = recording->is_from_python = true;
    return c_api::answer_of(judge_recording(recorder->pool, recording));
  });
}
