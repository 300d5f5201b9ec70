#include "core/record/callers.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>

#include <filesystem>

#include "core/array/words.hpp"
#include "core/record/stripped_code.hpp"

namespace fftscope {
namespace {

constexpr std::size_t frames_in_stack = 6;

std::string base_name(const std::string& path) { return std::filesystem::path(path).filename(); }

template <class Words>
bool contains_any(std::string_view text, const Words& words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

/// Whether a file, compiled or not, belongs to an FFT library, to a package that wraps one, or to the system.
bool is_library_code(const std::string& path) {
  constexpr auto packages = name_list("numpy", "scipy", "torch", "cupy", "cupyx", "cupy_backends", "pyfftw",
                                      "jax", "jaxlib", "mkl_fft");
  const auto is_in = [&](std::string_view package) {
    return contains_any(path, std::array{fmt::format("-packages/{}/", package)});
  };
  if (std::ranges::any_of(packages, is_in)) return !contains_any(path, name_list("/tests/"));
  constexpr auto file_starts =
      name_list("libfftw3", "libcufft", "libmkl_", "libtorch", "libc.so", "libc-2", "ld-linux", "libpthread",
                "libstdc++", "libgomp", "libomp", "libffi", "libpython", "_ctypes.", "<frozen ",
                "<eval_with_key>", "<__array_function__");
  const std::string name = base_name(path);
  return std::ranges::any_of(file_starts, [&](std::string_view start) { return name.starts_with(start); }) ||
         path.starts_with("/usr/include/") ||
         contains_any(path, name_list("/fftscope-python-hooks/", "/fftscope/_interception/"));
}

/// Without its parameters, and for Fortran without the compiler's marks. A lambda counts as the function that
/// it is written in.
std::string plain_name(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      std::string_view(symbol).starts_with("_Z") ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                                 : nullptr,
      std::free);
  std::string name = demangled ? demangled.get() : symbol;
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;)
    name.erase(at, anonymous.size());
  if (const std::size_t at = name.find("_MOD_"); name.starts_with("__") && at != std::string::npos)
    name = name.substr(2, at - 2) + "::" + name.substr(at + 5);
  return name.substr(0, std::min({name.find('('), name.find("::{"), name.find('@'), name.find('.')}));
}

}  // namespace

struct StackFrame {
  [[nodiscard]] std::string text() const {
    const std::string where = line > 0 ? fmt::format("{}:{}", base_name(file), line) : base_name(file);
    return function.empty() ? where : fmt::format("{}, in {}", where, function);
  }
  /// Programs wrap the library in functions that they name after it.
  [[nodiscard]] bool is_wrapper() const {
    return contains_any(lower_case(function), name_list("fft", "fourier"));
  }

  /// The source file if the line is known, and otherwise the program or library.
  std::string file;
  int line = 0;
  std::string function;
};

namespace {

Caller caller_among(const std::vector<StackFrame>& frames) {
  if (frames.empty()) return {};
  const auto outside = std::ranges::find_if(
      frames, [](const StackFrame& frame) { return !frame.is_wrapper() && !frame.function.empty(); });
  // A line of the user's own is worth having even in a wrapper.
  const auto first = frames.front().line > 0 || outside == frames.end() ? frames.begin() : outside;
  Caller caller{.place = first->text(), .source_path = first->line > 0 ? first->file : ""};
  if (outside != frames.end() && outside != first) caller.place += ", called from " + outside->text();
  for (auto frame = first; frame != frames.end() && caller.stack.size() < frames_in_stack; ++frame) {
    caller.stack.push_back(frame->text());
    if (frame->function == "main") break;
  }
  return caller;
}

}  // namespace

