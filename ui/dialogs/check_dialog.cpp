#include "ui/dialogs/check_dialog.hpp"

#include "core/array/error.hpp"
#include "ui/look/controls.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/plots/plot.hpp"

namespace fftscope::ui {

CheckDialog::CheckDialog(QWidget* parent, std::shared_ptr<Machines> machines, const QString& title,
                         const QString& purpose, const QString& xLabel, const QString& yLabel)
    : QDialog(parent),
      plot_(new Plot("checkPlot", xLabel, yLabel)),
      summary_(plainLabel("summary", purpose)),
      pool_(std::make_shared<EnginePool>(std::move(machines))) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
  summary_->setWordWrap(true);
  summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  summary_->setMinimumHeight(3 * fontMetrics().lineSpacing());
  run_->setObjectName("run");
  run_->setDefault(true);
  progress_->setTextVisible(false);
  QSizePolicy keepsItsPlace = progress_->sizePolicy();
  keepsItsPlace.setRetainSizeWhenHidden(true);
  progress_->setSizePolicy(keepsItsPlace);
  progress_->hide();
  buttons_->addWidget(progress_, 1);
  buttons_->addWidget(run_);
  auto* column = new QVBoxLayout(this);
  column->addLayout(options_);
  column->addWidget(plot_, 1);
  column->addWidget(summary_);
  column->addLayout(buttons_);
  resize(760, 520);

  connect(run_, &QPushButton::clicked, this, &CheckDialog::toggle);
  connect(&job_, &LatestJob::failed, this, [this](const std::exception_ptr& error) {
    summary_->setText("⚠ " + inWindowWords(message_of(error)));
  });
  connect(&job_, &LatestJob::busyChanged, this, [this] {
    run_->setText(job_.busy() ? tr("Cancel") : tr("Run"));
    progress_->setRange(0, 0);
    progress_->setVisible(job_.busy());
  });
}

void CheckDialog::addOption(const QString& label, QWidget* widget, int stretch) {
  options_->addWidget(new QLabel(label));
  options_->addWidget(widget, stretch);
  if (stretch == 0) options_->addStretch();
}

QPushButton* CheckDialog::addAction(const QString& name, const QString& text) {
  QPushButton* button = actions_.emplace_back(new QPushButton(text));
  button->setObjectName(name);
  button->setEnabled(false);
  buttons_->insertWidget(buttons_->count() - 1, button);
  return button;
}

void CheckDialog::setProgress(const QString& text, std::size_t done, std::size_t total) {
  summary_->setText(text);
  progress_->setRange(0, static_cast<int>(total));
  progress_->setValue(static_cast<int>(done));
}

void CheckDialog::setResult(const QString& text) {
  summary_->setText(inWindowWords(text.toStdString()));
  for (QPushButton* button : actions_) button->setEnabled(true);
}

void CheckDialog::toggle() {
  if (!job_.busy()) return job_.start(prepare_(pool_));
  job_.cancel();
  summary_->setText(tr("Cancelled."));
}

}  // namespace fftscope::ui
