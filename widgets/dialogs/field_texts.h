#pragma once

#include "widgets/session/session.h"

#include <QComboBox>

namespace milliard {

// What the fields of a CommandDialog start with, and what is taken from them.

/// The column that was last clicked, or else the current view's first axis.
std::string likelyColumn(const Session& session);
/// Or else its first column of integers; empty if it has none.
std::string idColumnOf(const TableState& table);

/// As a word of a script. Throws Error if it is empty.
std::string requiredWord(const std::string& text, std::string_view what);
/// The texts that are not empty.
std::vector<std::string> filledIn(const QList<QComboBox*>& boxes);

} // namespace milliard
