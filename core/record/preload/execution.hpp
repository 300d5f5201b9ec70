#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "core/record/preload/buffer.hpp"
#include "core/record/preload/link.hpp"

/// What recording an execution takes, whichever library it is of.
namespace fftscope::record {

/// Libraries call their own public functions too. Only the outermost call is the program's.
class Outermost {
 public:
  Outermost() : is_outermost_(depth++ == 0) {}
  Outermost(const Outermost&) = delete;
  Outermost& operator=(const Outermost&) = delete;
  ~Outermost() { --depth; }

  /// Whether this call is to be recorded.
  explicit operator bool() const { return is_outermost_ && board() != nullptr; }

 private:
  static inline thread_local int depth = 0;
  bool is_outermost_;
};

/// What is known of things that a program names by a handle or an address. Thread-safe.
template <class Key, class Value>
class Registry {
 public:
  /// Never destroyed, since programs use FFTW in their own static destructors.
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  void set(Key key, Value value) {
    const std::scoped_lock lock(mutex_);
    values_[key] = std::move(value);
  }
  /// The default value if there is none.
  Value get(Key key) {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : Value();
  }
  void erase(Key key) {
    const std::scoped_lock lock(mutex_);
    values_.erase(key);
  }

 private:
  Registry() {
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] { instance().mutex_.unlock(); });
  }

  std::mutex mutex_;
  std::map<Key, Value> values_;
};

/// One execution of a plan.
struct Execution {
  enum Side { input, output };

  void note_short_buffer(Side side, std::int64_t bytes_needed, std::int64_t bytes_held) {
    start.short_buffer_is_input = side == input;
    start.bytes_needed = bytes_needed;
    start.bytes_held = bytes_held;
  }

  CallStart start;
  /// How many times the plan has run before.
  std::int64_t earlier_executions = 0;
  const void* input_address = nullptr;
  /// The hash of the input as a measuring planner left it, if that overwrote the program's data.
  std::optional<std::uint64_t> left_by_planner;
  /// Copies a side's values, and says whether they could be reached.
  std::function<bool(Side, Bytes&)> read;
  /// Empty if the output cannot be written.
  std::function<void(const Bytes&)> write_output;
  /// Calls the library, and returns its status.
  std::function<int()> run;
};

constexpr bool is_complex(Kind kind, Execution::Side side) {
  return side == Execution::input ? has_complex_input(kind) : has_complex_output(kind);
}

/// Runs it, and tells fftscope-cli. `caller` is the address that the intercepted `function` returns to.
int record(Execution& execution, const char* function, const void* caller);

/// For a call that is made, and cannot be judged.
void count_unjudged(Unjudged reason);

template <std::size_t Size>
void set_text(std::array<char, Size>& field, std::string_view text) {
  field.fill(0);
  text.copy(field.data(), Size - 1);
}

}  // namespace fftscope::record
