#pragma once

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QVariant>

#include "ui/look/icons.hpp"
#include "ui/look/theme.hpp"

/// Small factories for the labels, buttons and layouts that all panels share.
namespace fftscope::ui {

/// A label that never takes users' text for markup.
inline QLabel* plainLabel(const QString& name, const QString& text = {}) {
  auto* label = new QLabel(text);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  return label;
}

inline QLabel* heading(const QString& text) {
  QLabel* label = plainLabel({}, text);
  QFont font = fontOf(TextStyle::caption);
  font.setWeight(QFont::DemiBold);
  font.setCapitalization(QFont::AllUppercase);
  font.setLetterSpacing(QFont::AbsoluteSpacing, 0.5);
  label->setFont(font);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

/// Gives a control the name by which code finds it, and the one that a screen reader speaks.
template <class Control>
Control* named(Control* control, const QString& name, const QString& spoken) {
  control->setObjectName(name);
  control->setAccessibleName(spoken);
  return control;
}

/// Disables a control and gives the reason as its tool tip. With no reason, it gets its own tip back.
inline void setObstacle(QWidget& control, const QString& reason) {
  if (control.testAttribute(Qt::WA_ForceDisabled) == reason.isEmpty()) {
    const QString tip = control.property("usualTip").toString();
    control.setProperty("usualTip", control.toolTip());
    control.setToolTip(tip);
    control.setEnabled(reason.isEmpty());
  }
  if (!reason.isEmpty()) control.setToolTip(reason);
}

inline QToolButton* toolButton(const QString& name, const QString& text, const QString& hint,
                               bool checkable = false) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(hint);
  button->setCheckable(checkable);
  button->setFocusPolicy(Qt::TabFocus);
  button->setAccessibleName(text.size() > 1 ? text : hint);
  return button;
}

/// A small button that shows only an icon.
inline QToolButton* iconButton(const QString& name, const QString& icon, const QString& hint) {
  QToolButton* button = toolButton(name, {}, hint);
  button->setIcon(iconNamed(icon));
  button->setIconSize({12, 12});
  button->setFixedSize(20, 20);
  button->setAutoRaise(true);
  return button;
}

inline QPushButton* pushButton(const QString& name, const QString& text) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

/// A box that takes the width that it is given, however long its items are.
inline QComboBox* choiceBox(const QString& name, const QString& spoken, const QStringList& items = {}) {
  QComboBox* box = named(new QComboBox, name, spoken);
  box->addItems(items);
  box->setFocusPolicy(Qt::TabFocus);
  box->setMaxVisibleItems(24);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->view()->setMinimumWidth(190);
  return box;
}

/// A layout without margins.
template <class Layout>
Layout* bare(QWidget* owner = nullptr, int spacing = 6) {
  auto* layout = new Layout(owner);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(spacing);
  return layout;
}

}  // namespace fftscope::ui
