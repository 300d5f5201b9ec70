#include "core/record/stripped_code.hpp"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

/// The segments of an ELF file, by the addresses that they are loaded at.
class LoadedImage {
 public:
  explicit LoadedImage(Elf* program) {
    std::size_t size = 0;
    if (const char* bytes = elf_rawfile(program, &size)) file_ = {bytes, size};
    for (GElf_Phdr segment; gelf_getphdr(program, static_cast<int>(segments_.size()), &segment) != nullptr;)
      segments_.push_back(segment);
  }

  /// Up to the end of that segment; empty if the file holds nothing there.
  [[nodiscard]] std::string_view from(std::uint64_t address) const {
    for (const GElf_Phdr& segment : segments_) {
      const std::uint64_t into = address - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && into < segment.p_filesz && segment.p_offset + into < file_.size())
        return file_.substr(segment.p_offset + into, segment.p_filesz - into);
    }
    return {};
  }

  /// The first address of the function at `address`, and that of the next. Exceptions need a sorted table of
  /// them, which stripping therefore keeps. Both are zero if it is not there.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> function_at(std::uint64_t address) const {
    // Version 1, with a pointer, a count and then pairs of offsets from the table, all of four bytes.
    constexpr std::string_view usual_header = "\x01\x1b\x03\x3b";
    constexpr std::size_t first_entry = 12;
    constexpr std::size_t entry_bytes = 8;
    const auto segment = std::ranges::find(segments_, PT_GNU_EH_FRAME, &GElf_Phdr::p_type);
    const std::string_view table =
        segment != segments_.end() ? from(segment->p_vaddr).substr(0, segment->p_filesz) : "";
    std::uint64_t start = 0;
    for (std::size_t at = first_entry; table.starts_with(usual_header) && at + entry_bytes <= table.size();
         at += entry_bytes) {
      const std::uint64_t next = segment->p_vaddr + offset_in(table, at);
      if (next > address) return {start, start == 0 ? 0 : next};
      start = next;
    }
    // The last function ends with its segment.
    return {start, start == 0 ? 0 : start + from(start).size()};
  }

  static std::int32_t offset_in(std::string_view bytes, std::size_t at) {
    std::int32_t offset = 0;
    std::memcpy(&offset, &bytes[at], sizeof offset);
    return offset;
  }

 private:
  std::string_view file_;
  std::vector<GElf_Phdr> segments_;
};

/// As in "At line 12 of file src/solver.f90". Empty unless it is printable text.
std::string source_in_message(std::string_view message) {
  constexpr auto extensions = name_list("f90", "f95", "f03", "f", "c", "cc", "cpp", "cxx", "cu");
  if (std::ranges::any_of(message, [](char letter) { return letter < ' ' || letter > '~'; })) return {};
  for (std::string word : split(message, ' ')) {
    std::erase_if(word, [](char letter) { return letter == '\'' || letter == ','; });
    word.erase(0, word.rfind('/') + 1);
    const std::size_t dot = word.rfind('.');
    if (dot > 1 && dot != std::string::npos &&
        std::ranges::count(extensions, lower_case(word.substr(dot + 1))) > 0)
      return word;
  }
  return {};
}

}  // namespace

std::string source_named_at(Elf* program, std::uint64_t address) {
  constexpr std::size_t longest_message = 300;
  constexpr std::size_t instruction_bytes = 7;
  GElf_Ehdr header;
  if (program == nullptr || gelf_getehdr(program, &header) == nullptr || header.e_machine != EM_X86_64)
    return {};
  const LoadedImage image(program);
  const auto [start, end] = image.function_at(address);
  const std::string_view code = image.from(start).substr(0, end - start);
  std::map<std::string, int> mentions;
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); ++at) {
    // `lea OFFSET(%rip), REGISTER` is how code takes the address of a text.
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(code[at + i]); };
    if ((byte(0) & 0xFBU) != 0x48 || byte(1) != 0x8D || (byte(2) & 0xC7U) != 0x05) continue;
    const std::string_view text =
        image.from(start + at + instruction_bytes + LoadedImage::offset_in(code, at + 3))
            .substr(0, longest_message);
    if (const std::string source = source_in_message(text.substr(0, text.find('\0'))); !source.empty())
      ++mentions[source];
  }
  return mentions.empty()
             ? ""
             : std::ranges::max_element(mentions, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace fftscope
