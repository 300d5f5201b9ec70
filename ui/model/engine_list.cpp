#include "ui/model/engine_list.hpp"

#include <fmt/format.h>

#include "ui/text.hpp"

namespace fftscope::ui {

void EngineList::discover() {
  if (std::exchange(started_, true)) return;
  job_.start([this](const LatestJob::Context& context) {
    context.deliver([this, devices = Devices::find()] { add(devices); });
  });
}

void EngineList::add(const Devices& devices) {
  std::vector<Entry> found;
  std::vector<int> ordinals;
  for (const GpuInfo& gpu : devices.gpus) {
    ordinals.push_back(gpu.ordinal);
    for (const CufftBuild& build : devices.builds) {
      const std::string name =
          fmt::format("cuda:{}{}", gpu.ordinal, &build == devices.builds.data() ? "" : "@" + build.path);
      found.push_back(
          {name, qs(fmt::format("cuFFT {} on GPU {}, {}", build.version.text(), gpu.ordinal, gpu.name))});
    }
  }
  if (!found.empty() && ordinals.size() == 1)
    found.push_back({"cuda:0+0", tr("A multi-GPU cuFFT plan, on GPU 0 twice")});
  if (!found.empty() && ordinals.size() > 1)
    found.push_back({fmt::format("cuda:{}", fmt::join(ordinals, "+")), tr("One cuFFT plan over all GPUs")});
  entries_.insert(entries_.begin() + 1, found.begin(), found.end());
  description_ = qs(devices.text());
  Q_EMIT changed();
}

}  // namespace fftscope::ui
