#pragma once

#include <QWidget>

#include "core/formats/source.hpp"

/// Dialogs that return at once, and call back only if they are accepted.
namespace fftscope::ui {

/// Each answers with the items to add to the source.
void askForVariable(QWidget* parent, const WhichVariable& question,
                    const std::function<void(const std::string&)>& answer);
void askForLayout(QWidget* parent, const WhichLayout& question,
                  const std::function<void(const std::string&)>& answer);

void askForFiles(QWidget* parent, const QString& title, bool several,
                 const std::function<void(const QStringList&)>& answer);
void askForFolder(QWidget* parent, const QString& title,
                  const std::function<void(const QStringList&)>& answer);
/// One filter for each format that can hold an array's values.
QStringList writableFilters();
/// A name without an extension gets that of the chosen filter.
void askWhereToSave(QWidget* parent, const QString& title, const QStringList& filters,
                    const std::function<void(const QString&)>& answer);

}  // namespace fftscope::ui
