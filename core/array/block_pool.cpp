#include "core/array/block_pool.hpp"

#include <algorithm>

#include "core/array/error.hpp"

namespace fftscope {

Storage BlockPool::take(std::size_t bytes) {
  const Block block = find_or_allocate(std::max<std::size_t>(bytes, 1));
  used_bytes_ += block.bytes;
  return {static_cast<std::byte*>(block.address),
          [pool = shared_from_this(), block](std::byte* /*address*/) { pool->give_back(block); }};
}

void BlockPool::trim() {
  const std::scoped_lock lock(mutex_);
  shrink_to(0);
}

BlockPool::Block BlockPool::find_or_allocate(std::size_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    // A little slack lets a real array and its half spectrum share blocks.
    const auto suits = [&](std::size_t size) { return size >= bytes && size - bytes <= bytes / 8; };
    const auto fit = std::ranges::find_if(idle_, suits, &Block::bytes);
    if (fit != idle_.end()) {
      const Block block = *fit;
      idle_.erase(fit);
      idle_bytes_ -= block.bytes;
      return block;
    }
    if (const auto freed = std::ranges::find_if(freed_sizes_, suits); freed != freed_sizes_.end()) {
      freed_sizes_.erase(freed);
    } else {
      shrink_to(idle_bytes_ - std::min(idle_bytes_, bytes));
    }
  }
  const std::size_t padded = bytes + bytes / 256;
  try {
    return {source_.allocate(padded), padded};
  } catch (const OutOfMemory&) {
    trim();
    return {source_.allocate(bytes), bytes};
  }
}

void BlockPool::give_back(Block block) {
  constexpr std::size_t most_blocks = 64;
  used_bytes_ -= block.bytes;
  const std::scoped_lock lock(mutex_);
  idle_.push_back(block);
  idle_bytes_ += block.bytes;
  shrink_to(idle_.size() > most_blocks ? std::min(idle_limit_, idle_bytes_ - 1) : idle_limit_);
}

void BlockPool::shrink_to(std::size_t bytes) {
  for (; idle_bytes_ > bytes; idle_.pop_front()) {
    source_.release(idle_.front().address, idle_.front().bytes);
    idle_bytes_ -= idle_.front().bytes;
    freed_sizes_.push_back(idle_.front().bytes);
    if (freed_sizes_.size() > 4) freed_sizes_.pop_front();
  }
}

}  // namespace fftscope
