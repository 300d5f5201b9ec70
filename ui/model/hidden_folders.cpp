#include "ui/model/hidden_folders.hpp"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace fftscope::ui {
namespace {

bool isDigest(const QString& name) { return QRegularExpression("^#[0-9a-f]{6}$").match(name).hasMatch(); }

}  // namespace

QString digestOf(const QString& name) {
  return "#" + QString::fromLatin1(
                   QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256).left(3).toHex());
}

QString withFoldersHidden(const QString& path) {
  QStringList parts = path.split('/');
  for (qsizetype i = 0; i + 1 < parts.size(); ++i) {
    if (parts[i] != ".." && !isDigest(parts[i])) parts[i] = digestOf(parts[i]);
  }
  return parts.join('/');
}

QString withFoldersFound(const QString& path, const QDir& start) {
  QString place = QDir::isAbsolutePath(path) ? QDir::rootPath() : start.absolutePath();
  for (const QString& part : path.split('/', Qt::SkipEmptyParts)) {
    const QDir folder(place);
    QStringList names;
    if (isDigest(part)) names = folder.entryList(QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot);
    names.removeIf([&](const QString& name) { return digestOf(name) != part; });
    place = QDir::cleanPath(folder.filePath(names.size() == 1 ? names.front() : part));
  }
  return place;
}

}  // namespace fftscope::ui
