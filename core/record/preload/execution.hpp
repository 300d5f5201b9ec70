#pragma once

#include <optional>

#include "core/record/preload/link.hpp"
#include "core/record/preload/stand_in.hpp"

/// What recording an execution takes, whichever library it is of.
namespace fftscope::record {

/// A plan's calls that are judged before sampling begins. Some libraries go wrong from the second on.
inline constexpr std::int64_t always_judged = 3;

/// How many transforms this thread has executed, whether or not they were judged.
inline thread_local std::int64_t executions_in_thread = 0;

/// Whether sampling lets a call be judged whose plan has run so many times before.
bool is_due(std::int64_t earlier_executions);

/// The two arrays of an execution, as the host can reach them.
class HostArrays {
 public:
  HostArrays() = default;
  HostArrays(const HostArrays&) = delete;
  HostArrays& operator=(const HostArrays&) = delete;
  virtual ~HostArrays() = default;

  /// What that side holds now, until the next fetch; nothing if it cannot be read.
  virtual std::optional<Buffer> fetch(Side side) = 0;
  /// Gives the program what was written to the fetched output.
  virtual void store_output() {}
};

/// One execution of a plan.
struct Execution {
  Execution(InterceptedCall& intercepted, const Signature& planned, const void* input, const void* output,
            std::int64_t earlier);

  /// Gives it its number, unless sampling leaves it out.
  [[nodiscard]] bool is_to_be_judged();
  /// Calls the library, and gives its status.
  std::int32_t run();
  /// False if a buffer is too short, or the function is for another type than the plan.
  [[nodiscard]] bool has_readable_arrays() const {
    return start.misuse.bytes_needed == 0 && !start.misuse.has_other_type;
  }
  /// Whether it matters what the call leaves in its input.
  [[nodiscard]] bool may_destroy_input() const;
  void note_short_buffer(Side side, std::int64_t bytes_needed, std::int64_t bytes_held);
  /// For a call that has its number.
  void give_up(Unjudged reason) const;

  /// Runs it, and sends its arrays before it returns.
  void record(HostArrays& arrays);
  void record_without_arrays();

  InterceptedCall& call;
  CallStart start;
  /// How many times the plan has run before.
  std::int64_t earlier_executions;
};

template <std::size_t Size>
void set_text(std::array<char, Size>& field, std::string_view text) {
  field.fill(0);
  text.copy(field.data(), Size - 1);
}

}  // namespace fftscope::record
