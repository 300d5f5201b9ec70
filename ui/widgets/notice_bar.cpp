#include "ui/widgets/notice_bar.hpp"

#include <QHBoxLayout>

#include "ui/look/controls.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/model/view_actions.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

NoticeBar::NoticeBar(Workspace& workspace, Finder& finder)
    : workspace_(workspace),
      title_(plainLabel("exampleTitle")),
      notice_(plainLabel("notice")),
      offer_(pushButton("offer", {})),
      hint_(plainLabel("hint")),
      erase_(pushButton("eraseFinding", tr("Erase it"))),
      notKspace_(pushButton("notKspace", tr("It is an image"))),
      notRole_(pushButton("notRole", {})) {
  title_->setFont(fontOf(TextStyle::title));
  title_->setAlignment(Qt::AlignCenter);
  for (QLabel* label : {title_, notice_, hint_}) label->setWordWrap(true);
  notice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  notice_->setFocusPolicy(Qt::NoFocus);
  hint_->setForegroundRole(QPalette::PlaceholderText);
  offer_->setDefault(true);
  erase_->setToolTip(tr("Sets this one sample to zero, in this coil and slice alone"));
  auto* noticeRow = bare<QHBoxLayout>();
  noticeRow->addWidget(notice_, 1);
  noticeRow->addWidget(offer_);
  auto* hints = bare<QHBoxLayout>(hintRow_);
  hints->addWidget(hint_, 1);
  for (QPushButton* button : {erase_, notKspace_, notRole_}) hints->addWidget(button);
  auto* column = bare<QVBoxLayout>(this, 4);
  column->setContentsMargins(4, 0, 0, 0);
  column->addWidget(title_);
  column->addLayout(noticeRow);
  column->addWidget(hintRow_);

  const Document& document = workspace.document();
  connect(offer_, &QPushButton::clicked, this, [this] {
    if (const auto offer = workspace_.state().offer) Q_EMIT offerTaken(*offer);
  });
  connect(erase_, &QPushButton::clicked, &finder, &Finder::eraseFinding);
  connect(notKspace_, &QPushButton::clicked, this, [this] { setDomain(workspace_, Domain::space); });
  connect(notRole_, &QPushButton::clicked, this,
          [this] { setRole(workspace_, *workspace_.state().viewing.guessed_axis, AxisRole::none); });
  for (const auto signal : {&Document::stateChanged, &Document::viewingChanged})
    connect(&document, signal, this, &NoticeBar::refresh);
  for (const auto signal : {&Workspace::situationChanged, &Workspace::viewSettingsChanged})
    connect(&workspace, signal, this, &NoticeBar::refresh);
  refresh();
}

void NoticeBar::setCaptionStyle(CaptionStyle captionStyle) {
  if (std::exchange(captionStyle_, captionStyle) != captionStyle) refresh();
}

void NoticeBar::refresh() {
  const Document& document = workspace_.document();
  const DocumentState& state = document.state();
  std::string error = document.error().toStdString();
  if (error.empty() && document.judged() && !document.stale()) error = document.judged()->error();
  title_->setText(qs(state.title));
  title_->setVisible(captionStyle_ == CaptionStyle::example);
  notice_->setText(error.empty() ? qs(state.caption) : "⚠ " + inWindowWords(error));
  notice_->setVisible(!notice_->text().isEmpty());
  notice_->setAlignment(captionStyle_ == CaptionStyle::plain ? Qt::AlignVCenter : Qt::AlignCenter);
  // The caption of an older talk can be a paragraph.
  const bool isTitle = captionStyle_ == CaptionStyle::slide && error.empty() && notice_->text().size() <= 80;
  QFont font =
      fontOf(captionStyle_ == CaptionStyle::plain ? TextStyle::body
                                                  : (isTitle ? TextStyle::title : TextStyle::headline));
  if (!isTitle) font.setWeight(QFont::Normal);
  if (notice_->font() != font) notice_->setFont(font);
  QPalette colours;
  if (!error.empty()) colours.setColor(QPalette::WindowText, verdictColour(Verdict::mismatch));
  notice_->setPalette(colours);
  offer_->setVisible(state.offer && error.empty() && captionStyle_ == CaptionStyle::plain);
  if (state.offer) offer_->setText(qs(state.offer->label));
  refreshHint();
  setVisible(!title_->isHidden() || !notice_->isHidden() || !hintRow_->isHidden());
}

void NoticeBar::refreshHint() {
  const Viewing& viewing = workspace_.state().viewing;
  const auto& finding = workspace_.viewSettings().finding;
  // Once the user has edited k-space, they have taken the guess for right.
  const bool tellsGuesses = !finding && !viewing.spec.alters_kspace() && !workspace_.state().offer;
  QStringList guesses;
  if (viewing.guessed_kspace) guesses << tr("this is k-space");
  if (viewing.guessed_axis) {
    const bool areCoils = viewing.spec.axes[*viewing.guessed_axis].role == AxisRole::coil;
    guesses
        << (areCoils ? tr("axis %1 counts coils") : tr("axis %1 counts colours")).arg(*viewing.guessed_axis);
    notRole_->setText(areCoils ? tr("They are not coils") : tr("They are not colours"));
  }
  hintRow_->setVisible(captionStyle_ == CaptionStyle::plain && !workspace_.judges() &&
                       (finding || (tellsGuesses && !guesses.empty())));
  hint_->setText(finding ? finding->sentence
                         : tr("Guessed from the values: %1.").arg(guesses.join(tr(", and "))));
  erase_->setVisible(finding && finding->canBeErased);
  notKspace_->setVisible(tellsGuesses && viewing.guessed_kspace);
  notRole_->setVisible(tellsGuesses && viewing.guessed_axis);
}

}  // namespace fftscope::ui
