#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QTableWidget>

#include "core/view/measure/similarity.hpp"
#include "ui/model/workspace.hpp"

namespace fftscope::ui {

class Plot;

/// The panel under measured results. It has what is fitted, each result's measures, and its ring correlation.
class MeasurePanel : public QWidget {
  Q_OBJECT

 public:
  explicit MeasurePanel(Workspace& workspace);

  [[nodiscard]] bool busy() const { return job_.busy() || pause_.isActive(); }

 private:
  enum class Extent { array, slice, region };

  struct Line {
    QString name;
    QString remark;
    std::optional<Similarity> similarity;
    std::vector<double> rings;
    /// What the whole array's measures were made from, so that they are not made again for every slice.
    Storage aligned;
    Storage truth;
  };

  static Line measured(const Scene& scene, const MeasuredPair& pair, Extent extent,
                       const std::optional<Rectangle>& region, const std::vector<Line>& earlier);
  QLayout* choices();
  void refreshChoices();
  void measure();
  void show(const std::vector<Line>& lines, const PictureMap& map);

  Workspace& workspace_;
  QComboBox* reference_ = new QComboBox;
  std::array<QCheckBox*, 3> fits_{new QCheckBox(tr("scale")), new QCheckBox(tr("phase")),
                                  new QCheckBox(tr("shift"))};
  QComboBox* errors_ = new QComboBox;
  QComboBox* extent_ = new QComboBox;
  QTableWidget* table_ = new QTableWidget(0, 5);
  Plot* rings_;
  std::vector<Line> lines_;
  std::optional<Rectangle> region_;
  QTimer pause_;
  LatestJob job_;
};

}  // namespace fftscope::ui
