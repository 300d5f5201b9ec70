#include "core/engine/engine_name.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/array/table_entry.hpp"
#include "core/engine/cuda_core.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/opencl_core.hpp"
#include "core/system/module.hpp"

namespace fftscope {

using EngineMaker = std::unique_ptr<Engine>();

/// An engine whose name is one word.
struct PlainEngine {
  std::string_view name;
  EngineName::Kind kind;
  EngineMaker* make;
};

static std::unique_ptr<Engine> make_opencv_engine() {
  void* factory = module_symbol("opencv", "fftscope_new_opencv_engine", "The OpenCV engine");
  return std::unique_ptr<Engine>(reinterpret_cast<Engine* (*)()>(factory)());
}

static auto plain_engines() {
  using Kind = EngineName::Kind;
  return std::array{
      PlainEngine{"fftw", Kind::fftw, FFTSCOPE_DEFINED_ELSEWHERE(EngineMaker, make_fftw_engine)},
      PlainEngine{reference_engine, Kind::reference,
                  FFTSCOPE_DEFINED_ELSEWHERE(EngineMaker, make_reference_engine)},
      PlainEngine{"opencv", Kind::opencv, make_opencv_engine}};
}

static std::optional<PlainEngine> plain_engine_named(std::string_view text) {
  const auto engines = plain_engines();
  const auto* found = std::ranges::find(engines, lower_case(trimmed(text)), &PlainEngine::name);
  return found != engines.end() ? std::optional(*found) : std::nullopt;
}

static std::string unknown_engine_text(std::string_view text) {
  std::vector<std::string_view> names;
  for (const PlainEngine& engine : plain_engines()) names.push_back(engine.name);
  return fmt::format(
      "'{}' is not an engine: use {}, cuda:0, cuda:0+1, cuda:0@/path/libcufft.so.11, opencl:0 or "
      "HOST/cuda:0.",
      text, fmt::join(names, ", "));
}

bool is_machine_name(std::string_view name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789_-.:@";
  return !name.empty() && !name.starts_with('-') && !name.starts_with('.') &&
         lower_case(name).find_first_not_of(letters) == std::string::npos;
}

std::string label_at(const std::string& label, const std::string& machine) {
  return label + " on " + machine;
}

std::string EngineName::machine_of(std::string_view text) {
  const std::string_view head = trimmed(text.substr(0, text.find('/')));
  // In cuda:0@/opt/libcufft.so the slash belongs to the path, and in user@host/cuda:0 it does not.
  const std::string before_at = lower_case(trimmed(head.substr(0, head.find('@'))));
  const bool names_library =
      head.find('@') != std::string_view::npos && (before_at == "cuda" || before_at.starts_with("cuda:"));
  return text.find('/') == std::string_view::npos || names_library ? "" : std::string(head);
}

std::string EngineName::on_its_machine(std::string_view text) {
  return std::string(machine_of(text).empty() ? text : text.substr(text.find('/') + 1));
}

EngineName EngineName::parse(std::string_view text) {
  if (const std::string machine = machine_of(text); !machine.empty()) {
    if (!is_machine_name(machine) || !machine_of(on_its_machine(text)).empty())
      throw InputError(fmt::format("'{}' is not an engine on another machine, such as gpu1/cuda:0.", text));
    EngineName engine = parse(on_its_machine(text));
    if (engine.kind == Kind::reference)
      throw InputError(fmt::format("The reference is always computed here: use reference, not {}.", text));
    engine.machine = machine;
    return engine;
  }
  const auto at = text.find('@');
  const std::string name = lower_case(trimmed(text.substr(0, at)));
  if (name == "cuda" || name.starts_with("cuda:")) {
    EngineName engine{.kind = Kind::cuda};
    for (const std::string& part : split(name == "cuda" ? "0" : name.substr(5), '+')) {
      const auto ordinal = to_integer(part);
      if (!ordinal || *ordinal < 0 || *ordinal > 1023) throw InputError(unknown_engine_text(text));
      engine.gpus.push_back(static_cast<int>(*ordinal));
    }
    if (at != std::string_view::npos) engine.cufft_path = trimmed(text.substr(at + 1));
    if (at != std::string_view::npos && engine.cufft_path.empty())
      throw InputError(unknown_engine_text(text));
    return engine;
  }
  if (at != std::string_view::npos) throw InputError(unknown_engine_text(text));
  if (const auto plain = plain_engine_named(name)) return {.kind = plain->kind};
  if (name == "opencl" || name.starts_with("opencl:")) {
    const auto ordinal = to_integer(name == "opencl" ? "0" : name.substr(7));
    if (ordinal && *ordinal >= 0 && *ordinal <= 1023)
      return {.kind = Kind::opencl, .gpus = {static_cast<int>(*ordinal)}};
  }
  if (name.starts_with("injected:"))
    return {.kind = Kind::injected, .fault = from_name<Fault>(name.substr(9))};
  throw InputError(unknown_engine_text(text));
}

std::optional<EngineName::Kind> EngineName::kind_of(std::string_view text) {
  try {
    return parse(text).kind;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool EngineName::is_in_another_process() const {
  return !machine.empty() || (kind == Kind::opencl && !limit_of_opencl_calls());
}

const CudaCore& cuda_core() {
  return *reinterpret_cast<const CudaCore* (*)()>(
      module_symbol("cuda", "fftscope_cuda_core", "The CUDA core"))();
}

std::unique_ptr<Engine> make_engine(std::string_view name) {
  const EngineName engine = EngineName::parse(name);
  if (!engine.machine.empty())
    throw EngineError(fmt::format("{} is on another machine, where only a whole experiment can run.", name));
  if (engine.kind == EngineName::Kind::injected) return std::make_unique<FaultyEngine>(engine.fault);
  if (engine.kind == EngineName::Kind::cuda) return cuda_core().make_engine(engine.gpus, engine.cufft_path);
  if (engine.kind == EngineName::Kind::opencl) return opencl_core().make_engine(engine.gpus.front());
  return plain_engine_named(name)->make();
}

DefaultEngines default_engines() {
  try {
    const int first = cuda_core().gpus().front().ordinal;
    open_cufft({});
    return {{"fftw", fmt::format("cuda:{}", first)}};
  } catch (const EngineError& error) {
    if (!opencl_devices().empty() && !opencl_devices().front().is_cpu) return {{"fftw", "opencl:0"}};
    return {{"fftw", std::string(reference_engine)},
            fmt::format("No GPU took part, so FFTW ran beside the reference. {}", error.what())};
  }
}

}  // namespace fftscope
