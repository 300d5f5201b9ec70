#include "core/record/lockstep/lockstep.hpp"

#include "core/api/c/answer.hpp"
#include "core/api/c/boundary.hpp"
#include "core/api/c/buffers.hpp"
#include "core/api/c/interception.h"
#include "core/api/c/request.hpp"

/// One run of the caller's function, which `advance` resumes until its next transform.
struct fftscope_lockstep_run : fftscope::CallSource {
  fftscope_lockstep_run(fftscope_advance advance_function, int32_t own_side)
      : advance(advance_function), side(own_side) {}
  ~fftscope_lockstep_run() override { advance(this, FFTSCOPE_ABANDON_RUN, nullptr); }

  std::optional<fftscope::ReportedCall> next() override {
    if (has_ended) return std::nullopt;
    const fftscope_array handed(std::exchange(replacement, {}));
    if (advance(this, side, handed.values.empty() ? nullptr : &handed.buffer) != 0)
      throw fftscope::Cancelled();
    has_ended = !reported;
    return std::exchange(reported, std::nullopt);
  }

  void describe_in(fftscope::Recording& recording) const override {
    recording.call_count = calls;
    recording.was_loaded = recording.is_from_python = true;
  }

  [[nodiscard]] fftscope::GivenArray result() const override { return returned; }

  fftscope_advance advance;
  int32_t side;
  fftscope::SiteTable sites;
  fftscope::Index calls = 0;
  fftscope::Array replacement;
  /// The latest call. Replying to it sets `replacement`.
  std::optional<fftscope::ReportedCall> reported;
  fftscope::GivenArray returned;
  bool has_ended = false;
};

fftscope_answer* fftscope_lockstep(fftscope_advance advance, int64_t most_calls) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_answer>([&] {
    if (advance == nullptr || most_calls < 0)
      throw InputError("Lockstep needs a function, and a number of calls that is not negative.");
    const auto side = [advance](int32_t number) {
      return LockstepSide{
          [=](bool /*follows*/) { return std::make_unique<fftscope_lockstep_run>(advance, number); }};
    };
    EnginePool pool;
    return c_api::answer_of(comparison_of(
        pool, std::make_shared<const Lockstep>(run_lockstep(pool, {side(0), side(1)}, {most_calls}))));
  });
}

fftscope_error fftscope_lockstep_call(fftscope_lockstep_run* run, const fftscope_request* call,
                                      const char* library, const char* function, const char* caller) {
  using namespace fftscope;
  return c_api::guarded([&] {
    const Index number = ++c_api::required(run, "The run").calls;
    auto [reported, described] = c_api::reported_call(number, call, library, function, caller, run->sites);
    if (described && described->signature().number <= record::Number::f64)
      reported.waiting = WaitingCall([run, own = *described](const Array& output) {
        run->replacement = output.empty() ? output : own.in_own_axes(output);
      });
    run->reported = std::move(reported);
  });
}

fftscope_error fftscope_lockstep_skip(fftscope_lockstep_run* run, const char* reason) {
  using namespace fftscope::c_api;
  return guarded([&] {
    const fftscope::Index number = ++required(run, "The run").calls;
    run->reported = {.number = number, .obstacle = required_text(reason, "The reason")};
  });
}

fftscope_error fftscope_lockstep_return(fftscope_lockstep_run* run, const fftscope_buffer* result) {
  using namespace fftscope;
  return c_api::guarded([&] {
    const std::string name =
        c_api::required(run, "The run").side == 0 ? "the result of A" : "the result of B";
    run->returned = {name, c_api::owned_copy(c_api::array_of_buffer(result, name))};
  });
}
