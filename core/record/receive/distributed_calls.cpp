#include "core/record/receive/distributed_calls.hpp"

#include <cstring>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"

namespace fftscope {
namespace {

/// Every rank sends its slab as soon as the call has ended in all of them.
constexpr std::chrono::seconds longest_wait_for_rank(30);

/// Empty unless the slabs cover it.
Array joined(const std::vector<NativeCall>& slabs, record::Side side) {
  const Shape shape = batched_shape(slabs.front().start.signature, side);
  const int axis = slabs.front().start.share.slabs.at(side).axis + 1;
  const ElementType type = slabs.front().arrays.at(side).type();
  const Index row_bytes = strides_of(shape)[axis] * type.bytes();
  const Index runs = element_count(shape) / strides_of(shape)[axis - 1];
  ArrayBuilder whole(shape, type);
  Index covered = 0;
  for (const NativeCall& call : slabs) {
    const record::Slab& slab = call.start.share.slabs.at(side);
    const std::span<const std::byte> bytes = call.arrays.at(side).bytes();
    if (slab.count == 0) continue;
    if (slab.first != covered || std::ssize(bytes) != runs * slab.count * row_bytes) return {};
    for (Index run = 0; run < runs; ++run)
      std::memcpy(whole.data() + (run * shape[axis] + slab.first) * row_bytes,
                  &bytes[run * slab.count * row_bytes], slab.count * row_bytes);
    covered += slab.count;
  }
  return covered == shape[axis] ? std::move(whole).finish() : Array();
}

NativeCall whole_call(std::vector<NativeCall> slabs) {
  std::ranges::sort(slabs, {}, [](const NativeCall& slab) { return slab.start.share.rank; });
  const NativeCall& first = slabs.front();
  NativeCall whole{first.start, first.stack, record::CallEnd()};
  whole.start.share = {};
  whole.start.misuse.has_other_placement = false;
  for (const NativeCall& slab : slabs) {
    if (!slab.end) whole.end.reset();
    if (!slab.obstacle.empty()) whole.obstacle = slab.obstacle;
    if (slab.start.misuse.bytes_needed > 0 || slab.start.misuse.is_misaligned)
      whole.start.misuse = slab.start.misuse;
  }
  try {
    for (const record::Side side : record::both_sides) whole.arrays.at(side) = joined(slabs, side);
  } catch (const OutOfMemory&) {
    whole.obstacle = reason_for(record::Unjudged::no_memory);
  }
  if (!first.waiting) return whole;
  whole.waiting =
      WaitingCall([ranks = std::make_shared<std::vector<NativeCall>>(std::move(slabs))](const Array& output) {
        for (NativeCall& rank : *ranks) {
          const record::Slab& slab = rank.start.share.slabs[record::output_side];
          const Shape shape = batched_shape(rank.start.signature, record::output_side);
          Shape origin(shape.size(), 0);
          origin[slab.axis + 1] = slab.first;
          rank.waiting.replace_output(
              output.empty() || slab.count == 0
                  ? Array()
                  : cropped(output.reshaped(shape), origin, rank.local_shape(record::output_side)));
        }
      });
  return whole;
}

}  // namespace

std::optional<NativeCall> DistributedCalls::add(NativeCall slab) {
  std::unique_lock lock(mutex_);
  if (has_absent_ranks_) return std::nullopt;
  const record::RankShare share = slab.start.share;
  std::vector<NativeCall>& slabs = calls_[share.execution].slabs;
  slabs.push_back(std::move(slab));
  if (std::ssize(slabs) < share.ranks) return std::nullopt;
  std::vector<NativeCall> all = std::move(calls_.extract(share.execution).mapped().slabs);
  lock.unlock();
  return whole_call(std::move(all));
}

bool DistributedCalls::drop_stale(bool has_program_ended) {
  const std::scoped_lock lock(mutex_);
  const auto is_stale = [&, now = std::chrono::steady_clock::now()](const auto& call) {
    return has_program_ended || now - call.second.since > longest_wait_for_rank;
  };
  if (std::ranges::none_of(calls_, is_stale)) return false;
  calls_.clear();
  return has_absent_ranks_ = true;
}

}  // namespace fftscope
