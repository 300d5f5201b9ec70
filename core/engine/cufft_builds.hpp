#pragma once

#include <string>
#include <vector>

#include "core/engine/cuda_core.hpp"

namespace fftscope {

struct CufftVersion {
  int major = 0;
  int minor = 0;
  int patch = 0;

  [[nodiscard]] std::string text() const;
  auto operator<=>(const CufftVersion&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// One cuFFT, opened so that its symbols do not mix with another's. It stays loaded.
struct CufftBuild {
  std::string path;
  CufftVersion version;
  void* handle = nullptr;
};

/// Whether the driver is new enough for that release's CUDA, and the release still has code for the card.
bool can_run_on(CufftVersion version, const GpuInfo& gpu);

/// With no path, the first that can run on every GPU here: on LD_LIBRARY_PATH, then the loader's own, then an
/// installed toolkit's.
CufftBuild open_cufft(const std::string& path);
/// Every build in those places, the default first. Loading them takes a moment.
std::vector<CufftBuild> find_cufft_builds();

/// A cuFFT release that is known to give wrong results.
struct KnownDefect {
  CufftVersion first;
  CufftVersion last;
  /// The release, the trigger, the fix and the source, as a sentence.
  std::string_view description;
  bool (*triggered_by)(const PlanKey& key, int compute_capability);
};

std::vector<KnownDefect> known_defects(CufftVersion version);
/// A warning for each known defect of the cuFFT in `provenance` that one of `plans` triggers.
std::vector<std::string> defect_warnings(const Provenance& provenance, const std::vector<PlanKey>& plans);

}  // namespace fftscope
