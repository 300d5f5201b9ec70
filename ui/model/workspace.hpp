#pragma once

#include "ui/model/scene_source.hpp"
#include "ui/model/series_model.hpp"

namespace fftscope::ui {

/// The document and how it is being seen: the one model behind every widget.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] SeriesModel& series() { return series_; }
  [[nodiscard]] const DocumentState& state() const { return document_.state(); }
  [[nodiscard]] const ViewSpec& view() const { return state().viewing.spec; }
  [[nodiscard]] const Content& content() const { return state().display->content; }
  [[nodiscard]] const ViewSettings& viewSettings() const { return state().display->viewSettings; }
  /// Never null. The old one stays until a new one is ready.
  [[nodiscard]] const ScenePtr& scene() const { return scene_; }
  [[nodiscard]] SceneSource sceneSource() const;
  [[nodiscard]] bool busy() const { return document_.busy() || building_.busy(); }

  [[nodiscard]] bool views() const { return state().mode == WindowMode::view; }
  [[nodiscard]] bool measures() const { return showsMeasures(state()); }
  /// The pictures are a comparison's, under its verdict.
  [[nodiscard]] bool judges() const { return showsVerdict(state()); }

  void switchMode(WindowMode mode);
  void changeContent(const std::function<void(Content&)>& edit);
  void changeViewSettings(const std::function<void(ViewSettings&)>& edit);
  void changeView(const std::function<void(ViewSpec&)>& edit, Gesture gesture = Gesture::click);
  /// The k-space edits of the view in the mode View, and otherwise those of the experiment.
  [[nodiscard]] const std::vector<Edit>& edits() const;
  /// Changes the k-space edits, and shows k-space beside its image.
  void changeEdits(const std::function<void(std::vector<Edit>&)>& edit, Gesture gesture);
  void showKspaceAndImage();

  void selectStage(Stage stage);
  void stepStage(int steps);
  void selectSlice(int axis, Index position);
  /// The axis that keys step along: the one last moved, or else the last that has a slider.
  [[nodiscard]] std::optional<int> steppedAxis() const;
  void stepSlice(int steps);
  void stopPlaying();
  /// Adds or hides a component where several can be shown. Elsewhere it replaces the others, unless `joins`
  /// is set in View.
  void toggleComponent(Component component, bool joins = false);
  [[nodiscard]] bool shows(Component component) const;
  void holdScales(bool hold);
  void resetContrast();
  /// Empty if three planes can be shown.
  [[nodiscard]] QString obstacleToThreePlanes() const;
  void toggleUndone();
  void goToWorst();
  /// Turns to the first stage that goes wrong, and to the very elements if only a few are wrong.
  void showCause();
  /// Puts away the error, the tool, the enlargement, the selection and playing. False if there was none.
  bool dismiss();

 Q_SIGNALS:
  void contentChanged();
  void sceneChanged();
  void viewSettingsChanged();
  void busyChanged();
  /// The mode, the arrangement or the request has changed, and with it which controls apply.
  void situationChanged();
  /// The panels should zoom in on the cursor.
  void focusRequested();
  /// A passing remark for the status bar.
  void told(const QString& sentence);

 private:
  void rebuild();
  void adopt(const ScenePtr& scene, bool soughtWorst);
  void restoreLastGoodView(const std::exception_ptr& error);
  void updatePreviewStages();
  void playOn();

  Document document_;
  SeriesModel series_{document_};
  ScenePtr scene_ = std::make_shared<Scene>();
  std::shared_ptr<ViewCache> cache_ = std::make_shared<ViewCache>();
  std::optional<int> lastMoved_;
  QTimer player_;
  LatestJob building_;
};

}  // namespace fftscope::ui
