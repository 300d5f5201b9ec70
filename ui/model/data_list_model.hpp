#pragma once

#include <QImage>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// What an array is used as.
enum class Role { a, b, input, reference };

/// The arrays that are in use, and the files that were opened before them. It keeps their thumbnails, and no
/// values.
class DataListModel : public QObject {
  Q_OBJECT

 public:
  struct Item {
    std::string source;
    QString name;
    /// Its shape and type.
    QString description;
    /// It can be read again from its source, and so be given another role.
    bool isFile = false;
    QImage thumbnail;
    /// The values that the thumbnail is of.
    std::weak_ptr<std::byte> drawn;
  };

  explicit DataListModel(Document& document);

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] bool isInUse(const std::string& source) const;
  [[nodiscard]] bool hasRole(const std::string& source, Role role) const;
  [[nodiscard]] bool busy() const { return drawing_.busy(); }
  /// Gives a file this role. Giving the reference that role again takes it away.
  void assign(const std::string& source, Role role);
  /// Shows one array by itself.
  void view(const std::string& source);

 Q_SIGNALS:
  void changed();

 private:
  void refresh();

  Document& document_;
  std::vector<Item> items_;
  LatestJob drawing_;
};

}  // namespace fftscope::ui
