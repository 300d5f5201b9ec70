#pragma once

#include <QToolButton>

#include "ui/model/engine_list.hpp"

namespace fftscope::ui {

/// Names this machine's GPU, or says that it has none and why.
class GpuChip : public QToolButton {
  Q_OBJECT

 public:
  explicit GpuChip(EngineList& engines);
};

}  // namespace fftscope::ui
