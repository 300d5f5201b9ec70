#include "ui/model/engine_list.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

std::vector<EngineList::Entry> gpuEngines(const Devices& devices) {
  std::vector<EngineList::Entry> found;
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
    found.push_back({"cuda:0+0", QObject::tr("A multi-GPU cuFFT plan, on GPU 0 twice")});
  if (!found.empty() && ordinals.size() > 1)
    found.push_back(
        {fmt::format("cuda:{}", fmt::join(ordinals, "+")), QObject::tr("One cuFFT plan over all GPUs")});
  for (const OpenClDevice& device : devices.opencl)
    found.push_back(
        {fmt::format("opencl:{}", device.ordinal),
         qs(fmt::format("VkFFT on OpenCL {} {}, {}", device.kind(), device.ordinal, device.name))});
  return found;
}

}  // namespace

EngineList::EngineList(std::shared_ptr<Machines> machines) : machines_(std::move(machines)) {
  connect(&machines_, &MachineList::changed, this, &EngineList::changed);
}

void EngineList::discover() {
  if (std::exchange(started_, true)) return;
  job_.start([this](const LatestJob::Context& context) {
    context.deliver([this, devices = Devices::find()] {
      here_ = devices;
      Q_EMIT changed();
    });
  });
  try {
    machines_.load();
  } catch (const InputError&) {
    return;  // The dialog of machines says what is wrong with the settings.
  }
}

std::vector<EngineList::Entry> EngineList::entries() const {
  std::vector<Entry> entries = gpuEngines(here_.value_or(Devices()));
  entries.insert(entries.begin(), {"fftw", "FFTW"});
  entries.insert(entries.end(),
                 {{"reference", tr("Reference (FFTW, one precision higher)")}, {"opencv", "OpenCV"}});
  for (const auto& [name, machine] : machines_.entries()) {
    if (!machine.devices) continue;
    std::vector<Entry> there = gpuEngines(*machine.devices);
    there.push_back({"fftw", "FFTW"});
    for (const Entry& entry : there)
      entries.push_back({fmt::format("{}/{}", name, entry.engine), qs(name) + ": " + entry.label});
  }
  return entries;
}

QString EngineList::description() const { return here_ ? qs(here_->text()) : tr("Looking for GPUs…"); }

}  // namespace fftscope::ui
