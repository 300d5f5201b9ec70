#include "core/engine/cufft_builds.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

/// Newest first: CUDA 13, CUDA 12, and CUDA 10 and 11.
constexpr auto sonames = name_list("libcufft.so.12", "libcufft.so.11", "libcufft.so.10");

constexpr std::array<KnownDefect, 5> defects{{
    {{10, 1, 1},
     {10, 1, 2},
     "cuFFT from CUDA 10.1 Update 2 and 10.2 gets multi-dimensional C2R transforms with a last axis of 2 "
     "wrong on GPUs before Volta (github.com/cupy/cupy/pull/2922).",
     [](const PlanKey& key, int capability) {
       return capability < 70 && key.transform == Transform::c2r && key.sizes.size() > 1 &&
              key.sizes.back() == 2;
     }},
    {{10, 3, 0},
     {10, 3, 99},
     "cuFFT 10.3 (CUDA 11.1) computes only a plan's first execution when a length has a prime factor above "
     "127; fixed in CUDA 11.2 (github.com/cupy/cupy/pull/5046).",
     [](const PlanKey& key, int /*capability*/) { return largest_prime_factor(key.sizes) > 127; }},
    {{10, 3, 0},
     {10, 3, 99},
     "cuFFT 10.3 (CUDA 11.1) loses one to three digits in float64 when a length up to 2048 has a prime "
     "factor above 127; cuFFT 11.0 does not (fftscope's own sweep, on an H100).",
     [](const PlanKey& key, int /*capability*/) {
       const auto is_inexact = [](Index length) {
         return length <= 2048 && largest_prime_factor({length}) > 127;
       };
       return key.precision == Precision::f64 && std::ranges::any_of(key.sizes, is_inexact);
     }},
    // No plan of ours has strides or callbacks, so none can meet these two triggers.
    {{12, 0, 0},
     {12, 0, 99},
     "cuFFT 12.0 (CUDA 13.0) gets strided half-precision real transforms of size 1 wrong; fixed in CUDA 13.1 "
     "(CUDA Toolkit release notes).",
     nullptr},
    {{12, 3, 0},
     {12, 3, 99},
     "cuFFT 12.3 (CUDA 13.3) gets long even real transforms with a prime factor of 127 or more wrong when "
     "the real side has an LTO callback; fixed in CUDA 13.4 (CUDA Toolkit release notes).",
     nullptr},
}};

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> cufft_candidates() {
  std::vector<std::string> candidates;
  std::error_code ignored;
  const auto look_in = [&](const std::filesystem::path& folder) {
    if (!folder.is_absolute()) return;
    for (const std::string_view soname : sonames) {
      if (std::filesystem::exists(folder / soname, ignored)) candidates.push_back(folder / soname);
    }
  };
  // Folder by folder, so that `module load` of an older CUDA wins over a newer one in the loader's cache.
  for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':')) look_in(folder);
  candidates.insert(candidates.end(), sonames.begin(), sonames.end());
  look_in(std::filesystem::path(environment("CUDA_HOME")) / "lib64");
  look_in(std::filesystem::path(environment("CONDA_PREFIX")) / "lib");
  for (const auto& entry : std::filesystem::directory_iterator("/usr/local", ignored)) {
    if (entry.path().filename().string().starts_with("cuda")) look_in(entry.path() / "lib64");
  }
  return candidates;
}

CufftBuild load_cufft(const std::string& path) {
#if defined(RTLD_DEEPBIND) && !defined(FFTSCOPE_SANITIZED)
  constexpr int isolation = RTLD_LOCAL | RTLD_DEEPBIND;
#else
  constexpr int isolation = RTLD_LOCAL;  // The sanitizers abort on RTLD_DEEPBIND.
#endif
  CufftBuild build{.handle = dlopen(path.c_str(), RTLD_NOW | isolation)};
  if (build.handle == nullptr) throw EngineError(fmt::format("cuFFT cannot be loaded: {}.", dlerror()));
  void* symbol = dlsym(build.handle, "cufftGetProperty");
  const auto property = reinterpret_cast<int (*)(int, int*)>(symbol);
  CufftVersion& version = build.version;
  if (property == nullptr || property(0, &version.major) != 0 || property(1, &version.minor) != 0 ||
      property(2, &version.patch) != 0 || version.major < 10) {
    throw EngineError(fmt::format("{} is not a cuFFT library of version 10 or later.", path));
  }
  Dl_info library{};
  dladdr(symbol, &library);
  build.path = std::filesystem::weakly_canonical(library.dli_fname);
  return build;
}

