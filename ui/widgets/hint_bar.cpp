#include "ui/widgets/hint_bar.hpp"

#include "ui/text.hpp"
#include "ui/widgets/axis_panel.hpp"
#include "ui/widgets/axis_row.hpp"

namespace fftscope::ui {

HintBar::HintBar(Workspace& workspace, Finder& finder)
    : workspace_(workspace),
      sentence_(plainLabel("hint")),
      erase_(toolButton("eraseFinding", tr("Erase it"),
                        tr("Sets this one sample to zero, in this coil and slice alone"))),
      notKspace_(toolButton("notKspace", tr("It is an image"), "")),
      notRole_(toolButton("notRole", "", "")) {
  sentence_->setWordWrap(true);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 0, 4, 0);
  row->addWidget(sentence_, 1);
  for (QToolButton* button : {erase_, notKspace_, notRole_}) row->addWidget(button);
  connect(erase_, &QToolButton::clicked, &finder, &Finder::eraseFinding);
  connect(notKspace_, &QToolButton::clicked, this, [this] { setDomain(workspace_, Domain::space); });
  connect(notRole_, &QToolButton::clicked, this,
          [this] { setRole(workspace_, *workspace_.state().viewing.guessed_axis, AxisRole::none); });
  connect(&workspace.document(), &Document::viewingChanged, this, &HintBar::refresh);
  connect(&workspace, &Workspace::situationChanged, this, &HintBar::refresh);
  connect(&workspace, &Workspace::viewSettingsChanged, this, &HintBar::refresh);
  hide();
}

void HintBar::refresh() {
  const Viewing& viewing = workspace_.state().viewing;
  const auto& finding = workspace_.viewSettings().finding;
  // Once the user has edited k-space, they have taken the guess for right.
  const bool tellsGuesses = !finding && !viewing.spec.alters_kspace();
  QStringList guesses;
  if (viewing.guessed_kspace) guesses << tr("this is k-space");
  if (viewing.guessed_axis) {
    const bool areCoils = viewing.spec.axes[*viewing.guessed_axis].role == AxisRole::coil;
    guesses
        << (areCoils ? tr("axis %1 counts coils") : tr("axis %1 counts colours")).arg(*viewing.guessed_axis);
    notRole_->setText(areCoils ? tr("They are not coils") : tr("They are not colours"));
  }
  setVisible(!workspace_.judges() && (finding || (tellsGuesses && !guesses.empty())));
  sentence_->setText(finding ? finding->sentence
                             : tr("Guessed from the values: %1.").arg(guesses.join(tr(", and "))));
  erase_->setVisible(finding && finding->canBeErased);
  notKspace_->setVisible(tellsGuesses && viewing.guessed_kspace);
  notRole_->setVisible(tellsGuesses && viewing.guessed_axis);
}

}  // namespace fftscope::ui
