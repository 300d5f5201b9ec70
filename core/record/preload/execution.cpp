#include "core/record/preload/execution.hpp"

#include "core/record/preload/call_stack.hpp"

namespace fftscope::record {
namespace {

/// -ffast-math and audio hosts switch that on.
bool flushes_to_zero() {
#if defined(__x86_64__)
  constexpr unsigned results_and_operands = 0x8040;
  return (__builtin_ia32_stmxcsr() & results_and_operands) != 0;
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  asm("mrs %0, fpcr" : "=r"(control));
  return (control >> 24U & 1U) != 0;
#else
  return false;
#endif
}

}  // namespace

bool is_due(std::int64_t earlier_executions) {
  const Board* shared = board();
  return shared != nullptr &&
         (earlier_executions < always_judged || earlier_executions % shared->sample == 0);
}

Execution::Execution(InterceptedCall& intercepted, const Signature& planned, const void* input,
                     const void* output, std::int64_t earlier)
    : call(intercepted),
      start{.signature = planned,
            .input_address = reinterpret_cast<std::uintptr_t>(input),
            .flushes_to_zero = planned.library == Library::fftw && flushes_to_zero()},
      earlier_executions(earlier) {
  start.signature.is_in_place = input == output;
  if (const Board* shared = board()) start.waits_for_reply = shared->has_replies;
  set_text(start.function, call.function.name);
  set_text(start.library, call.function.library.name);
}

bool Execution::is_to_be_judged() {
  const Misuse& misuse = start.misuse;
  const bool is_misused = misuse.bytes_needed > 0 || misuse.is_misaligned || misuse.is_concurrent ||
                          misuse.has_other_type || misuse.was_overwritten_by_planner;
  const bool is_judged = is_misused || is_due(earlier_executions);
  Board* shared = board();
  if (shared != nullptr && start.share.rank == 0) {
    start.number = ++shared->calls;
    if (!is_judged) give_up(Unjudged::sampled_out);
  }
  return is_judged;
}

std::int32_t Execution::run() {
  const auto status = static_cast<std::int32_t>(call.pass_on());
  return start.signature.library == Library::cufft ? status : 0;
}

bool Execution::may_destroy_input() const {
  const Signature& signature = start.signature;
  return !signature.is_in_place &&
         (signature.kind == Kind::c2r || signature.kind == Kind::hc2r || start.misuse.has_other_placement);
}

void Execution::note_short_buffer(Side side, std::int64_t bytes_needed, std::int64_t bytes_held) {
  start.misuse.short_side = side;
  start.misuse.bytes_needed = bytes_needed;
  start.misuse.bytes_held = bytes_held;
}

void Execution::give_up(Unjudged reason) const {
  if (Board* shared = board(); shared != nullptr && start.number > 0)
    ++shared->unjudged.at(static_cast<int>(reason));
}

void Execution::record(HostArrays& arrays) {
  const std::optional<Buffer> stale = has_readable_arrays() ? arrays.fetch(output_side) : std::nullopt;
  CallEnd end{.output_before = stale ? hash_of(*stale) : 0};
  const std::optional<Buffer> input = stale ? arrays.fetch(input_side) : std::nullopt;
  if (!input) return record_without_arrays();
  const std::string stack = call_stack();
  Exchange exchange(Message::call);
  exchange.send_value(start);
  exchange.send_text(stack);
  exchange.send_array(*input);
  // The call may crash, so all that is known of it goes first.
  exchange.flush();

  end.status = run();
  if (const auto left = end.status == 0 && may_destroy_input() ? arrays.fetch(input_side) : std::nullopt)
    end.input_after = hash_of(*left);
  const std::optional<Buffer> output = end.status == 0 ? arrays.fetch(output_side) : std::nullopt;
  if (end.status == 0 && !output) end.status = unreadable_output;
  exchange.send_value(end);
  if (!output) return;
  exchange.send_array(*output);
  if (start.waits_for_reply && exchange.receive_output(*output)) arrays.store_output();
}

void Execution::record_without_arrays() {
  const std::string stack = call_stack();
  Exchange exchange(Message::call_without_arrays);
  exchange.send_value(start);
  exchange.send_text(stack);
  exchange.flush();
  exchange.send_value(CallEnd{run()});
}

}  // namespace fftscope::record
