#include "core/record/preload/wiped_arrays.hpp"

#include <atomic>
#include <cstring>
#include <set>

#include "core/record/preload/registry.hpp"

namespace fftscope::record::fftw {
namespace {

constexpr std::size_t marks_in_array = 8;
constexpr std::size_t most_marks = 4096;
/// Where an allocator keeps its pointers in a free block. They read as subnormal numbers.
constexpr std::int64_t allocator_bytes = 32;

using MarkedPlaces = Guarded<std::set<std::byte*>>;
std::atomic<bool> has_marks = false;

/// A float or a double, looked at without arithmetic, which the program may have told to trap.
class Bits {
 public:
  explicit Bits(std::span<const std::byte> number) : exponent_bits_(number.size() == sizeof(float) ? 8 : 11) {
    std::uint32_t narrow = 0;
    std::memcpy(&narrow, number.data(), sizeof(narrow));
    bits_ = std::uint64_t{narrow} << 32U;
    if (number.size() == sizeof(double)) std::memcpy(&bits_, number.data(), sizeof(bits_));
  }

  [[nodiscard]] bool is_zero() const { return bits_ << 1U == 0; }
  [[nodiscard]] bool is_negative_zero() const { return is_zero() && bits_ != 0; }
  [[nodiscard]] bool is_finite() const { return exponent() != (1U << exponent_bits_) - 1; }
  [[nodiscard]] bool is_normal() const { return exponent() != 0 && is_finite(); }

 private:
  [[nodiscard]] std::uint64_t exponent() const { return bits_ << 1U >> (64U - exponent_bits_); }

  unsigned exponent_bits_;
  std::uint64_t bits_ = 0;
};

bool can_be_marked(const Buffer& buffer) {
  return buffer.start != nullptr && buffer.layout->number <= Number::f64 && !buffer.layout->runs_backwards();
}

template <class Use>
void for_each_number(const Buffer& buffer, const Use& use) {
  const std::size_t size = bytes_of(buffer.layout->number);
  buffer.for_each_run([&](std::span<std::byte> run) {
    for (; !run.empty(); run = run.subspan(size)) use(run.first(size));
  });
}

std::set<std::byte*> removed_marks(const Buffer& buffer) {
  if (!has_marks || !can_be_marked(buffer)) return {};
  return MarkedPlaces::with([&](std::set<std::byte*>& places) {
    const auto first = places.lower_bound(buffer.start);
    const auto last = places.lower_bound(buffer.start + buffer.layout->span());
    std::set<std::byte*> removed(first, last);
    places.erase(first, last);
    has_marks = !places.empty();
    return removed;
  });
}

}  // namespace

PlannedArray::PlannedArray(const Buffer& buffer) {
  if (!can_be_marked(buffer)) return;
  bool was_never_filled = false;
  for_each_number(buffer, [&](std::span<std::byte> number) {
    const Bits bits(number);
    if (bits.is_normal() && filled_.size() < marks_in_array) filled_.push_back(number);
    const bool is_at_start = number.data() >= buffer.start && number.data() < buffer.start + allocator_bytes;
    was_never_filled |= !bits.is_finite() || (is_at_start && !bits.is_normal() && !bits.is_zero());
  });
  if (was_never_filled) filled_.clear();
}

void PlannedArray::mark_if_wiped() const {
  constexpr float narrow_mark = -0.0F;
  constexpr double wide_mark = -0.0;
  for (const std::span<std::byte> number : filled_) {
    if (!Bits(number).is_zero()) continue;
    std::memcpy(number.data(),
                number.size() == sizeof(float) ? static_cast<const void*>(&narrow_mark) : &wide_mark,
                number.size());
    MarkedPlaces::with([&](std::set<std::byte*>& places) {
      if (places.size() >= most_marks) places.clear();
      has_marks = true;
      places.insert(number.data());
    });
  }
}

bool take_wiping_marks(const Buffer& input) {
  const std::set<std::byte*> places = removed_marks(input);
  if (places.empty()) return false;
  std::vector<std::span<std::byte>> marks;
  bool was_written = false;
  bool has_plain_zero = false;
  for_each_number(input, [&](std::span<std::byte> number) {
    if (was_written) return;
    const Bits bits(number);
    const bool is_marked = places.contains(number.data());
    if (is_marked) marks.push_back(number);
    was_written = is_marked ? !bits.is_negative_zero() : !bits.is_zero();
    has_plain_zero |= !bits.is_negative_zero();
  });
  if (was_written || marks.empty() || !has_plain_zero) return false;
  for (const std::span<std::byte> mark : marks) std::ranges::fill(mark, std::byte{0});
  return true;
}

void forget_wiping_marks(const Buffer& output) { removed_marks(output); }

}  // namespace fftscope::record::fftw
