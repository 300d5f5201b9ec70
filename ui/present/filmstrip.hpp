#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "ui/commands/commands.hpp"
#include "ui/model/talk.hpp"

namespace fftscope::ui {

/// The talk's slides in a row, to show, drag into another order and retitle.
class Filmstrip : public QWidget {
  Q_OBJECT

 public:
  Filmstrip(Talk& talk, Document& document, Commands& commands);
  [[nodiscard]] bool busy() const { return drawing_.busy(); }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QLayout* buttons(Commands& commands);
  void refresh();
  void drawMissing();

  Talk& talk_;
  std::shared_ptr<EnginePool> pool_;
  QListWidget* list_;
  QLineEdit* title_;
  /// The thumbnails, keyed by each slide's JSON without its caption.
  std::map<std::string, QImage> pictures_;
  LatestJob drawing_;
};

}  // namespace fftscope::ui
