#include "core/record/preload/gpu_queue.hpp"

#include <unistd.h>

#include <chrono>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <variant>

#include "core/record/preload/call_stack.hpp"

namespace fftscope::record {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t most_waiting_calls = 1024;
/// Later calls write to a call's marks, so those are used again only long after it has been collected.
constexpr std::int64_t mark_count = 4 * most_waiting_calls;
constexpr std::int64_t least_ring_bytes = std::int64_t{32} << 20U;
constexpr std::int64_t usual_ring_bytes = std::int64_t{1} << 30U;
/// So many calls can follow each other at the program's own pace.
constexpr std::int64_t burst = 4;
/// The program may hold a stream until it has queued all its work, so a full queue is not waited on for ever.
constexpr auto patience = 5s;

constexpr std::int64_t rounded_up(std::int64_t bytes, std::int64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// A call's places in the shared memory.
struct Slot {
  SharedPlace marks;
  SharedPlace arrays;
  /// Of `arrays`.
  std::byte* host_address = nullptr;
  /// Where the GPU sees the first marks of all.
  std::byte* gpu_marks = nullptr;
  std::array<Rival, std::tuple_size_v<decltype(QueuedCopies::rivals)>> rivals;
};

/// The arrays lie in a ring, which is replaced by a larger one when a call needs that.
class Queue {
 public:
  static Queue& instance() {
    static auto* const only = new Queue;
    return *only;
  }

  void prepare(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    static_cast<void>(grow_for(bytes));
  }

  std::variant<Slot, Unjudged> reserve(std::int64_t number, std::int64_t bytes, const WorkArea& work_area) {
    const std::scoped_lock lock(mutex_);
    std::byte* gpu_marks = grow_for(bytes);
    if (gpu_marks == nullptr) return Unjudged::no_memory;
    // Waiting between two calls would keep them from overlapping, so it is done early, while the GPU is idle.
    const bool is_idle = waiting_.empty() || waiting_.back().has_ended();
    if (is_idle) wait_for_room(std::min(burst * bytes, ring_.size / 2), most_waiting_calls / 2);
    if (!wait_for_room(bytes, most_waiting_calls)) return Unjudged::held_stream;

    const std::int64_t marks_offset = calls_++ % mark_count * static_cast<std::int64_t>(sizeof(Marks));
    const std::int64_t start = next_start(bytes);
    Slot slot{marks_.place(marks_offset), ring_.place(start % ring_.size), ring_.start + start % ring_.size,
              gpu_marks};
    auto* rival = slot.rivals.begin();
    for (auto other = waiting_.rbegin();
         work_area.bytes > 0 && other != waiting_.rend() && rival != slot.rivals.end(); ++other) {
      if (other->work_area.is_contested_by(work_area) && !other->has_ended() &&
          other->rivals + 1 < Marks::count)
        *rival++ = {other->number, other->place, ++other->rivals};
    }
    waiting_.push_back(
        {number, new (marks_.start + marks_offset) Marks, slot.marks, ring_.number, start, work_area});
    end_ = start + bytes;
    return slot;
  }

  /// For a call whose copies could not be queued.
  void abandon(const Slot& slot) {
    auto* marks = reinterpret_cast<Marks*>(marks_.start + slot.marks.offset);
    marks->ended[0] = Marks::by_this_call;
    marks->is_collected = true;
  }

 private:
  struct WaitingCall {
    [[nodiscard]] bool has_ended() const { return marks->ended[0] != Marks::unset; }

    std::int64_t number = 0;
    Marks* marks = nullptr;
    SharedPlace place;
    std::int32_t ring = -1;
    /// Positions go on counting where the ring starts again.
    std::int64_t start = 0;
    WorkArea work_area;
    int rivals = 0;
  };

  /// A program need not wait for its last transforms, and the driver drops them when it ends.
  Queue() : process_(getpid()) {
    std::atexit([] {
      Queue& queue = instance();
      if (queue.process_ != getpid() || !queue.mutex_.try_lock()) return;
      const std::scoped_lock lock(std::adopt_lock, queue.mutex_);
      const auto deadline = std::chrono::steady_clock::now() + patience;
      while (!std::ranges::all_of(queue.waiting_, &WaitingCall::has_ended) &&
             std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(1ms);
    });
  }

  /// Gives the GPU's address of the marks; null if there is no memory for such a call.
  std::byte* grow_for(std::int64_t bytes) {
    if (marks_.start == nullptr)
      marks_ = SharedMemory::of_size(rounded_up(mark_count * sizeof(Marks), 1 << 16));
    const std::int64_t wanted =
        std::max(bytes, std::clamp(2 * burst * bytes, least_ring_bytes, usual_ring_bytes));
    if (wanted > ring_.size && (bytes > ring_.size || !has_failed_to_grow_)) {
      const std::int64_t doubled = std::min(2 * ring_.size, usual_ring_bytes);
      const SharedMemory larger = SharedMemory::of_size(rounded_up(std::max(wanted, doubled), 1 << 21));
      has_failed_to_grow_ =
          larger.start == nullptr || GpuAccess::mapped_for_gpu(larger.start, larger.size) == nullptr;
      if (!has_failed_to_grow_) std::tie(ring_, end_) = std::pair(larger, 0);
    }
    return marks_.start != nullptr && bytes <= ring_.size &&
                   GpuAccess::mapped_for_gpu(ring_.start, ring_.size) != nullptr
               ? GpuAccess::mapped_for_gpu(marks_.start, marks_.size)
               : nullptr;
  }

  [[nodiscard]] std::int64_t next_start(std::int64_t bytes) const {
    return end_ % ring_.size + bytes <= ring_.size ? end_ : rounded_up(end_, ring_.size);
  }

  bool has_room(std::int64_t bytes, std::int64_t most_calls) {
    while (!waiting_.empty() && waiting_.front().marks->is_collected) {
      waiting_.pop_front();
      is_held_ = false;
    }
    const auto oldest = std::ranges::find(waiting_, ring_.number, &WaitingCall::ring);
    return std::ssize(waiting_) < most_calls &&
           (oldest == waiting_.end() || next_start(bytes) + bytes - oldest->start <= ring_.size);
  }

  bool wait_for_room(std::int64_t bytes, std::int64_t most_calls) {
    auto deadline = std::chrono::steady_clock::now() + patience;
    while (!has_room(bytes, most_calls)) {
      const auto now = std::chrono::steady_clock::now();
      if (waiting_.front().has_ended()) deadline = now + patience;
      is_held_ = !waiting_.front().has_ended() && (is_held_ || now > deadline);
      if (is_held_ || !is_link_up()) return false;
      std::this_thread::sleep_for(200us);
    }
    return true;
  }

  std::mutex mutex_;
  pid_t process_;
  SharedMemory marks_;
  SharedMemory ring_;
  std::deque<WaitingCall> waiting_;
  std::int64_t calls_ = 0;
  std::int64_t end_ = 0;
  bool has_failed_to_grow_ = false;
  /// The oldest call has not moved for too long.
  bool is_held_ = false;
};

bool queue_marks(const GpuAccess& gpu, const Slot& slot, std::size_t array_offset) {
  bool is_queued = true;
  // At its start, a call overwrites a mark of each rival's end, and at its end one of each rival's start.
  const std::size_t opposite = offsetof(Marks, started) + offsetof(Marks, ended) - array_offset;
  for (const Rival& rival : slot.rivals) {
    if (rival.number == 0) continue;
    std::byte* word = slot.gpu_marks + rival.marks.offset + opposite + rival.mark * sizeof(Marks::Value);
    is_queued = is_queued && gpu.queue_fill(word, Marks::by_later_call, 1);
  }
  return is_queued &&
         gpu.queue_fill(slot.gpu_marks + slot.marks.offset + array_offset, Marks::by_this_call, Marks::count);
}

}  // namespace

void prepare_queue(std::int64_t bytes) {
  if (bytes <= least_ring_bytes) Queue::instance().prepare(bytes);
}

void record_queued(Execution& execution, const GpuAccess& gpu, const std::array<Buffer, 2>& buffers,
                   const WorkArea& work_area) {
  QueuedCopies copies{{*buffers[input_side].layout, *buffers[output_side].layout}};
  struct Copy {
    SharedPlace* place;
    Side side;
    bool is_wanted;
  };
  // What the output held before only names a fault, which shows in a plan's first calls.
  const std::array before{
      Copy{&copies.input, input_side, true},
      Copy{&copies.output_before, output_side, execution.earlier_executions < always_judged}};
  const std::array after{Copy{&copies.output, output_side, true},
                         Copy{&copies.input_after, input_side, execution.may_destroy_input()}};
  const auto room_for = [&](const Copy& copy) {
    return copy.is_wanted ? rounded_up(copies.layouts.at(copy.side).span(), 256) : 0;
  };
  const auto reserved = Queue::instance().reserve(
      execution.start.number,
      room_for(before[0]) + room_for(before[1]) + room_for(after[0]) + room_for(after[1]), work_area);
  if (const auto* reason = std::get_if<Unjudged>(&reserved)) return execution.give_up(*reason);
  const Slot& slot = std::get<Slot>(reserved);

  std::int64_t used = 0;
  const auto queue = [&](const Copy& copy) {
    if (!copy.is_wanted) return true;
    *copy.place = {slot.arrays.memory, slot.arrays.offset + used};
    return gpu.queue_copy(slot.host_address + std::exchange(used, used + room_for(copy)),
                          buffers.at(copy.side).start, copies.layouts.at(copy.side).span());
  };
  bool is_queued = (work_area.bytes == 0 || queue_marks(gpu, slot, offsetof(Marks, started))) &&
                   std::ranges::all_of(before, queue);
  is_queued = execution.run() == 0 && is_queued && std::ranges::all_of(after, queue) &&
              queue_marks(gpu, slot, offsetof(Marks, ended));
  if (!is_queued) {
    // What has been queued must not land in the room of a later call.
    static_cast<void>(gpu.wait());
    Queue::instance().abandon(slot);
    return execution.record_without_arrays();
  }
  copies.marks = slot.marks;
  copies.rivals = slot.rivals;
  const std::string stack = call_stack();
  Exchange exchange(Message::queued_call);
  exchange.send_value(execution.start);
  exchange.send_text(stack);
  exchange.send_value(copies);
}

}  // namespace fftscope::record