/// The default comes first. With `only_default` the search ends there.
std::vector<CufftBuild> load_builds(bool only_default) {
  std::vector<GpuInfo> gpus;
  try {
    gpus = cuda_core().gpus();
  } catch (const EngineError&) {
    gpus.clear();  // Then any build will do.
  }
  const auto suits = [&](const CufftBuild& build) {
    return std::ranges::all_of(gpus, std::bind_front(can_run_on, build.version));
  };
  std::vector<CufftBuild> builds;
  for (const std::string& candidate : cufft_candidates()) {
    if (only_default && std::ranges::any_of(builds, suits)) break;
    try {
      CufftBuild build = load_cufft(candidate);
      if (std::ranges::count(builds, build.handle, &CufftBuild::handle) == 0)
        builds.push_back(std::move(build));
    } catch (const EngineError&) {
      continue;  // Most candidates are not there.
    }
  }
  std::stable_partition(builds.begin(), builds.end(), suits);
  return builds;
}

}  // namespace

std::string CufftVersion::text() const { return fmt::format("{}.{}.{}", major, minor, patch); }

bool can_run_on(CufftVersion version, const GpuInfo& gpu) {
  // cuFFT 11 belongs to CUDA 12, which starts at Maxwell, and cuFFT 12 to CUDA 13, which starts at Turing.
  if (version.major < 11) return true;
  return gpu.driver_cuda >= 1000 * (version.major + 1) &&
         gpu.compute_capability >= (version.major == 11 ? 50 : 75);
}

CufftBuild open_cufft(const std::string& path) {
  if (!path.empty()) return load_cufft(path);
  const auto builds = load_builds(true);
  if (builds.empty()) {
    throw EngineError(
        "No cuFFT was found: put its folder on LD_LIBRARY_PATH, or name it as in "
        "cuda:0@/path/libcufft.so.12.");
  }
  return builds.front();
}

std::vector<CufftBuild> find_cufft_builds() { return load_builds(false); }

std::vector<KnownDefect> known_defects(CufftVersion version) {
  std::vector<KnownDefect> known;
  for (const KnownDefect& defect : defects) {
    if (version >= defect.first && version <= defect.last) known.push_back(defect);
  }
  return known;
}

std::vector<std::string> defect_warnings(const Provenance& provenance, const std::vector<PlanKey>& plans) {
  const auto dotted = [&](const std::string& key, std::string_view prefix) {
    std::array<int, 3> numbers{};
    const auto entry = provenance.find(key);
    if (entry == provenance.end() || !entry->second.starts_with(prefix)) return numbers;
    const auto parts = split(entry->second.substr(prefix.size()), '.');
    for (std::size_t i = 0; i < std::min(parts.size(), numbers.size()); ++i) {
      numbers.at(i) = static_cast<int>(to_integer(parts[i]).value_or(0) % 1000);
    }
    return numbers;
  };
  const auto version = dotted("library", "cuFFT ");
  const auto capability = dotted("compute capability", "");
  std::vector<std::string> warnings;
  for (const KnownDefect& defect : known_defects({version[0], version[1], version[2]})) {
    const bool met = defect.triggered_by != nullptr && std::ranges::any_of(plans, [&](const PlanKey& key) {
                       return defect.triggered_by(key, 10 * capability[0] + capability[1]);
                     });
    if (met) warnings.push_back(fmt::format("{} This run meets that trigger.", defect.description));
  }
  return warnings;
}

}  // namespace fftscope
