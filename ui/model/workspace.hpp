#pragma once

#include "ui/model/look.hpp"

namespace fftscope::ui {

/// The document and how it is being seen: the one model behind every widget.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Content& content() const { return content_; }
  [[nodiscard]] const Look& look() const { return look_; }
  /// Never null. The old one stays until a new one is ready.
  [[nodiscard]] const ScenePtr& scene() const { return scene_; }
  [[nodiscard]] bool busy() const { return document_.busy() || building_.busy(); }

  void changeContent(const std::function<void(Content&)>& edit);
  void changeLook(const std::function<void(Look&)>& edit);
  /// Changes the k-space edits, and shows k-space beside its image.
  void changeEdits(const std::function<void(std::vector<Edit>&)>& edit, Gesture gesture);

  void selectStage(Stage stage);
  void stepStage(int steps);
  void selectSlice(int axis, Index position);
  void stepSlice(int steps);
  void toggleComponent(Component component);
  void toggleUndone();
  void goToWorst();
  /// Puts away the error, the tool, the enlargement and the selection. False if there was none.
  bool dismiss();

 Q_SIGNALS:
  void contentChanged();
  void sceneChanged();
  void lookChanged();
  void busyChanged();
  /// The panels should zoom in on the cursor.
  void focusRequested();

 private:
  void rebuild();
  void adopt(const ScenePtr& scene, bool soughtWorst);
  void updatePreviewStages();

  Document document_;
  Content content_;
  Look look_;
  ScenePtr scene_ = std::make_shared<Scene>();
  LatestJob building_;
};

}  // namespace fftscope::ui
