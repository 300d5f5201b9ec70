#pragma once

#include <QString>

#include "core/analysis/devices.hpp"
#include "ui/model/latest_job.hpp"

namespace fftscope::ui {

/// The engines that can be chosen on this machine. The GPUs join once they have been looked for.
class EngineList : public QObject {
  Q_OBJECT

 public:
  struct Entry {
    std::string engine;
    QString label;
  };

  /// Does nothing after the first call.
  void discover();
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const QString& description() const { return description_; }

 Q_SIGNALS:
  void changed();

 private:
  void add(const Devices& devices);

  std::vector<Entry> entries_{
      {"fftw", "FFTW"}, {"reference", tr("Reference (FFTW, one precision higher)")}, {"opencv", "OpenCV"}};
  QString description_ = tr("Looking for GPUs…");
  bool started_ = false;
  LatestJob job_;
};

}  // namespace fftscope::ui
