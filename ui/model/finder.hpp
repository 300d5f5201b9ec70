#pragma once

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// Leads View to one sample in any slice or coil.
class Finder : public QObject {
  Q_OBJECT

 public:
  enum class Target { maximum, outlier, nonFinite };

  explicit Finder(Workspace& workspace);

  void goTo(Target target);
  /// Sets the sample that was found to zero, in its own coil and slice alone.
  void eraseFinding();
  [[nodiscard]] bool busy() const { return job_.busy(); }

 private:
  void show(const Finding& finding);

  Workspace& workspace_;
  LatestJob job_;
};

}  // namespace fftscope::ui
