#pragma once

#include "core/engine/faulty_engine.hpp"

namespace fftscope {

inline constexpr std::string_view reference_engine = "reference";

/// An engine as users name it: fftw, reference, opencv, cuda:0, cuda:0+1, cuda:0@PATH, opencl:0,
/// injected:FAULT. Any but the reference can be on another machine, as in gpu1/cuda:0.
struct EngineName {
  /// `other` is any further engine in host memory.
  enum class Kind { fftw, reference, opencv, cuda, opencl, injected, other };

  /// Throws InputError. Loads nothing.
  static EngineName parse(std::string_view text);

  /// Nothing if `text` names no engine, as a file's source or a label in a capture need not.
  static std::optional<Kind> kind_of(std::string_view text);

  /// The part before the slash; empty for an engine of this machine.
  static std::string machine_of(std::string_view text);
  /// The part after it.
  static std::string on_its_machine(std::string_view text);

  /// Whether it is reached over a link: on another machine, or in a process of its own because its driver can
  /// crash.
  [[nodiscard]] bool is_in_another_process() const;

  Kind kind = Kind::fftw;
  /// The ordinals of its devices.
  std::vector<int> gpus;
  std::string cufft_path;
  Fault fault = Fault::bad_bin;
  std::string machine;
};

/// Whether it can be an ssh host, and can be taken for no option, path or piece of a shell's syntax.
bool is_machine_name(std::string_view name);
/// An engine's label, with the machine that it is on.
std::string label_at(const std::string& label, const std::string& machine);

/// Throws EngineError if the engine cannot run here. Nothing stands in for it.
std::unique_ptr<Engine> make_engine(std::string_view name);

struct DefaultEngines {
  std::vector<std::string> names;
  /// Why the GPU is not among them, if it is not.
  std::string note;
};

/// FFTW, and beside it the first GPU of CUDA, or else of OpenCL, or else the reference.
DefaultEngines default_engines();

}  // namespace fftscope
