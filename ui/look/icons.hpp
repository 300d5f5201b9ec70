#pragma once

#include <QIcon>

#include "core/verdict/rule.hpp"

namespace fftscope::ui {

/// One of the Bootstrap Icons that ui/CMakeLists.txt lists. Without a colour, it has that of the theme's
/// text.
QIcon iconNamed(const QString& name, const QColor& colour = {});
/// A shape of its own for each verdict, and an hourglass for none.
QIcon verdictIcon(std::optional<Verdict> verdict);

}  // namespace fftscope::ui
