#include "ui/model/workspace.hpp"

#include "core/experiment/single_transform.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

Workspace::Workspace() {
  connect(&document_, &Document::opened, this, [this] {
    const Opening& opening = document_.opening();
    content_ = {.arrangement = opening.arrangement,
                .stage = opening.stage,
                .options = {.difference = content_.options.difference}};
    for (const Component component :
         {Component::real, Component::imaginary, Component::magnitude, Component::phase}) {
      if (opening.component) content_.components[component] = component == opening.component;
    }

    changeLook([](Look& look) { look = {}; });
    updatePreviewStages();
    Q_EMIT contentChanged();
  });
  connect(&document_, &Document::requestChanged, this, [this] {
    content_.undone = false;
    updatePreviewStages();
  });
  connect(&document_, &Document::shownChanged, this, &Workspace::rebuild);
  connect(&document_, &Document::stateChanged, this, &Workspace::busyChanged);
  connect(&building_, &LatestJob::busyChanged, this, &Workspace::busyChanged);
  connect(&building_, &LatestJob::failed, this,
          [this](const std::exception_ptr& error) { document_.report(qs(message_of(error))); });
}

void Workspace::changeContent(const std::function<void(Content&)>& edit) {
  edit(content_);
  updatePreviewStages();
  Q_EMIT contentChanged();
  rebuild();
}

void Workspace::changeLook(const std::function<void(Look&)>& edit) {
  edit(look_);
  Q_EMIT lookChanged();
}

void Workspace::changeEdits(const std::function<void(std::vector<Edit>&)>& edit, Gesture gesture) {
  if (document_.request().experiment.edits.empty()) {
    content_.arrangement = Arrangement::explore;
    Q_EMIT contentChanged();
  }
  document_.change(
      [&](Request& request) {
        const Operation operation = request.experiment.operation;
        if (operation == Operation::fft || operation > Operation::roundtrip)
          request.experiment = with_operation(request.experiment, Operation::roundtrip);
        request.experiment.keep.reset();
        edit(request.experiment.edits);
        if (request.experiment.symmetry == Symmetry::free && request.experiment.transform == Transform::r2c)
          request.experiment.transform.reset();
      },
      gesture);
}

void Workspace::updatePreviewStages() {
  const Experiment& experiment = document_.request().experiment;
  Stage stage = content_.stage.value_or(scene_->stage);
  if (content_.arrangement == Arrangement::explore) {
    const bool hasBoth = experiment.operation == Operation::roundtrip;
    stage = experiment.operation == Operation::convolve ? Stage::product
                                                        : (hasBoth ? Stage::spectrum : Stage::input);
    if (!experiment.edits.empty()) stage = Stage::edited;
  }
  document_.setPreviewStages({stage, Stage::output});
}

void Workspace::rebuild() {
  if (!document_.shown()) return;
  building_.follow([this, study = document_.shown(), content = content_](const LatestJob::Context& context) {
    context.deliver([this, seeks = content.seeksWorst,
                     scene = std::make_shared<const Scene>(buildScene(study, content, context.stop))] {
      adopt(scene, seeks);
    });
  });
}

void Workspace::adopt(const ScenePtr& scene, bool soughtWorst) {
  if (scene->tiles.size() != scene_->tiles.size()) look_.enlarged.reset();
  scene_ = scene;
  updatePreviewStages();
  Q_EMIT sceneChanged();
  if (!soughtWorst || !std::exchange(content_.seeksWorst, false) || !scene->worst) return;
  const Frame& frame = scene->columns.front().frame;
  const Shape& worst = content_.options.slice = *scene->worst;
  changeLook([&](Look& look) {
    look.cursor = {frame.is_vector() ? 0 : worst[frame.row_axis()], worst[frame.column_axis()]};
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
  if (!scene_->study) return;
  const std::vector<Stage> stages = stagesOf(*scene_->study);
  const Index at = std::ranges::find(stages, content_.stage.value_or(scene_->stage)) - stages.begin();
  if (!stages.empty()) selectStage(stages[std::clamp<Index>(at + steps, 0, std::ssize(stages) - 1)]);
}

void Workspace::selectSlice(int axis, Index position) {
  if (scene_->columns.empty()) return;
  const Column& column = scene_->columns.front();
  if (axis >= std::ssize(column.slice)) return;
  changeContent([&](Content& content) {
    if (content.options.slice.size() != column.slice.size()) content.options.slice = column.slice;
    content.options.slice[axis] = std::clamp<Index>(position, 0, column.frame.shape()[axis] - 1);
    if (axis == combinable_axis(scene_->columns.back().subject.a)) content.options.combine = false;
  });
}

void Workspace::stepSlice(int steps) {
  if (scene_->columns.empty() || scene_->columns.front().frame.slice_axes().empty()) return;
  const Column& column = scene_->columns.front();
  const int axis = column.frame.slice_axes().back();
  const Shape& slice =
      content_.options.slice.size() == column.slice.size() ? content_.options.slice : column.slice;
  // The first step out of a combination shows the layer that the slider is on.
  const bool isCombined =
      content_.options.combine && axis == combinable_axis(scene_->columns.back().subject.a);
  selectSlice(axis, slice[axis] + (isCombined ? 0 : steps));
}

void Workspace::toggleComponent(Component component) {
  const bool isShown = std::ranges::any_of(scene_->tiles, [&](const Tile& tile) {
    return tile.column != scene_->inputColumn && scene_->columns[tile.column].component == component;
  });
  changeContent([&](Content& content) {
    if (content.arrangement == Arrangement::explore) content.components.clear();
    content.components[component] = !isShown;
  });
}

void Workspace::toggleUndone() {
  const StudyPtr& study = document_.judged();
  if (!study || !study->undone || document_.stale()) return;
  changeContent([&](Content& content) {
    content.undone = !content.undone;
    content.stage = study->deciding()->stage;
    content.arrangement = Arrangement::compare;
  });
}

bool Workspace::dismiss() {
  const bool any = !document_.error().isEmpty() || look_.tool != Tool::pan || look_.enlarged ||
                   look_.selection || look_.wiping;
  document_.report({});
  changeLook([](Look& look) {
    look = {.viewport = look.viewport, .contrasts = look.contrasts, .otherScale = look.otherScale};
  });
  return any;
}

void Workspace::goToWorst() {
  const StudyPtr& study = document_.judged();
  changeContent([&](Content& content) {
    if (study && study->first_mismatch()) content.stage = study->first_mismatch();
    content.arrangement = Arrangement::compare;
    content.undone = false;
    content.seeksWorst = true;
  });
}

}  // namespace fftscope::ui
