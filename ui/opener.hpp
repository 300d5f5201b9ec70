#pragma once

#include <QMenu>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// Every way of getting data into the window: files, drops, examples and the questions that they raise.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(QWidget& window, Document& document);

  void open(const Wish& wish, std::optional<Stage> stage = {});
  /// With the engines that are in use.
  void openFiles(const QStringList& paths);
  void openExample(std::size_t index, std::optional<Stage> stage = {});
  void stepExample(int steps);

  void chooseFiles();
  void chooseFolder();
  void chooseInput();
  void chooseKernel(Domain domain);
  void chooseSide(std::size_t side);
  void chooseLibrary(std::size_t side);

  void fillRecent(QMenu& menu);
  void fillExamples(QMenu& menu);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  using Attempt = std::function<void(const std::vector<std::string>&)>;

  /// Makes the attempt, and again with more items if a file needs a variable or a layout chosen.
  void attempt(std::vector<std::string> sources, Attempt action);
  void amendWithFile(const QString& title,
                     const std::function<void(Opening&, const std::string&)>& amendment);
  void ask(const std::exception_ptr& error);

  QWidget& window_;
  Document& document_;
  std::vector<std::string> sources_;
  Attempt attempt_;
  std::size_t example_ = 0;
};

}  // namespace fftscope::ui
