#pragma once

#include "core/formats/input_file.hpp"

/// A text file as lines and words, before any table is seen in it.
namespace fftscope {

struct TextLine {
  std::string_view text;
  /// Counted from 1.
  Index number;
  bool is_comment;
};
using TextLines = std::span<const TextLine>;

/// The lines that are not blank. Throws OutOfMemory if the numbers on them would not fit in memory.
std::vector<TextLine> lines_of(const InputFile& file, std::string_view text);

/// The words of a line in lower case, split at spaces and at `separators`.
std::vector<std::string> words_of(std::string_view line, std::string_view separators);
bool starts_like_number(std::string_view word);
/// One spelling for a unit such as "kHz", "degrees" or "V^2/Hz". Empty if the word is no unit.
std::string unit_spelling(std::string_view word);

/// A point or a comma, as the first rows of numbers show. Throws InputError if they leave it open.
char decimal_mark(const InputFile& file, TextLines lines);

}  // namespace fftscope
