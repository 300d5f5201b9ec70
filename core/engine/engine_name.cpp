#include "core/engine/engine_name.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/engine/cuda_core.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/module.hpp"

namespace fftscope {

EngineName EngineName::parse(std::string_view text) {
  const auto at = text.find('@');
  const std::string name = lower_case(trimmed(text.substr(0, at)));
  const std::string unknown = fmt::format(
      "'{}' is not an engine: use fftw, reference, opencv, cuda:0, cuda:0+1 or cuda:0@/path/libcufft.so.11.",
      text);
  if (name == "cuda" || name.starts_with("cuda:")) {
    EngineName engine{.kind = Kind::cuda};
    for (const std::string& part : split(name == "cuda" ? "0" : name.substr(5), '+')) {
      const auto ordinal = to_integer(part);
      if (!ordinal || *ordinal < 0 || *ordinal > 1023) throw InputError(unknown);
      engine.gpus.push_back(static_cast<int>(*ordinal));
    }
    if (at != std::string_view::npos) engine.cufft_path = trimmed(text.substr(at + 1));
    if (at != std::string_view::npos && engine.cufft_path.empty()) throw InputError(unknown);
    return engine;
  }
  if (at != std::string_view::npos) throw InputError(unknown);
  if (name == "fftw") return {.kind = Kind::fftw};
  if (name == reference_engine) return {.kind = Kind::reference};
  if (name == "opencv") return {.kind = Kind::opencv};
  if (name.starts_with("injected:"))
    return {.kind = Kind::injected, .fault = from_name<Fault>(name.substr(9))};
  throw InputError(unknown);
}

std::optional<EngineName::Kind> EngineName::kind_of(std::string_view text) {
  try {
    return parse(text).kind;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const CudaCore& cuda_core() {
  return *reinterpret_cast<const CudaCore* (*)()>(
      module_symbol("cuda", "fftscope_cuda_core", "The CUDA core"))();
}

std::unique_ptr<Engine> make_engine(std::string_view name) {
  const EngineName engine = EngineName::parse(name);
  switch (engine.kind) {
    case EngineName::Kind::fftw: return std::make_unique<FftwEngine>();
    case EngineName::Kind::reference: return std::make_unique<FftwEngine>(HostEngine::Arithmetic::wider);
    case EngineName::Kind::injected: return std::make_unique<FaultyEngine>(engine.fault);
    case EngineName::Kind::cuda: return cuda_core().make_engine(engine.gpus, engine.cufft_path);
    case EngineName::Kind::opencv: break;
  }
  void* factory = module_symbol("opencv", "fftscope_new_opencv_engine", "The OpenCV engine");
  return std::unique_ptr<Engine>(reinterpret_cast<Engine* (*)()>(factory)());
}

DefaultEngines default_engines() {
  try {
    const int first = cuda_core().gpus().front().ordinal;
    open_cufft({});
    return {{"fftw", fmt::format("cuda:{}", first)}};
  } catch (const EngineError& error) {
    return {{"fftw", std::string(reference_engine)},
            fmt::format("No GPU took part, so FFTW ran beside the reference. {}", error.what())};
  }
}

}  // namespace fftscope
