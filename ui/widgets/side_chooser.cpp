#include "ui/widgets/side_chooser.hpp"

#include <QAbstractItemView>
#include <QInputDialog>

#include "core/report/subjects.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

SideChooser::SideChooser(Document& document, const EngineList& engines, int which)
    : document_(document), engines_(engines), which_(which) {
  named(this, which == 0 ? "sideA" : "sideB", which == 0 ? tr("Side A") : tr("Side B"));
  setFocusPolicy(Qt::TabFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);

  setMaxVisibleItems(20);
  connect(this, &QComboBox::activated, this, [this](int index) {
    const auto choose = choices_.at(index);
    setCurrentIndex(0);
    choose();
  });
  connect(&document, &Document::requestChanged, this, &SideChooser::refresh);
  connect(&document, &Document::shownChanged, this, &SideChooser::refresh);
  connect(&engines, &EngineList::changed, this, &SideChooser::refresh);
}

std::size_t SideChooser::side(int which) const {
  const ComparisonPtr& comparison = document_.judged();
  if (!comparison || comparison->runs.size() != document_.request().sides.size()) return which;
  return which == 0 ? shown_runs(*comparison).first : shown_runs(*comparison).second;
}

void SideChooser::add(const QString& label, std::function<void()> choose) {
  labels_ << label;
  choices_.push_back(std::move(choose));
}

void SideChooser::setSide(const Side& chosen) {
  document_.change([&](ArrayRequest& request) {
    std::vector<Side> pair{request.sides[std::min(side(1 - which_), request.sides.size() - 1)], chosen};
    if (which_ == 0) std::swap(pair[0], pair[1]);
    request.notes.clear();
    if (request.sides.size() > 2)
      request.notes.emplace_back("Only these two sides are compared now. Ctrl+Z brings back the others.");
    request.sides = pair;
  });
}

void SideChooser::askForName() {
  auto* dialog = new QInputDialog(window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Engine"));
  dialog->setLabelText(tr("For example cuda:1, cuda:0+1+2+3, opencl:0, gpu1/cuda:0, injected:bad-bin"));
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& typed) {
    const std::string name = typed.trimmed().toStdString();
    document_.attempt([&] {
      document_.machines()->connect_for({name});
      setSide(name);
    });
  });
  dialog->open();
}

void SideChooser::refresh() {
  if (view()->isVisible()) return;
  const QStringList before = std::exchange(labels_, {});
  choices_.clear();
  const ArrayRequest& request = document_.request();
  if (side(which_) >= request.sides.size()) return clear();
  const Side& current = request.sides[side(which_)];
  QString title = qs(is_live(current) ? source_of(current) : std::get<Run>(current).title());
  for (const Run& run :
       document_.shown() && is_live(current) ? std::span(document_.shown()->runs) : std::span<const Run>()) {
    if (run.origin == Run::Origin::live && run.engine == std::get<std::string>(current))
      title = qs(run.title());
  }
  add(title, [] {});
  setToolTip(tooltip(title));
  for (std::size_t place = 0; place < request.sides.size() && request.sides.size() > 2; ++place) {
    // The side that is shown opposite is left out, since it would be compared with itself.
    if (const Side& other = request.sides[place]; !is_live(other) && place != side(0) && place != side(1))
      add(qs(std::get<Run>(other).title()), [this, other] { setSide(other); });
  }
  if (!request.operands.input.empty()) {
    for (const EngineList::Entry& entry : engines_.entries())
      add(entry.label, [this, engine = entry.engine] { setSide(engine); });
    for (const auto& [name, machine] : engines_.machines().entries()) {
      if (!machine.devices)
        add(tr("Connect to %1…").arg(qs(name)), [this, wanted = name] { Q_EMIT machineWanted(wanted); });
    }
    add(tr("Add machine…"), [this] { Q_EMIT machineWanted({}); });
    add(tr("Another cuFFT library…"), [this] { Q_EMIT libraryWanted(side(which_)); });
    add(tr("An engine by name…"), [this] { askForName(); });
  }
  add(tr("A file or capture…"), [this] { Q_EMIT fileWanted(side(which_)); });
  if (labels_ == before) return;
  clear();
  addItems(labels_);
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
}

}  // namespace fftscope::ui
