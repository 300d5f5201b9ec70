#include "core/record/spread.hpp"

#include "core/api/c/answer.hpp"
#include "core/api/c/boundary.hpp"
#include "core/api/c/buffers.hpp"
#include "core/api/c/interception.h"
#include "core/api/c/request.hpp"
#include "core/capture/spread_file.hpp"
#include "core/record/disturbance.hpp"

/// The first and the last run are undisturbed. The number of each one between is its seed.
struct fftscope_spread {
  [[nodiscard]] bool disturbs() const { return run >= 1 && run <= measured.runs; }

  fftscope::MeasuredSpread measured;
  fftscope::Array first;
  int run = 0;
  /// In this run.
  fftscope::Index calls = 0;
  fftscope::Index disturbed_calls = 0;
};

fftscope_spread* fftscope_spread_new(const char* program, int32_t runs) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_spread>([&] {
    if (runs < 2) throw InputError("A spread needs 2 runs or more.");
    return fftscope_spread{{.command = c_api::required_text(program, "The program"), .runs = runs}};
  });
}

void fftscope_spread_free(fftscope_spread* spread) { delete spread; }

int32_t fftscope_spread_wants_run(const fftscope_spread* spread) {
  return spread != nullptr && spread->run - 1 <= spread->measured.runs ? 1 : 0;
}

fftscope_array* fftscope_disturb_call(fftscope_spread* spread, const fftscope_request* call) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_array>([&] {
    if (!c_api::required(spread, "The spread").disturbs()) return Array();
    ++spread->calls;
    const DescribedCall described = c_api::described_call(call);
    if (described.signature().number > record::Number::f64) return Array();
    return described.in_own_axes(
        disturbed(described.data().output, described.signature(), spread->run, ++spread->disturbed_calls));
  });
}

fftscope_error fftscope_spread_end_run(fftscope_spread* spread, const fftscope_buffer* result) {
  using namespace fftscope;
  return c_api::guarded([&] {
    if (c_api::required(spread, "The spread").disturbs() && spread->disturbed_calls == 0)
      throw InputError(
          "The function made no float32 or float64 transform in NumPy, SciPy or PyTorch, so its spread "
          "cannot be measured.");
    const Array values = c_api::array_of_buffer(result, "the function's result");
    if (spread->run == 0) {
      // The next run may write its result to the same place.
      spread->first = c_api::owned_copy(values);
    } else {
      EnginePool pool;
      widen_spread(pool, spread->measured, "", spread->first, values, spread->disturbs());
    }
    Index& undisturbed = spread->measured.undisturbed_calls;
    undisturbed =
        std::max(undisturbed, std::exchange(spread->calls, 0) - std::exchange(spread->disturbed_calls, 0));
    ++spread->run;
  });
}

fftscope_answer* fftscope_spread_answer(const fftscope_spread* spread) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_answer>([&] {
    const MeasuredSpread& measured = c_api::required(spread, "The spread").measured;
    return fftscope_answer(outcome_of(measured, measured.command), {},
                           [measured](const std::string& path) { write_spread(path, measured); });
  });
}

fftscope_error fftscope_use_spread(fftscope_request* request, const fftscope_spread* spread) {
  using namespace fftscope::c_api;
  return guarded(
      [&] { required(request, "The request").asked.spread = required(spread, "The spread").measured; });
}
