#include "core/formats/mat5_layout.hpp"

#include <fmt/format.h>
#include <matio.h>
#include <zlib.h>

#include "core/formats/byte_order.hpp"
#include "core/formats/nesting.hpp"

/// After its header, the file is a row of elements. Each has a tag of eight bytes, with its type and size. A
/// matrix is an element that holds further ones, and a compressed element holds one matrix.
namespace fftscope {
namespace {

constexpr Index mat_tag_bytes = 8;

/// The bytes of one variable from its own tag on, which can only be read forwards.
class MatVariableBytes {
 public:
  MatVariableBytes(const InputFile& file, Index start, Index end, bool is_compressed)
      : file_(file),
        next_(start + (is_compressed ? mat_tag_bytes : 0)),
        end_(end),
        is_compressed_(is_compressed) {
    if (is_compressed && inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
  }
  MatVariableBytes(const MatVariableBytes&) = delete;
  MatVariableBytes& operator=(const MatVariableBytes&) = delete;
  ~MatVariableBytes() { inflateEnd(&stream_); }

  /// The eight bytes at `offset`, or fewer if the variable ends before.
  std::string eight_at(Index offset) {
    if (!is_compressed_)
      return next_ + offset + mat_tag_bytes <= end_ ? file_.text_at(next_ + offset, mat_tag_bytes) : "";
    while (position_ < offset && !unpack(std::min(offset - position_, block_bytes)).empty()) {
    }
    return std::string(unpack(mat_tag_bytes));
  }

  /// Unpacks the rest. MATLAB has written streams that lack their end, which must then have exactly `size`
  /// bytes.
  bool ends_intact(Index size) {
    while (status_ == Z_OK) unpack(8 * block_bytes);
    return status_ == Z_STREAM_END || (status_ == Z_BUF_ERROR && position_ == size);
  }

 private:
  std::string_view unpack(Index count) {
    unpacked_.resize(count);
    stream_.next_out = reinterpret_cast<Bytef*>(unpacked_.data());
    stream_.avail_out = count;
    for (; status_ == Z_OK && stream_.avail_out > 0; status_ = inflate(&stream_, Z_NO_FLUSH)) {
      if (stream_.avail_in > 0) continue;
      packed_ = file_.text_at(next_, std::min(block_bytes, end_ - next_));
      next_ += std::ssize(packed_);
      stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream_.avail_in = packed_.size();
    }
    position_ += count - stream_.avail_out;
    return {unpacked_.data(), unpacked_.size() - stream_.avail_out};
  }

  static constexpr Index block_bytes = 1 << 15;

  const InputFile& file_;
  /// The offset in the file of the next byte to read.
  Index next_;
  Index end_;
  bool is_compressed_;
  z_stream stream_{};
  int status_ = Z_OK;
  /// How many bytes have been unpacked so far.
  Index position_ = 0;
  std::string packed_;
  std::string unpacked_;
};

Index mat_word(std::string_view tag, std::size_t word, bool is_big_endian) {
  return static_cast<Index>(unsigned_from(tag.substr(4 * word, 4), is_big_endian));
}

bool is_big_endian_mat5(const InputFile& file) { return file.head().size() > 126 && file.head()[126] == 'M'; }

bool is_nested_too_deeply(MatVariableBytes& bytes, bool is_big_endian) {
  // Where each matrix ends that we are in.
  std::vector<Index> ends;
  Index offset = 0;
  do {
    const std::string tag = bytes.eight_at(offset);
    if (std::ssize(tag) < mat_tag_bytes) return false;
    const Index type = mat_word(tag, 0, is_big_endian);
    // A small element has its size beside its type, and its data within the tag.
    const Index size = type >> 16 != 0 ? 0 : mat_word(tag, 1, is_big_endian);
    offset += mat_tag_bytes;
    const Index end = offset + (size + 7) / 8 * 8;
    // A matrix starts with an element of flags, which gives its class.
    const std::string flags =
        type == MAT_T_MATRIX && size >= 16 ? bytes.eight_at(offset + mat_tag_bytes) : "";
    const Index kind =
        std::ssize(flags) == mat_tag_bytes ? mat_word(flags, 0, is_big_endian) % 256 : Index{MAT_C_CHAR};
    const bool holds_matrices = kind < MAT_C_CHAR || kind > MAT_C_UINT64;
    if (holds_matrices) ends.push_back(end);
    if (std::ssize(ends) > max_nesting) return true;
    offset = holds_matrices ? offset + 2 * mat_tag_bytes : end;
    while (!ends.empty() && offset >= ends.back()) ends.pop_back();
  } while (!ends.empty());
  return false;
}

}  // namespace

Index count_mat5_variables(const InputFile& file) {
  const bool is_big_endian = is_big_endian_mat5(file);
  Index count = 0;
  for (Index start = 128; start + mat_tag_bytes <= file.size();) {
    const std::string tag = file.text_at(start, mat_tag_bytes);
    const Index end = start + mat_tag_bytes + mat_word(tag, 1, is_big_endian);
    if (end > file.size())
      file.refuse_damaged(fmt::format("its variables need {} bytes, and it has {}", end, file.size()));
    MatVariableBytes bytes(file, start, end, mat_word(tag, 0, is_big_endian) == MAT_T_COMPRESSED);
    if (is_nested_too_deeply(bytes, is_big_endian))
      file.refuse(nesting_complaint("structs or cells") + ": save the array as a variable of its own");
    count += end > start + mat_tag_bytes ? 1 : 0;
    start = end;
  }
  return count;
}

bool is_intact_mat5_variable(const InputFile& file, Index number) {
  const bool is_big_endian = is_big_endian_mat5(file);
  for (Index start = 128; start + mat_tag_bytes <= file.size();) {
    const std::string tag = file.text_at(start, mat_tag_bytes);
    const Index end = std::min(file.size(), start + mat_tag_bytes + mat_word(tag, 1, is_big_endian));
    if (end > start + mat_tag_bytes && number-- == 0) {
      if (mat_word(tag, 0, is_big_endian) != MAT_T_COMPRESSED) return true;
      MatVariableBytes bytes(file, start, end, true);
      const std::string inner = bytes.eight_at(0);
      return std::ssize(inner) == mat_tag_bytes &&
             bytes.ends_intact(mat_tag_bytes + mat_word(inner, 1, is_big_endian));
    }
    start = end;
  }
  return false;
}

}  // namespace fftscope
