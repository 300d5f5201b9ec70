#pragma once

#include <QDir>

/// A saved talk must find its data again without revealing the names of folders, so it stores a short digest
/// of each.
namespace fftscope::ui {

/// "#1a2b3c". It tells a name from its neighbours, and is too short to give the name away.
QString digestOf(const QString& name);

/// A relative path with a digest for each folder.
QString withFoldersHidden(const QString& path);
/// The absolute path that such a path, or a plain one, leads to from `start`. A digest that fits no folder,
/// or several, stays as it is.
QString withFoldersFound(const QString& path, const QDir& start);

}  // namespace fftscope::ui