/// The symbols and lines of one program or library.
class Symbols::File {
 public:
  explicit File(std::string path) : path_(std::move(path)) {
    // The usual search for debugging information would also ask servers.
    static constexpr Dwfl_Callbacks callbacks{.find_debuginfo = dwfl_build_id_find_debuginfo};
    session_.reset(dwfl_begin(&callbacks));
    if (!session_) return;
    module_ = dwfl_report_elf(session_.get(), path_.c_str(), path_.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  /// Whether FFTW or cuFFT is linked into it, where the recorder cannot stand in for their functions.
  [[nodiscard]] bool holds_fft_library() const {
    constexpr auto executions =
        name_list("fftw_execute", "fftwf_execute", "fftwl_execute", "cufftExec", "cufftXtExec");
    const int count = module_ != nullptr ? dwfl_module_getsymtab(module_) : 0;
    for (int i = 0; i < count; ++i) {
      GElf_Sym symbol{};
      GElf_Addr address = 0;
      GElf_Word section = SHN_UNDEF;
      const char* name = dwfl_module_getsym_info(module_, i, &symbol, &address, &section, nullptr, nullptr);
      const auto begins_name = [&](std::string_view start) {
        return std::string_view(name).starts_with(start);
      };
      if (name != nullptr && section != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
          std::ranges::any_of(executions, begins_name))
        return true;
    }
    return false;
  }

  /// Several if functions were inlined there, the innermost first.
  const std::vector<StackFrame>& frames_at(std::uint64_t return_offset) {
    std::vector<StackFrame>& frames = known_[return_offset];
    if (!frames.empty()) return frames;
    // The call itself lies just before the address that it returns to.
    const Dwarf_Addr address = return_offset - 1;
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name = module_ != nullptr ? dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr,
                                                                 nullptr, nullptr)
                                          : nullptr;
    StackFrame frame{path_, 0, name != nullptr && offset < symbol.st_size ? plain_name(name) : ""};
    if (Dwfl_Line* line = module_ != nullptr ? dwfl_module_getsrc(module_, address) : nullptr) {
      if (const char* file = dwfl_lineinfo(line, nullptr, &frame.line, nullptr, nullptr, nullptr))
        frame.file = file;
      leave_inlined_functions(address, frame, frames);
      if (const char* folder = dwfl_line_comp_dir(line)) {
        for (StackFrame& inlined : frames) inlined.file = std::filesystem::path(folder) / inlined.file;
        frame.file = std::filesystem::path(folder) / frame.file;
      }
    }
    if (frame.line == 0 && frame.function.empty()) {
      frame.file += fmt::format("+{:#x}", return_offset);
      Dwarf_Addr bias = 0;
      Elf* program = module_ != nullptr ? dwfl_module_getelf(module_, &bias) : nullptr;
      if (const std::string source = source_named_at(program, address - bias); !source.empty())
        frame.function = "code of " + source;
    }
    frames.push_back(frame);
    return frames;
  }

 private:
  /// Adds a frame for each, and moves `frame` to where the outermost of them is called.
  void leave_inlined_functions(Dwarf_Addr address, StackFrame& frame, std::vector<StackFrame>& frames) const {
    Dwarf_Addr bias = 0;
    Dwarf_Die* unit = dwfl_module_addrdie(module_, address, &bias);
    Dwarf_Files* files = nullptr;
    Dwarf_Die* found = nullptr;
    if (unit == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0 ||
        dwarf_getscopes(unit, address - bias, &found) <= 0)
      return;
    const std::unique_ptr<Dwarf_Die, void (*)(void*)> innermost(found, std::free);
    const int count = dwarf_getscopes_die(innermost.get(), &found);
    if (count <= 0) return;
    const std::unique_ptr<Dwarf_Die, void (*)(void*)> scopes(found, std::free);
    for (Dwarf_Die& scope : std::span(scopes.get(), count)) {
      if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
      const auto number = [&](unsigned name) {
        Dwarf_Attribute attribute{};
        Dwarf_Word value = 0;
        dwarf_formudata(dwarf_attr(&scope, name, &attribute), &value);
        return value;
      };
      const char* function = dwarf_diename(&scope);
      frames.push_back({frame.file, frame.line,
                        function != nullptr && function != std::string_view("operator()") ? function : ""});
      if (const char* file = dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr))
        frame.file = file;
      frame.line = static_cast<int>(number(DW_AT_call_line));
    }
  }

  std::string path_;
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{nullptr, dwfl_end};
  Dwfl_Module* module_ = nullptr;
  std::map<std::uint64_t, std::vector<StackFrame>> known_;
};

Symbols::Symbols() = default;
Symbols::~Symbols() = default;

Symbols::File& Symbols::file_at(const std::string& path) {
  std::unique_ptr<File>& file = files_[path];
  if (!file) file = std::make_unique<File>(path);
  return *file;
}

void Symbols::note_program_in(std::string_view raw_stack) {
  for (const std::string& line : split(raw_stack, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 2 || is_library_code(fields[0])) continue;
    if (noted_.insert(fields[0]).second && file_at(fields[0]).holds_fft_library())
      holders_.push_back(base_name(fields[0]));
    return;
  }
}

Caller Symbols::caller_of(std::string_view raw_stack) {
  std::vector<std::vector<std::string>> lines;
  for (const std::string& line : split(raw_stack, '\n')) lines.push_back(split(line, '\t'));
  const bool runs_python = std::ranges::count(lines, 3, &std::vector<std::string>::size) > 0;
  std::vector<StackFrame> frames;
  bool is_in_interpreter = false;
  for (const std::vector<std::string>& fields : lines) {
    if (fields.size() < 2) continue;
    const std::string& path = fields[0];
    const std::int64_t number = to_integer(fields[1]).value_or(0);
    // The frames of Python code say more than those of the interpreter and its extensions.
    is_in_interpreter =
        is_in_interpreter || (runs_python && contains_any(base_name(path), name_list("python", "libffi")));
    if (is_library_code(path) || (fields.size() == 2 && is_in_interpreter)) continue;
    if (fields.size() > 2) {
      frames.push_back({path, static_cast<int>(number), fields[2]});
      continue;
    }
    std::ranges::copy_if(
        file_at(path).frames_at(number), std::back_inserter(frames),
        [](const StackFrame& frame) { return !is_library_code(frame.file) && frame.function != "_start"; });
  }
  return caller_among(frames);
}

}  // namespace fftscope
