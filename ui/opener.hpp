#pragma once

#include <QMenu>

#include "ui/model/data_list_model.hpp"
#include "ui/model/talk.hpp"

namespace fftscope::ui {

/// Every way of getting data into the window: files, drops, examples and the questions that they raise.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(QWidget& window, Document& document, Talk& talk, DataListModel& dataModel);

  /// `prepare` sets how it is first shown.
  using Preparation = std::function<void(Content&)>;

  void open(const OpenRequest& toOpen, const Preparation& prepare = {});
  /// Keeps the engines that are in use. If `runs` is set, a lone file is convolved and not only viewed.
  void openFiles(const QStringList& paths, bool runs = false);
  void openExample(const std::string& name, const Preparation& prepare = {});
  void stepExample(int steps);

  void take(const Offer& offer);
  void useAs(const std::string& source, Role role);

  void chooseFiles();
  /// The chosen file is convolved at once.
  void chooseImage();
  /// The user may choose both at once, or one after the other.
  void chooseTwoResults();
  void chooseFolder();
  void chooseDumpFolders();
  /// Asks for a file, or for a folder if a series is open.
  void chooseReference();
  /// The chosen results are compared with what is open.
  void chooseResults();
  void chooseInput();
  void chooseKernel(Domain domain);
  void chooseSide(std::size_t side);
  void chooseLibrary(std::size_t side);

  void fillRecent(QMenu& menu);

 Q_SIGNALS:
  /// One or two programs were opened, of which neither has been run.
  void programsGiven(const QStringList& paths);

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
  DataListModel& dataModel_;
  std::vector<std::string> sources_;
  Attempt attempt_;
  /// The example that was last asked for, which may still be loading.
  std::string example_;
};

QStringList localFilesIn(const QMimeData& data);

}  // namespace fftscope::ui
