#include "ui/centre.hpp"

#include <QVBoxLayout>

#include "ui/figure/figure_view.hpp"
#include "ui/look/controls.hpp"
#include "ui/model/examples.hpp"
#include "ui/plots/measure_panel.hpp"
#include "ui/plots/timeline_panel.hpp"
#include "ui/present/filmstrip.hpp"
#include "ui/present/presenter_bar.hpp"
#include "ui/program/program_texts.hpp"
#include "ui/widgets/control_panel.hpp"
#include "ui/widgets/display_bar.hpp"
#include "ui/widgets/drawer.hpp"
#include "ui/widgets/notice_bar.hpp"
#include "ui/widgets/slice_bar.hpp"
#include "ui/widgets/stage_strip.hpp"
#include "ui/widgets/start_cards.hpp"
#include "ui/widgets/verdict_bar.hpp"

namespace fftscope::ui {

Centre::Centre(Workspace& workspace, Commands& commands, Docks& docks, Finder& finder, Talk& talk,
               ProgramRun& program, const ControlPanel& controls)
    : workspace_(workspace),
      docks_(docks),
      talk_(talk),
      program_(program),
      controls_(controls),
      notice_(new NoticeBar(workspace, finder)),
      verdict_(new VerdictBar(workspace, commands)),
      stages_(new StageStrip(workspace)),
      figure_(new FigureView(workspace)),
      slices_(new SliceBar(workspace)),
      cards_(new StartCards(commands)),
      presenter_(new PresenterBar(commands)),
      drawer_(new Drawer),
      source_(sourceView(program)),
      output_(outputView(program)),
      timeline_(new TimelinePanel(workspace)),
      measures_(new MeasurePanel(workspace)),
      slides_(new Filmstrip(talk, workspace.document(), commands)) {
  for (const auto& [title, panel] :
       std::initializer_list<std::pair<QString, QWidget*>>{{tr("Source"), source_},
                                                           {tr("Output"), output_},
                                                           {tr("Timeline"), timeline_},
                                                           {tr("Measures"), measures_},
                                                           {tr("Slides"), slides_}})
    drawer_->add(title, panel);

  auto* tools = bare<QHBoxLayout>(tools_);
  tools->addWidget(stages_, 1);
  tools->addWidget(new DisplayBar(workspace, commands));
  auto* pictures = bare<QVBoxLayout>(pictures_, 4);
  pictures->setContentsMargins(5, 4, 5, 0);
  for (QWidget* part :
       std::initializer_list<QWidget*>{notice_, verdict_, tools_, figure_, slices_, cards_, presenter_})
    pictures->addWidget(part, part == figure_ ? 1 : 0);
  auto* column = bare<QVBoxLayout>(this, 2);
  column->addWidget(pictures_, 1);
  column->addWidget(drawer_);

  connect(&docks, &Docks::arranged, this, &Centre::arrange);
  connect(
      drawer_, &Drawer::moved, this, [this] { docks_.setDrawerOpen(drawer_->isOpen()); },
      Qt::QueuedConnection);
  connect(&talk, &Talk::changed, this, &Centre::arrange);
  connect(&workspace.document(), &Document::opened, this, [this] {
    if (!talk_.isBeingGiven()) drawer_->putAway(slides_);
  });
  connect(&program, &ProgramRun::changed, this, &Centre::arrange);
  connect(&workspace.series(), &SeriesModel::timelineChanged, this, &Centre::arrange);
  connect(&program, &ProgramRun::started, this, [this] { drawer_->reveal(output_); });
  connect(&program, &ProgramRun::sourceChosen, this, [this] {
    if (docks_.use() == Docks::Use::program) drawer_->reveal(source_);
  });
  connect(&workspace, &Workspace::busyChanged, this, &Centre::refreshPresenter);
  connect(&workspace, &Workspace::sceneChanged, this, &Centre::refreshPresenter);
  arrange();
}

bool Centre::busy() const { return stages_->busy() || measures_->busy() || slides_->busy(); }

void Centre::showSlides() { drawer_->reveal(slides_); }

void Centre::arrange() {
  const bool presents = docks_.use() == Docks::Use::talk;
  const bool checks = docks_.use() == Docks::Use::program;
  const bool awaitsProgram = checks && !program_.isShown();
  const bool hasSteps = !workspace_.state().request.experiment.steps.empty();
  pictures_->setVisible(!awaitsProgram);
  tools_->setVisible(!presents);
  cards_->setVisible(!presents && workspace_.state().example == examples().front().name && !hasSteps &&
                     talk_.slides().empty());
  presenter_->setVisible(presents);
  verdict_->setPresenting(presents);

  // The timeline does not open by itself where the cards of steps or the table of calls show the same
  // verdicts.
  drawer_->offer(timeline_,
                 !awaitsProgram && !workspace_.views() && workspace_.series().timeline() != nullptr,
                 !hasSteps && !checks);
  drawer_->offer(measures_, !awaitsProgram && workspace_.measures());
  drawer_->offer(slides_, !checks && !talk_.slides().empty());
  drawer_->offer(output_, checks);
  if (!checks || program_.status().isEmpty()) drawer_->offer(source_, false);
  drawer_->setFilling(awaitsProgram);
  drawer_->setSuppressed(presents);
  refreshPresenter();
}

void Centre::refreshPresenter() {
  using enum NoticeBar::CaptionStyle;
  const bool presents = docks_.use() == Docks::Use::talk;
  const bool isSlide = talk_.isBeingGiven() || workspace_.state().example.empty();
  notice_->setCaptionStyle(!presents ? plain : (isSlide ? slide : example));
  slices_->setSuppressed(presents && controls_.leadingSlider() != nullptr);
  if (!presents) return;
  presenter_->present(
      talk_.isBeingGiven() ? QString("%1 / %2").arg(talk_.position() + 1).arg(talk_.slides().size()) : "",
      controls_.leadingSlider());
}

}  // namespace fftscope::ui
