#pragma once

#include <QBoxLayout>
#include <QScrollArea>

#include "ui/text.hpp"
#include "ui/widgets/convention_form.hpp"
#include "ui/widgets/experiment_form.hpp"
#include "ui/widgets/kspace_tools.hpp"

namespace fftscope::ui {

/// The experiment above the k-space tools, which need an input to work on.
class ControlPanel : public QScrollArea {
 public:
  explicit ControlPanel(Workspace& workspace)
      : form_(new ExperimentForm(workspace.document())), tools_(new KspaceTools(workspace)) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(8, 6, 6, 4);
    QLabel* toolsHeading = heading(tr("k-space tools"));
    column->addWidget(heading(tr("Experiment")));
    column->addWidget(form_);
    column->addWidget(new ConventionForm(workspace.document()));
    column->addWidget(toolsHeading);
    column->addWidget(tools_);
    column->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(page->minimumSizeHint().width() + 12);
    connect(&workspace.document(), &Document::requestChanged, this, [this, toolsHeading, &workspace] {
      const Request& request = workspace.document().request();
      for (QWidget* widget : std::initializer_list<QWidget*>{toolsHeading, tools_})
        widget->setVisible(!judgesFiles(request) && !request.operands.input.empty());
    });
  }

  [[nodiscard]] ExperimentForm& form() const { return *form_; }
  [[nodiscard]] QSize sizeHint() const override { return {minimumWidth(), 400}; }

  /// Changes the filter that is on, or else the kernel's size.
  void nudge(int direction) {
    if (!tools_->nudge(direction)) form_->nudgeKernel(direction);
  }

 private:
  ExperimentForm* form_;
  KspaceTools* tools_;
};

}  // namespace fftscope::ui
