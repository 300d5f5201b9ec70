#include "core/run/devices.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/engine/fftw/fftw_plan.hpp"

namespace fftscope {

Devices Devices::find() {
  Devices devices{
      .cpu = fmt::format("FFTW {} on {}, {}", fftw_build(), cpu_name(), counted(thread_count(), "thread")),
      .builds = find_cufft_builds(),
      .opencl = opencl_devices()};
  try {
    devices.gpus = cuda_core().gpus();
  } catch (const EngineError& error) {
    devices.no_gpu = error.what();
  }
  return devices;
}

std::string Devices::text() const {
  std::string lines = fmt::format("fftw    {}\n", cpu);
  for (const GpuInfo& gpu : gpus) {
    lines += fmt::format("cuda:{}  {}, compute capability {}.{}, {}, driver {}, runtime {}\n", gpu.ordinal,
                         gpu.name, gpu.compute_capability / 10, gpu.compute_capability % 10,
                         format_bytes(static_cast<double>(gpu.memory_bytes)), gpu.driver, gpu.runtime);
  }
  for (const OpenClDevice& device : opencl) {
    lines += fmt::format("opencl:{}  {}, a {} with {}{}, through {} {}\n", device.ordinal, device.name,
                         device.kind(), format_bytes(static_cast<double>(device.memory_bytes)),
                         device.has_float64 ? "" : " and no float64", device.platform, device.driver);
  }
  if (gpus.empty())
    lines += fmt::format("No {}GPU. {}\n", std::ranges::all_of(opencl, &OpenClDevice::is_cpu) ? "" : "CUDA ",
                         no_gpu);
  lines += builds.empty() ? "\nNo cuFFT was found.\n" : "\n";
  for (const CufftBuild& build : builds) {
    lines += fmt::format("cuFFT {}  {}{}\n", build.version.text(), build.path,
                         &build == builds.data() ? " (the default)" : "");
    for (const KnownDefect& defect : known_defects(build.version))
      lines += fmt::format("  Warning: {}\n", defect.description);
  }
  return lines;
}

}  // namespace fftscope
