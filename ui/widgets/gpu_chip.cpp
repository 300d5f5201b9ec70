#include "ui/widgets/gpu_chip.hpp"

#include "ui/dialogs/checks.hpp"
#include "ui/look/icons.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

GpuChip::GpuChip(EngineList& engines) {
  setObjectName("gpuChip");
  setText(tr("GPUs…"));
  setIcon(iconNamed("gpu-card"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setFocusPolicy(Qt::TabFocus);
  connect(this, &QToolButton::clicked, this, [this, &engines] { showDevices(window(), engines); });
  connect(&engines, &EngineList::changed, this, [this, &engines] {
    if (!engines.here()) return;
    const Devices& devices = *engines.here();
    const QString more = devices.gpus.size() > 1 ? QString(" +%1").arg(devices.gpus.size() - 1) : "";
    setText(devices.gpus.empty() ? (devices.opencl.empty() ? tr("No GPU") : tr("No CUDA GPU"))
                                 : escapedMnemonics(qs(devices.gpus.front().name).remove("NVIDIA ")) + more);
    setIcon(iconNamed(devices.gpus.empty() ? "cpu" : "gpu-card"));
    setToolTip(tooltip(devices.gpus.empty() ? qs(devices.no_gpu)
                                            : tr("Click for its driver and the builds of cuFFT.")));
  });
}

}  // namespace fftscope::ui
