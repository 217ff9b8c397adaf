#pragma once

#include <QComboBox>
#include <QLineEdit>

// `name` is what a screen reader calls a field.
namespace milliard {

inline QLineEdit* textField(const QString& name, const QString& initial, const QString& hint) {
    auto* field = new QLineEdit(initial);
    field->setAccessibleName(name);
    field->setPlaceholderText(hint);
    return field;
}

/// It asks for the width of so many `letters`, however long its items are.
inline QComboBox* choiceField(const QString& name, const QStringList& items, int letters) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(letters);
    box->addItems(items);
    return box;
}

} // namespace milliard
