#include <fmt/format.h>

#include "core/api/c/answer.hpp"
#include "core/api/c/boundary.hpp"
#include "core/api/c/interception.h"
#include "core/api/c/request.hpp"
#include "core/record/call_judge.hpp"
#include "core/record/described_call.hpp"
#include "core/record/misuse.hpp"
#include "core/record/recording_series.hpp"

/// A call that was interrupted may still be being judged when the next one comes, hence the lock.
struct fftscope_recorder {
  fftscope_recorder(std::string name, const fftscope::RecordOptions& options)
      : program(std::move(name)), judge(pool, options) {}

  void take(const fftscope::DescribedCall& call, const std::string& library, const std::string& function,
            const std::string& caller) {
    using namespace fftscope;
    CallSite site = call.site();
    const auto [entry, is_new] =
        sites.try_emplace({caller, library, function, site.signature, site.norm, site.orthogonalize});
    std::tie(site.function, site.provenance["library"], site.place) = std::tie(function, library, caller);
    if (is_new) entry->second = judge.add_site(site);
    CallData data = call.data();
    if (const auto fault = non_finite_input(data.input)) data.faults.push_back(*fault);
    // These libraries define what cuFFT and FFTW leave open, so here it is no fault.
    const Asymmetry asymmetry = asymmetry_of(site.signature, data.input);
    if (asymmetry.elsewhere + asymmetry.at_nyquist > 0 && !std::exchange(has_warned_of_asymmetry, true)) {
      judge.note(fmt::format(
          "The input of call {}, {}, is not Hermitian. That library drops the part that is not, and "
          "cuFFT may not: make the input Hermitian before you port it.",
          calls, site.text()));
    }
    judge.take(calls, entry->second, std::move(data));
  }

  std::mutex mutex;
  std::string program;
  fftscope::EnginePool pool;
  fftscope::CallJudge judge;
  std::map<std::tuple<std::string, std::string, std::string, fftscope::record::Signature, fftscope::Norm,
                      fftscope::Orthogonalize>,
           std::size_t>
      sites;
  fftscope::Index calls = 0;
  bool has_warned_of_asymmetry = false;
};

fftscope_recorder* fftscope_recorder_new(const char* program, double budget_mib, int64_t keep_from) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_recorder>([&] {
    if (!(budget_mib >= 0) || keep_from < 1)
      throw InputError("The budget cannot be negative, and keep_from counts from 1.");
    return fftscope_recorder(c_api::required_text(program, "The program"),
                             {1, true, budget_mib * 0x1p20, keep_from});
  });
}

void fftscope_recorder_free(fftscope_recorder* recorder) { delete recorder; }

fftscope_error fftscope_record_call(fftscope_recorder* recorder, const fftscope_request* call,
                                    const char* library, const char* function, const char* caller) {
  using namespace fftscope;
  using c_api::required_text;
  return c_api::guarded([&] {
    const std::scoped_lock lock(c_api::required(recorder, "The recorder").mutex);
    ++recorder->calls;
    try {
      recorder->take(c_api::described_call(call), required_text(library, "The library"),
                     required_text(function, "The function"), required_text(caller, "The caller"));
    } catch (const Error& error) {
      recorder->judge.count_unjudged("they could not be described as one transform");
      recorder->judge.note(error.what());
    }
  });
}

fftscope_error fftscope_skip_call(fftscope_recorder* recorder, const char* reason) {
  using namespace fftscope::c_api;
  return guarded([&] {
    const std::scoped_lock lock(required(recorder, "The recorder").mutex);
    recorder->judge.count_unjudged(required_text(reason, "The reason"));
    ++recorder->calls;
  });
}

fftscope_answer* fftscope_recorder_answer(fftscope_recorder* recorder) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_answer>([&] {
    const std::scoped_lock lock(c_api::required(recorder, "The recorder").mutex);
    const auto recording = std::make_shared<Recording>(CallJudge(recorder->judge).finish(recorder->calls));
    recording->command = recorder->program;
    recording->was_loaded = recording->is_from_python = true;
    return c_api::answer_of(judge_recording(recorder->pool, recording));
  });
}
