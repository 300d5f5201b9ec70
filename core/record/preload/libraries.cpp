#include "core/record/preload/libraries.hpp"

#include <array>

namespace fftscope::record {
namespace {

std::string cufft_version(Module module) {
  const auto property = reinterpret_cast<int (*)(int, int*)>(symbol_beside(module, "cufftGetProperty"));
  std::string text;
  for (int part = 0, number = 0; part < 3 && property != nullptr && property(part, &number) == 0; ++part)
    text += (part == 0 ? " " : ".") + std::to_string(number);
  return text;
}

/// From a text such as "fftw-3.3.10-sse2-avx". Empty for any other.
std::string fftw_version(Module module) {
  for (const char* name : {"fftw_version", "fftwf_version", "fftwl_version"}) {
    const auto* symbol = static_cast<const char*>(symbol_beside(module, name));
    const std::string_view text = symbol != nullptr ? symbol : "";
    if (const std::size_t start = text.find("fftw-"); start != std::string_view::npos) {
      const std::string_view release = text.substr(start + 5);
      return " " + std::string(release.substr(0, release.find('-')));
    }
  }
  return {};
}

struct KnownLibrary {
  std::string_view soname_start;
  const char* name;
  std::string (*version)(Module);
  bool takes_gpu_memory = false;
};

constexpr std::array known_libraries{
    KnownLibrary{"libcufftw.", "cuFFT", cufft_version, true},
    KnownLibrary{"libcufft", "cuFFT", cufft_version},
    KnownLibrary{"libmkl_", "MKL", [](Module /*module*/) { return std::string(); }}};

}  // namespace

FftLibrary FftLibrary::of(Module module) {
  if (module == nullptr) return {.name = "An unknown library"};
  const std::string_view soname = soname_of(module);
  for (const KnownLibrary& known : known_libraries) {
    if (soname.starts_with(known.soname_start))
      return {module, known.name + known.version(module), false, known.takes_gpu_memory};
  }
  if (const std::string version = fftw_version(module); !version.empty())
    return {module, "FFTW" + version, true};
  const std::string path = path_of(module);
  return {module, path.substr(path.rfind('/') + 1)};
}

}  // namespace fftscope::record
