#include "ui/model/workspace.hpp"

#include "core/run/single_transform.hpp"

namespace fftscope::ui {

namespace {

constexpr int frameMs = 40;
constexpr double framesInScan = 200;
/// A scan that plays rests on its finished picture for this part of its length.
constexpr double restAfterScan = 0.15;

}  // namespace

Workspace::Workspace() {
  connect(&document_, &Document::opened, this, [this] {
    lastMoved_.reset();
    Q_EMIT contentChanged();
    Q_EMIT viewSettingsChanged();
  });
  connect(&document_, &Document::requestChanged, this, [this] {
    cache_ = std::make_shared<ViewCache>();
    updatePreviewStages();
    Q_EMIT situationChanged();
  });
  connect(&document_, &Document::viewingChanged, this, [this] {
    if (!judges()) rebuild();
  });
  connect(&document_, &Document::shownChanged, this, [this] {
    if (!measures() || !document_.shown()) rebuild();
  });
  connect(&document_, &Document::stateChanged, this, &Workspace::busyChanged);
  connect(&building_, &LatestJob::busyChanged, this, &Workspace::busyChanged);
  connect(&building_, &LatestJob::failed, this, &Workspace::restoreLastGoodView);
  player_.setInterval(frameMs);
  connect(&player_, &QTimer::timeout, this, &Workspace::playOn);
  connect(this, &Workspace::contentChanged, this, [this] {
    if (content().playing.has_value() != player_.isActive())
      content().playing ? player_.start() : player_.stop();
  });
}

void Workspace::switchMode(WindowMode mode) {
  if (mode == state().mode) return;
  Display& display = *state().display;
  const bool hasKspace = view().domain == Domain::frequency || !view().edits.empty();
  if (mode == WindowMode::experiment && state().request.sides.empty())
    display.content.arrangement = hasKspace ? Arrangement::explore : Arrangement::compare;
  display.content.playing.reset();
  display.content.components.clear();
  display.content.heldScales.clear();
  Shape& slice = display.content.options.slice;
  if (!judges()) {
    slice.resize(view().axes.size());
    std::ranges::transform(view().axes, slice.begin(), &AxisChoice::position);
  } else if (const Shape& shape = state().viewing.data.shape();
             std::ranges::equal(slice, shape, std::less())) {
    changeView(
        [&](ViewSpec& spec) {
          for (std::size_t axis = 0; axis < slice.size(); ++axis)
            spec.axes[axis].position = std::max<Index>(0, slice[axis]);
        },
        Gesture::browse);
  }
  document_.amend([mode](DocumentState& state) { ui::switchMode(state, mode); });
  Q_EMIT contentChanged();
}

void Workspace::changeContent(const std::function<void(Content&)>& edit) {
  const Arrangement before = content().arrangement;
  edit(state().display->content);
  updatePreviewStages();
  Q_EMIT contentChanged();
  if (content().arrangement != before) Q_EMIT situationChanged();
  rebuild();
}

void Workspace::changeViewSettings(const std::function<void(ViewSettings&)>& edit) {
  edit(state().display->viewSettings);
  Q_EMIT viewSettingsChanged();
}

void Workspace::changeView(const std::function<void(ViewSpec&)>& edit, Gesture gesture) {
  document_.changeViewing([&](Viewing& viewing) { edit(viewing.spec); }, gesture);
}

const std::vector<Edit>& Workspace::edits() const {
  return views() ? view().edits : state().request.experiment.edits;
}

void Workspace::showKspaceAndImage() {
  if (!views()) return changeContent([](Content& content) { content.arrangement = Arrangement::explore; });
  if (!view().fourier_axes().empty()) return;
  changeContent([](Content& content) { content.domains = Domains::both; });
  changeView([shape = state().viewing.data.shape()](ViewSpec& spec) {
    const std::optional<int> depth = spec.three_planes ? spec.depth_axis(shape) : std::nullopt;
    for (int axis = 0; axis < std::ssize(spec.axes); ++axis)
      spec.axes[axis].fourier = spec.axes[axis].use <= AxisUse::vertical || axis == depth;
  });
}

void Workspace::changeEdits(const std::function<void(std::vector<Edit>&)>& edit, Gesture gesture) {
  if (edits().empty()) showKspaceAndImage();
  if (viewSettings().finding)
    changeViewSettings([](ViewSettings& viewSettings) { viewSettings.finding.reset(); });
  if (views()) return changeView([&](ViewSpec& spec) { edit(spec.edits); }, gesture);
  document_.change(
      [&](ArrayRequest& request) {
        Experiment& experiment = request.experiment;
        if (experiment.operation == Operation::fft || experiment.operation > Operation::roundtrip)
          experiment = with_operation(experiment, Operation::roundtrip);
        experiment.keep.reset();
        edit(experiment.edits);
        // Mirrored, it would halve both sides of k-space where a scanner leaves out one.
        if (std::ranges::count(experiment.edits, Edit::Kind::partial_fourier, &Edit::kind) > 0)
          experiment.symmetry = Symmetry::free;
        if (experiment.symmetry == Symmetry::free && experiment.transform == Transform::r2c)
          experiment.transform.reset();
      },
      gesture);
}

void Workspace::updatePreviewStages() {
  const Experiment& experiment = document_.request().experiment;
  Stage stage = content().stage.value_or(scene_->stage);
  if (content().arrangement == Arrangement::explore) {
    const bool hasBoth = experiment.operation == Operation::roundtrip;
    stage = experiment.operation == Operation::convolve ? Stage::product
                                                        : (hasBoth ? Stage::spectrum : Stage::input);
    if (!experiment.edits.empty()) stage = Stage::edited;
  }
  // The last of several steps may be any kind.
  if (!experiment.steps.empty())
    return document_.setPreviewStages({stage, Stage::product, Stage::edited, Stage::output});
  document_.setPreviewStages({stage, Stage::output});
}

SceneSource Workspace::sceneSource() const {
  if (!document_.earlyView().data.empty()) return {.viewing = document_.earlyView()};
  SceneSource source = SceneSource::of(state(), document_.shown());
  source.cache = cache_;
  return source;
}

void Workspace::rebuild() {
  SceneSource source = sceneSource();
  if (!source.comparison && source.viewing.data.empty()) return;
  building_.follow([this, source = std::move(source)](const LatestJob::Context& context) {
    context.deliver(
        [this, seeks = source.content.seeksWorst,
         scene = std::make_shared<const Scene>(source.build(context.stop))] { adopt(scene, seeks); });
  });
}

void Workspace::restoreLastGoodView(const std::exception_ptr& error) {
  const std::optional<Viewing> good = scene_->viewing;
  if (!judges() && good && good->data.storage() == state().viewing.data.storage() && good->spec != view()) {
    stopPlaying();
    changeView([&](ViewSpec& spec) { spec = good->spec; }, Gesture::browse);
  }
  document_.reportFailure(error);
}

void Workspace::playOn() {
  if (building_.busy() || judges() || !content().playing) return;
  const int axis = *content().playing;
  const Shape& shape = state().viewing.data.shape();
  if (axis >= 0 && axis < std::ssize(shape) && view().axes[axis].use == AxisUse::slider)
    return selectSlice(axis, (view().axes[axis].position + 1) % shape[axis]);
  if (axis != Content::scan || !view().shows_kspace_plane()) return stopPlaying();
  changeView(
      [](ViewSpec& spec) {
        double& progress = spec.acquisition.progress;
        if (progress >= 1 + restAfterScan) progress = 0;
        // A scan that starts in the middle has most to show early on, and so begins slowly.
        const bool startsAtEdge =
            spec.acquisition.order == FillOrder::linear || spec.acquisition.order == FillOrder::epi;
        progress =
            startsAtEdge ? progress + 1 / framesInScan : std::pow(std::sqrt(progress) + 1 / framesInScan, 2);
      },
      Gesture::browse);
}

void Workspace::stopPlaying() {
  changeContent([](Content& content) { content.playing.reset(); });
}

void Workspace::holdScales(bool hold) {
  changeContent([&](Content& content) {
    content.heldScales = hold ? scene_->scalesByKey() : std::map<std::string, ColourScale>();
  });
}

void Workspace::resetContrast() {
  changeViewSettings(&ViewSettings::resetContrast);
  holdScales(false);
}

QString Workspace::obstacleToThreePlanes() const {
  return views() && view().depth_axis(state().viewing.data.shape())
             ? ""
             : tr("Three planes need one array by itself, a third axis with a slider, and no montage.");
}

void Workspace::adopt(const ScenePtr& scene, bool soughtWorst) {
  Content& content = state().display->content;
  if (viewSettings().enlarged >= scene->tiles.size()) state().display->viewSettings.enlarged.reset();
  if (!scene->quantity.empty() && !scene->columns.empty()) {
    const Array& values = scene->columns.front().subject.a;
    content.heldDomains.try_emplace({scene->quantity, values.shape()}, values.metadata());
  }
  scene_ = scene;
  updatePreviewStages();
  Q_EMIT sceneChanged();
  if (!soughtWorst || !std::exchange(content.seeksWorst, false) || !scene->worst) return;
  const Frame& frame = scene->columns.front().frame;
  const Shape& worst = content.options.slice = *scene->worst;
  changeViewSettings([&](ViewSettings& viewSettings) {
    viewSettings.active = 0;
    viewSettings.cursor = {frame.is_vector() ? 0 : worst[frame.row_axis()], worst[frame.column_axis()]};
  });
  Q_EMIT focusRequested();
}

void Workspace::selectStage(Stage stage) {
  changeContent([&](Content& content) {
    content.stage = stage;
    content.arrangement = Arrangement::compare;
    content.execution.reset();
  });
}

void Workspace::stepStage(int steps) {
  if (!scene_->comparison) return;
  const std::vector<Stage> stages = stagesOf(*scene_->comparison);
  const Index at = std::ranges::find(stages, content().stage.value_or(scene_->stage)) - stages.begin();
  if (!stages.empty()) selectStage(stages[std::clamp<Index>(at + steps, 0, std::ssize(stages) - 1)]);
}

void Workspace::selectSlice(int axis, Index position) {
  lastMoved_ = axis;
  if (!judges()) {
    const Index last = state().viewing.data.shape().at(axis) - 1;
    return changeView(
        [&](ViewSpec& spec) { spec.axes[axis].position = std::clamp<Index>(position, 0, last); },
        Gesture::browse);
  }
  if (scene_->columns.empty()) return;
  const Column& column = scene_->columns.front();
  if (axis >= std::ssize(column.slice)) return;
  changeContent([&](Content& content) {
    if (content.options.slice.size() != column.slice.size()) content.options.slice = column.slice;
    content.options.slice[axis] = std::clamp<Index>(position, 0, column.frame.shape()[axis] - 1);
    if (axis == combinable_axis(scene_->columns.back().subject.a)) content.options.combine = false;
  });
}

std::optional<int> Workspace::steppedAxis() const {
  Axes axes;
  if (!judges()) {
    axes = all_axes(static_cast<int>(view().axes.size()));
    std::erase_if(axes, [this](int axis) {
      return view().axes[axis].use != AxisUse::slider || state().viewing.data.shape()[axis] == 1;
    });
  } else if (scene_->comparison && !scene_->columns.empty()) {
    axes = scene_->columns.front().frame.slice_axes();
  }
  if (axes.empty()) return std::nullopt;
  return std::ranges::count(axes, lastMoved_) > 0 ? lastMoved_ : axes.back();
}

void Workspace::stepSlice(int steps) {
  const auto axis = steppedAxis();
  if (!axis) return;
  if (!judges()) return selectSlice(*axis, view().axes[*axis].position + steps);
  const Column& column = scene_->columns.front();
  const SceneOptions& options = content().options;
  const Shape& slice = options.slice.size() == column.slice.size() ? options.slice : column.slice;
  // The first step out of a combination shows the layer that the slider is on.
  const bool isCombined = options.combine && axis == combinable_axis(scene_->columns.back().subject.a);
  selectSlice(*axis, slice[*axis] + (isCombined ? 0 : steps));
}

bool Workspace::shows(Component component) const {
  const bool anyIsComplex = std::ranges::any_of(
      scene_->columns, [](const Column& column) { return column.subject.a.is_complex(); });
  return std::ranges::any_of(scene_->tiles, [&](const Tile& tile) {
    const Column& column = scene_->columns[tile.column];
    return !scene_->isInput(tile) && column.component == component &&
           (column.subject.a.is_complex() || !anyIsComplex) &&
           (scene_->layout != Scene::Layout::sheet || tile.level == 0);
  });
}

void Workspace::toggleComponent(Component component, bool joins) {
  const bool togglesOne = judges() ? content().arrangement != Arrangement::explore : joins && views();
  const bool isShown = shows(component);
  changeContent([&](Content& content) {
    if (component == Component::complex) {
      content.components.clear();
      if (!isShown) content.components = onlyComponent(component);
      return;
    }
    if (!togglesOne) content.components = {{Component::magnitude, false}};
    content.components.erase(Component::complex);
    content.components[component] = !togglesOne || !isShown;
  });
}

void Workspace::toggleUndone() {
  const ComparisonPtr& comparison = document_.judged();
  if (!comparison || !comparison->undone || document_.stale()) return;
  changeContent([&](Content& content) {
    content.undone = !content.undone;
    content.stage = comparison->deciding()->stage;
    content.arrangement = Arrangement::compare;
  });
}

bool Workspace::dismiss() {
  const ViewSettings& old = viewSettings();
  const bool any = !document_.error().isEmpty() || old.tool != Tool::pan || old.enlarged || old.selection ||
                   old.wiping || old.finding || content().playing;
  document_.report({});
  if (content().playing) stopPlaying();
  changeViewSettings([](ViewSettings& viewSettings) {
    viewSettings = {.viewport = viewSettings.viewport,
                    .depth = viewSettings.depth,
                    .contrasts = viewSettings.contrasts,
                    .colourMap = viewSettings.colourMap,
                    .editsEverywhere = viewSettings.editsEverywhere};
  });
  return any;
}

void Workspace::showCause() {
  const ComparisonPtr& comparison = document_.judged();
  if (!comparison) return;
  const auto isLocal = [](const Cause& cause) { return cause.region && !cause.region->points.empty(); };
  if (std::ranges::any_of(comparison->causes, isLocal)) return goToWorst();
  if (const auto stage = comparison->first_mismatch()) selectStage(*stage);
}

void Workspace::goToWorst() {
  const ComparisonPtr& comparison = document_.judged();
  changeContent([&](Content& content) {
    if (comparison && comparison->first_mismatch()) content.stage = comparison->first_mismatch();
    content.arrangement = Arrangement::compare;
    content.undone = false;
    content.seeksWorst = true;
  });
}

}  // namespace fftscope::ui
