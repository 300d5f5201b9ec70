#pragma once

#include <QMenu>

#include "ui/model/talk.hpp"

namespace fftscope::ui {

/// Every way of getting data into the window: files, drops, examples and the questions that they raise.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(QWidget& window, Document& document, Talk& talk);

  /// `prepare` sets how it is first shown.
  using Preparation = std::function<void(Content&)>;

  void open(const OpenRequest& toOpen, const Preparation& prepare = {});
  /// With the engines that are in use.
  void openFiles(const QStringList& paths);
  void openExample(const std::string& name, const Preparation& prepare = {});
  void stepExample(int steps);

  void chooseFiles();
  void chooseFolder();
  void chooseDumpFolders();
  /// A file for files, and a folder for folders of dumps.
  void chooseReference();
  /// To compare with what is open.
  void chooseResults();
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
                     const std::function<void(DocumentState&, const std::string&)>& amendment);
  void ask(const std::exception_ptr& error);

  QWidget& window_;
  Document& document_;
  Talk& talk_;
  std::vector<std::string> sources_;
  Attempt attempt_;
  /// The last one asked for, which may still be loading.
  std::string example_;
};

}  // namespace fftscope::ui
