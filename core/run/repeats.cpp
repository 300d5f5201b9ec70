#include "core/run/repeats.hpp"

#include <atomic>
#include <cstring>
#include <utility>

#include "core/array/error.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

constexpr std::size_t repeat_failures_with_values = 3;

template <class Test>
Index count_elements(const Array& array, const Test& test) {
  std::atomic<Index> total = 0;
  array.visit([&](auto values) {
    parallel_for(array.size(), default_grain, [&](Index begin, Index end) {
      Index count = 0;
      for (Index i = begin; i < end; ++i) count += test(values[i], i) ? 1 : 0;
      total += count;
    });
  });
  return total;
}

Index count_poisoned(const Array& array) {
  std::array<unsigned char, sizeof(Complex)> poison{};
  poison.fill(poison_byte);
  return count_elements(array, [&](const auto& value, Index /*i*/) {
    return std::memcmp(reinterpret_cast<const std::byte*>(&value), poison.data(), sizeof value) == 0;
  });
}

/// Arithmetic on poison keeps it a NaN, but not bit for bit.
Index count_new_nans(const Array& before, const Array& after) {
  const auto is_nan = [](Complex value) { return std::isnan(value.real()) || std::isnan(value.imag()); };
  return count_elements(after,
                        [&](const auto& value, Index i) { return is_nan(value) && !is_nan(before[i]); });
}

Index count_changed(const Array& before, const Array& after) {
  if (same_bits(before, after)) return 0;
  return count_elements(after, [&](const auto& value, Index i) {
    return std::memcmp(reinterpret_cast<const std::byte*>(&value), &before.bytes()[i * sizeof value],
                       sizeof value) != 0;
  });
}

/// Whether the first row of an in-place result still holds the bytes of the input. Later rows are not
/// compared, because the two have different row lengths.
bool still_starts_as(const Array& input, const Array& result) {
  const auto row_bytes = [](const Array& array) { return array.shape().back() * array.type().bytes(); };
  return std::memcmp(input.bytes().data(), result.bytes().data(),
                     std::min(row_bytes(input), row_bytes(result))) == 0;
}

BufferPtr execute_once(Engine& engine, const PlanKey& key, BufferPtr input) {
  BufferPtr output = key.in_place() ? nullptr : engine.allocate(key.output());
  engine.execute(key, *input, output ? *output : *input);
  return output ? std::move(output) : std::move(input);
}

}  // namespace

Executed execute_repeatedly(Engine& engine, const PlanKey& key, BufferPtr input, int executions,
                            const std::function<Array(const Buffer&)>& present, Stopwatch& stopwatch,
                            const std::stop_token& stop) {
  if (executions <= 1) {
    stopwatch.charge(&Timings::execute);
    return {execute_once(engine, key, std::move(input))};
  }
  stopwatch.charge(Stopwatch::nothing);
  // A host engine's clone shares memory with the original, so only a hash can show that it was changed.
  const std::uint64_t pristine = key.destroys_input() ? 0 : content_hash(engine.download(*input));
  Executed executed{.executions = executions};
  Array first;
  for (int execution = 1; execution <= executions; ++execution) {
    throw_if_stopped(stop);
    BufferPtr source = engine.clone(*input);
    BufferPtr output = key.in_place() ? nullptr : engine.allocate(key.output());
    if (output) engine.poison(*output);
    // Otherwise a step that does nothing would find the last execution's right values there.
    engine.poison_work_area(key);
    if (execution == executions) stopwatch.charge(&Timings::execute);
    engine.execute(key, *source, output ? *output : *source);
    stopwatch.charge(Stopwatch::nothing);
    if (!output) output = std::exchange(source, nullptr);

    const auto note = [&](RepeatFailure::Kind kind, Index count) {
      const bool keep = executed.repeat_failures.size() < repeat_failures_with_values &&
                        kind != RepeatFailure::Kind::input_overwritten;
      executed.repeat_failures.push_back({kind, execution, count, keep ? present(*output) : Array()});
    };
    const Array result = engine.download(*output);
    const Index changed = execution == 1 ? 0 : count_changed(first, result);
    const bool is_new = execution == 1 || changed > 0 || !executed.repeat_failures.empty();
    const Index poisoned = std::max(is_new && !key.in_place() ? count_poisoned(result) : 0,
                                    changed > 0 ? count_new_nans(first, result) : 0);
    if (poisoned > 0) {
      note(RepeatFailure::Kind::not_written, poisoned);
    } else if (changed > 0) {
      const bool idle = key.in_place() && still_starts_as(engine.download(*input), result) &&
                        !still_starts_as(engine.download(*input), first);
      note(idle ? RepeatFailure::Kind::not_written : RepeatFailure::Kind::differs,
           idle ? result.size() : changed);
    }
    if (!key.destroys_input() && content_hash(engine.download(*source)) != pristine) {
      note(RepeatFailure::Kind::input_overwritten,
           count_changed(engine.download(*input), engine.download(*source)));
    }
    if (execution == 1) {
      first = result;
      executed.result = std::move(output);
    }
  }
  return executed;
}

}  // namespace fftscope
