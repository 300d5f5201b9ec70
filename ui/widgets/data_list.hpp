#pragma once

#include <QVBoxLayout>

#include "ui/model/data_list_model.hpp"

namespace fftscope::ui {

class DataRow;

/// Every open array as a thumbnail. A click shows it by itself, and its badges say what it is used as.
class DataList : public QWidget {
  Q_OBJECT

 public:
  explicit DataList(DataListModel& dataModel);

  /// The file under the pointer; empty if there is none.
  [[nodiscard]] std::string pointedAt() const;

 Q_SIGNALS:
  void roleWanted(const std::string& source, Role role);

 private:
  void refresh();

  DataListModel& dataModel_;
  QVBoxLayout* column_;
  std::vector<DataRow*> rows_;
};

}  // namespace fftscope::ui
