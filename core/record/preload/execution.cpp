#include "core/record/preload/execution.hpp"

#include "core/record/disturbance.hpp"
#include "core/record/preload/per_thread.hpp"
#include "core/record/preload/symbols.hpp"

namespace fftscope::record {
namespace {

/// A plan's calls that are judged before sampling begins. Some libraries go wrong from the second on.
constexpr std::int64_t always_judged = 3;

/// What a C2R transform left in its input.
struct Scratch {
  const void* address = nullptr;
  std::uint64_t hash = 0;
  std::int64_t call = 0;
};

struct ThreadState {
  Bytes input;
  Bytes output;
  std::array<Scratch, 16> scratches;
  std::size_t next_scratch = 0;
};

template <class Message>
void send_message(const Message& message) {
  send_bytes(std::as_bytes(std::span(&message, 1)));
}

void note_misused_input(Execution& execution, std::uint64_t hash, const ThreadState& state) {
  execution.start.was_overwritten_by_planner = execution.left_by_planner == hash;
  for (const Scratch& scratch : state.scratches) {
    if (scratch.address == execution.input_address && scratch.hash == hash)
      execution.start.destroyed_by = scratch.call;
  }
}

int run_disturbed(Execution& execution, std::uint64_t seed) {
  Bytes& output = per_thread<ThreadState>().output;
  const int status = execution.run();
  if (status == 0 && execution.start.has_arrays && execution.write_output &&
      execution.read(Execution::output, output) &&
      disturb(output, execution.start.signature, seed, execution.start.number)) {
    execution.write_output(output);
  } else if (Board* shared = board()) {
    ++shared->unjudged[static_cast<int>(Unjudged::other_kind)];
  }
  return status;
}

}  // namespace

void count_unjudged(Unjudged reason) {
  if (Board* shared = board()) {
    ++shared->calls;
    ++shared->unjudged[static_cast<int>(reason)];
  }
}

int record(Execution& execution, const char* function, const void* caller) {
  Board* shared = board();
  if (shared == nullptr) return execution.run();
  CallStart& start = execution.start;
  const bool is_misused = start.bytes_needed > 0 || start.is_misaligned || start.is_concurrent;
  const bool is_due = execution.earlier_executions < always_judged ||
                      execution.earlier_executions % shared->sample == 0 || is_misused;
  if (!is_due) {
    count_unjudged(Unjudged::sampled_out);
    return execution.run();
  }
  start.number = ++shared->calls;
  start.has_arrays = start.bytes_needed == 0;
  if (shared->disturbance != 0) return run_disturbed(execution, shared->disturbance);

  const Place& place = place_of(caller);
  set_text(start.function, function);
  set_text(start.module, place.module);
  start.offset = place.offset;
  auto& state = per_thread<ThreadState>();
  const bool is_in_place = start.signature.is_in_place;
  start.has_arrays = start.has_arrays && execution.read(Execution::input, state.input) &&
                     execution.read(Execution::output, state.output);
  const std::uint64_t input_before = start.has_arrays ? hash_of(state.input) : 0;
  const std::uint64_t output_before = start.has_arrays ? hash_of(state.output) : 0;
  if (start.has_arrays) note_misused_input(execution, input_before, state);
  // The call may crash, so all that is known of it goes first.
  send_message(start);
  if (start.has_arrays) send_bytes(state.input);

  CallEnd end{execution.run()};
  const int status = end.status;
  if (start.has_arrays && end.status == 0 && !execution.read(Execution::output, state.output))
    end.status = unreadable_output;
  const bool has_output = start.has_arrays && end.status == 0;
  end.wrote_nothing = has_output && hash_of(state.output) == output_before;
  send_message(end);
  if (has_output) send_bytes(state.output);

  const bool may_destroy_input = start.signature.kind == Kind::c2r || start.signature.kind == Kind::hc2r;
  if (has_output && may_destroy_input && !is_in_place && execution.read(Execution::input, state.input)) {
    if (const std::uint64_t after = hash_of(state.input); after != input_before)
      state.scratches.at(state.next_scratch++ % state.scratches.size()) = {execution.input_address, after,
                                                                           start.number};
  }
  return status;
}

}  // namespace fftscope::record
