#include "widgets/controls/small_widgets.h"

#include "widgets/look/icons.h"

#include <QAction>

namespace milliard {
namespace {

QToolButton* bareButton(const QString& name) {
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setIconSize({16, 16});
    button->setFocusPolicy(Qt::TabFocus);
    button->setAccessibleName(name);
    return button;
}

} // namespace

QToolButton* iconButton(QAction* action) {
    QToolButton* button = bareButton(action->iconText());
    button->setDefaultAction(action);
    return button;
}

QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick) {
    QToolButton* button = bareButton(name);
    button->setIcon(themedIcon(icon));
    button->setToolTip(name);
    QObject::connect(button, &QToolButton::clicked, button, std::move(onClick));
    return button;
}

QPushButton* plainButton(const QString& text, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* faintLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace milliard
