#include "core/record/receive/queued_calls.hpp"

#include <cstring>
#include <future>
#include <utility>
#include "core/array/error.hpp"

namespace fftscope {

using record::Marks;

std::int32_t ProcessMemory::add(std::int64_t bytes) try {
  SharedMemory block(bytes);
  const std::scoped_lock lock(mutex_);
  return blocks_.emplace(block.descriptor(), std::move(block)).first->first;
} catch (const Error&) {
  return -1;
}

std::byte* ProcessMemory::at(const record::SharedPlace& place, std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.find(place.memory);
  if (block == blocks_.end() || place.offset < 0 || bytes < 0) return nullptr;
  const std::span<std::byte> all = block->second.bytes();
  return bytes <= std::ssize(all) - place.offset ? all.data() + place.offset : nullptr;
}

Marks* QueuedCalls::marks_at(const record::SharedPlace& place) const {
  return reinterpret_cast<Marks*>(memory_->at(place, sizeof(Marks)));
}

bool QueuedCalls::has_ended(const record::SharedPlace& marks) const {
  return marks.memory < 0 || marks_at(marks)->ended[0] != Marks::unset;
}

record::Buffer QueuedCalls::buffer_at(const record::SharedPlace& place, const record::Strided& layout) const {
  return {&layout, memory_->at(place, layout.span())};
}

bool QueuedCalls::add(NativeCall call, const record::QueuedCopies& copies) {
  const auto fits = [&](record::Side side) {
    const record::Strided& layout = copies.layouts.at(side);
    return layout.rank == call.start.signature.rank + 1 && layout.number == call.start.signature.number &&
           !layout.runs_backwards() && layout.dense_bytes() == static_cast<Index>(call.local_bytes(side)) &&
           buffer_at(side == record::input_side ? copies.input : copies.output, layout).start != nullptr;
  };
  const auto is_sound_rival = [&](const record::Rival& rival) {
    return rival.marks.memory < 0 ||
           (marks_at(rival.marks) != nullptr && rival.mark > 0 && rival.mark < Marks::count);
  };
  if (marks_at(copies.marks) == nullptr || !std::ranges::all_of(record::both_sides, fits) ||
      !std::ranges::all_of(copies.rivals, is_sound_rival))
    return false;
  calls_.push_back({std::move(call), copies});
  return true;
}

void QueuedCalls::read_arrays(Entry& entry) const {
  NativeCall& call = entry.call;
  const record::QueuedCopies& copies = entry.copies;
  const auto copied = [&](record::Side side) {
    Storage dense = allocate_host(call.local_bytes(side));
    std::byte* next = dense.get();
    buffer_at(side == record::input_side ? copies.input : copies.output, copies.layouts.at(side))
        .for_each_run([&](std::span<const std::byte> run) {
          std::memcpy(std::exchange(next, next + run.size()), run.data(), run.size());
        });
    return dense;
  };
  // One core copies more slowly than a GPU sends.
  constexpr std::size_t worth_a_thread = std::size_t{4} << 20U;
  std::future<Storage> output = std::async(
      call.local_bytes(record::output_side) >= worth_a_thread ? std::launch::async : std::launch::deferred,
      copied, record::output_side);
  call.decode(record::input_side, copied(record::input_side));
  call.decode(record::output_side, output.get());
  const auto hash_at = [&](const record::SharedPlace& place, record::Side side) {
    const record::Buffer buffer = buffer_at(place, copies.layouts.at(side));
    return buffer.start != nullptr ? hash_of(buffer) : 0;
  };
  call.end = {0, hash_at(copies.output_before, record::output_side),
              hash_at(copies.input_after, record::input_side)};
}

std::optional<NativeCall> QueuedCalls::collect(bool has_program_ended) {
  const auto entry = std::ranges::find_if(calls_, [&](const Entry& one) {
    return has_program_ended || (has_ended(one.copies.marks) &&
                                 std::ranges::all_of(one.copies.rivals, [&](const record::Rival& rival) {
                                   return has_ended(rival.marks);
                                 }));
  });
  if (entry == calls_.end()) return std::nullopt;
  if (!has_ended(entry->copies.marks)) {
    entry->call.obstacle = "the GPU failed, or the program ended, before they had run";
  } else {
    try {
      read_arrays(*entry);
    } catch (const OutOfMemory&) {
      entry->call.obstacle = reason_for(record::Unjudged::no_memory);
    }
    for (const record::Rival& rival : entry->copies.rivals) {
      if (rival.marks.memory < 0 || !has_ended(rival.marks)) continue;
      // The rival ended after this call had started, and started before it had ended.
      const Marks& marks = *marks_at(rival.marks);
      if (marks.ended.at(rival.mark) == Marks::by_this_call &&
          marks.started.at(rival.mark) == Marks::by_later_call)
        entry->call.overlapped.push_back(rival.number);
    }
  }
  marks_at(entry->copies.marks)->is_collected = true;
  NativeCall call = std::move(entry->call);
  calls_.erase(entry);
  return call;
}

}  // namespace fftscope
