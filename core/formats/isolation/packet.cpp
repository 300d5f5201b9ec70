#include "core/formats/isolation/packet.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstring>

namespace fftscope {
namespace {

[[noreturn]] void refuse_packet() {
  throw Error("fftscope-reader sent what this fftscope cannot read: restart, or install it again.");
}

bool read_fully(int descriptor, void* address, std::size_t count) {
  for (auto* next = static_cast<std::byte*>(address); count > 0;) {
    const ssize_t got = read(descriptor, next, count);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    next += got;
    count -= got;
  }
  return true;
}

void lend_fully(int pipe, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const iovec rest{bytes.data(), bytes.size()};
    const ssize_t lent = vmsplice(pipe, &rest, 1, 0);
    // Some sandboxes forbid vmsplice.
    const ssize_t sent = lent >= 0 ? lent : write(pipe, bytes.data(), bytes.size());
    if (sent < 0) std::_Exit(1);
    bytes = bytes.subspan(sent);
  }
}

/// allocate_host would refuse memory that the sender is still to give up.
Storage room_for(std::size_t bytes) {
  if (bytes < Packet::large_bytes) return allocate_host(bytes);
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED)
    throw OutOfMemory("An array of " + format_bytes(bytes) + " does not fit in memory.");
  madvise(address, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(address), [bytes](std::byte* start) { munmap(start, bytes); }};
}

}  // namespace

std::string Packet::head() const {
  std::vector<std::size_t> lengths{bytes_.size(), blocks_.size()};
  for (const Block& block : blocks_) lengths.push_back(block.bytes);
  return std::string(reinterpret_cast<const char*>(lengths.data()), std::span(lengths).size_bytes()) + bytes_;
}

void Packet::send_with_arrays(int pipe) const {
  constexpr std::size_t piece_bytes = std::size_t{32} << 20U;
  const std::string start = head();
  if (write(pipe, start.data(), start.size()) != std::ssize(start)) std::_Exit(1);
  for (const auto& [storage, bytes] : blocks_) {
    for (std::size_t sent = 0; sent < bytes; sent += piece_bytes) {
      lend_fully(pipe, {storage.get() + sent, std::min(piece_bytes, bytes - sent)});
      // The pipe keeps the pages that it still needs.
      if (bytes >= large_bytes && sent + piece_bytes <= bytes)
        madvise(storage.get() + sent, piece_bytes, MADV_DONTNEED);
    }
  }
}

std::optional<Packet> Packet::receive(int descriptor) {
  constexpr std::size_t most_bytes = std::size_t{1} << 32U;
  constexpr std::size_t most_blocks = std::size_t{1} << 24U;
  std::array<std::size_t, 2> counts{};
  if (!read_fully(descriptor, counts.data(), sizeof counts)) return std::nullopt;
  if (counts[0] > most_bytes || counts[1] > most_blocks) refuse_packet();
  Packet packet;
  packet.is_received_ = true;
  packet.bytes_.resize(counts[0]);
  std::vector<std::size_t> lengths(counts[1]);
  if (!read_fully(descriptor, lengths.data(), std::span(lengths).size_bytes()) ||
      !read_fully(descriptor, packet.bytes_.data(), packet.bytes_.size()))
    return std::nullopt;
  for (const std::size_t bytes : lengths) {
    packet.blocks_.push_back({room_for(bytes), bytes});
    if (!read_fully(descriptor, packet.blocks_.back().storage.get(), bytes)) return std::nullopt;
  }
  return packet;
}

bool Packet::has_large_array() const {
  return std::ranges::any_of(blocks_, [](const Block& block) { return block.bytes >= large_bytes; });
}

void Packet::transfer_bytes(void* address, std::size_t count) {
  if (!is_received_) {
    bytes_.append(static_cast<const char*>(address), count);
    return;
  }
  if (count > bytes_.size() - bytes_taken_) refuse_packet();
  std::memcpy(address, bytes_.data() + bytes_taken_, count);
  bytes_taken_ += count;
}

std::size_t Packet::transfer_count(std::size_t count) {
  transfer(count);
  if (is_received_ && count > bytes_.size()) refuse_packet();
  return count;
}

void Packet::transfer(std::string& text) {
  text.resize(transfer_count(text.size()));
  transfer_bytes(text.data(), text.size());
}

void Packet::transfer(Array& array) {
  Shape shape = array.shape();
  ElementType type = array.type();
  ArrayMetadata metadata = array.metadata();
  transfer_all(shape, type, metadata);
  if (!is_received_) return blocks_.push_back({array.storage(), array.bytes().size()});
  if (blocks_taken_ == blocks_.size()) refuse_packet();
  const Block& block = blocks_[blocks_taken_++];
  array = {shape, type, block.storage, metadata};
  if (array.bytes().size() != block.bytes) refuse_packet();
}

// The bindings below stop compiling when a type gains a field, so none can be forgotten.

void Packet::transfer(ArrayMetadata& metadata) {
  auto& [domain, centered, transformed, full_length, roles, stored_as, printed, labels, upward, stored_step,
         header, affine, attributes, left_out, warnings, columns, trajectory] = metadata;
  std::optional<Array> own_trajectory = trajectory ? std::optional(*trajectory) : std::nullopt;
  std::optional<FileHeader> own_header = header ? std::optional(*header) : std::nullopt;
  transfer_all(domain, centered, transformed, full_length, roles, stored_as, printed, labels, upward,
               stored_step, own_header, affine, attributes, left_out, warnings, columns, own_trajectory);
  if (own_trajectory) trajectory = std::make_shared<const Array>(*own_trajectory);
  if (own_header) header = std::make_shared<const FileHeader>(std::move(*own_header));
}

void Packet::transfer(Attribute& attribute) {
  auto& [name, text, numbers, allowance, is_result] = attribute;
  transfer_all(name, text, numbers, allowance, is_result);
}

void Packet::transfer(AxisLabel& label) {
  auto& [name, spacing, unit] = label;
  transfer_all(name, spacing, unit);
}

void Packet::transfer(SharedFile& file) {
  auto& [name, path] = file;
  transfer_all(name, path);
}

void Packet::transfer(Source& source) {
  auto& [path, variable, shape, dtype, offset, big_endian, pairs, decimal, seed, gain, imaginary,
         keeps_stored_values, is_only_values] = source;
  transfer_all(path, variable, shape, dtype, offset, big_endian, pairs, decimal, seed, gain, imaginary,
               keeps_stored_values, is_only_values);
}

void Packet::transfer(Variable& variable) {
  auto& [name, shape, type, obstacle] = variable;
  transfer_all(name, shape, type, obstacle);
}

}  // namespace fftscope
