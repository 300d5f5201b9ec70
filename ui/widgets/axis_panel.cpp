#include "ui/widgets/axis_panel.hpp"

#include "ui/look/controls.hpp"
#include "ui/model/view_actions.hpp"
#include "ui/widgets/axis_row.hpp"

namespace fftscope::ui {

AxisPanel::AxisPanel(Workspace& workspace, Finder& finder)
    : workspace_(workspace),

      planes_(toolButton("threePlanes", tr("Three planes"), tr("Three linked planes through a volume (V)"),
                         true)),
      rotate_(toolButton("rotate", tr("Rotate"), tr("A quarter turn clockwise"))),
      transpose_(toolButton("transpose", tr("Transpose"), tr("Swap the horizontal and the vertical axis"))) {
  named(domain_, "domain", tr("What the array is"));
  domain_->addItems({tr("It is an image"), tr("It is k-space")});
  centred_->setObjectName("viewCentred");
  centred_->setToolTip(
      tr("The origin is in the middle, as in MRI. Otherwise it is at index 0, as NumPy's fft has it."));
  named(shown_, "domains", tr("What is shown"));
  for (QComboBox* box : {domain_, shown_})
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  shown_->addItems({tr("Show it beside its transform"), tr("Show it alone"), tr("Show its transform alone")});
  for (QWidget* widget : std::initializer_list<QWidget*>{domain_, centred_, shown_})
    widget->setFocusPolicy(Qt::TabFocus);
  grid_->setSpacing(2);
  grid_->setColumnStretch(1, 1);
  search_->setLayout(searchButtons(finder));

  auto* kind = new QHBoxLayout;
  kind->addWidget(domain_, 1);
  kind->addWidget(centred_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(5);
  column->addWidget(heading(tr("Axes")));
  column->addLayout(kind);
  column->addLayout(grid_);
  column->addWidget(shown_);
  column->addLayout(orientationButtons());
  column->addWidget(search_);

  connect(domain_, &QComboBox::activated, this,
          [this](int index) { setDomain(workspace_, index == 0 ? Domain::space : Domain::frequency); });
  connect(centred_, &QCheckBox::clicked, this,
          [this](bool on) { workspace_.changeView([on](ViewSpec& spec) { spec.centered = on; }); });
  connect(shown_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeContent([index](Content& content) { content.domains = static_cast<Domains>(index); });
  });
  connect(&workspace.document(), &Document::viewingChanged, this, &AxisPanel::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &AxisPanel::refresh);
}

QLayout* AxisPanel::orientationButtons() {
  auto* row = new QHBoxLayout;
  row->setSpacing(3);
  for (QToolButton* button : {planes_, rotate_, transpose_}) {
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    row->addWidget(button);
  }
  connect(planes_, &QToolButton::clicked, this,
          [this](bool on) { workspace_.changeView([on](ViewSpec& spec) { spec.three_planes = on; }); });
  connect(rotate_, &QToolButton::clicked, this,
          [this] { workspace_.changeView(&ViewSpec::rotate_clockwise); });
  connect(transpose_, &QToolButton::clicked, this, [this] { workspace_.changeView(&ViewSpec::transpose); });
  return row;
}

QLayout* AxisPanel::searchButtons(Finder& finder) {
  using enum Finder::Target;
  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(3);
  row->addWidget(new QLabel(tr("Find")));
  for (const auto& [target, button] :
       {std::pair(maximum,
                  toolButton("findMaximum", tr("Maximum"), tr("The largest value in any slice (G)"))),
        {outlier, toolButton("findOutlier", tr("Outlier"),
                             tr("The next sample that towers over those near it, such as a spike (O)"))},
        {nonFinite, toolButton("findNan", tr("NaN"), tr("The next NaN or Inf (N)"))}}) {
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    row->addWidget(button);
    connect(button, &QToolButton::clicked, &finder, [&finder, wanted = target] { finder.goTo(wanted); });
  }
  return row;
}

void AxisPanel::refresh() {
  const Viewing& viewing = workspace_.state().viewing;
  const ViewSpec& spec = viewing.spec;
  if (workspace_.judges()) return;

  domain_->setCurrentIndex(spec.domain == Domain::frequency ? 1 : 0);
  setObstacle(*domain_, obstacleToTransforming(spec));
  centred_->setChecked(spec.centered);
  const QString untransformed =
      spec.fourier_axes().empty() ? tr("No axis is transformed: turn on FFT for one.") : "";
  setObstacle(*centred_, spec.edits.empty() ? untransformed : obstacleToTransforming(spec));
  shown_->setCurrentIndex(static_cast<int>(workspace_.content().domains));
  shown_->setVisible(untransformed.isEmpty());
  while (rows_.size() < spec.axes.size())
    rows_.push_back(new AxisRow(workspace_, static_cast<int>(rows_.size()), *grid_));
  for (AxisRow* row : rows_) row->refresh();
  refreshButtons();
}

void AxisPanel::refreshButtons() {
  const Viewing& viewing = workspace_.state().viewing;
  const ViewSpec& spec = viewing.spec;
  const QString obstacle = workspace_.obstacleToThreePlanes();
  planes_->setChecked(spec.three_planes && obstacle.isEmpty());
  setObstacle(*planes_, obstacle);
  for (QToolButton* button : {rotate_, transpose_})
    setObstacle(*button, spec.axis_used(AxisUse::vertical) ? "" : tr("A line has only one axis."));
  search_->setVisible(workspace_.views());
}

}  // namespace fftscope::ui
