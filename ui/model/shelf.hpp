#pragma once

#include <QImage>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// What an array is used as.
enum class Role { a, b, input, reference };

/// The arrays that are in use, and the files that were opened before them. It keeps their thumbnails, and no
/// values.
class Shelf : public QObject {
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

  explicit Shelf(Document& document);

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] bool isInUse(const std::string& source) const;
  [[nodiscard]] bool hasRole(const std::string& source, Role role) const;
  [[nodiscard]] bool busy() const { return drawing_.busy(); }
  /// Uses a file so from now on. If it is the reference already, it ceases to be.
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
