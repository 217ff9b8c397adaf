#pragma once

#include <QMenu>

namespace milliard {

/// Makes each entry's underlined letter choose it. Features name their actions without knowing their neighbours, so an
/// entry whose letter is taken gets another; and while a menu is open, a letter is no tool's shortcut.
void settleMnemonics(const QList<QMenu*>& menus);

} // namespace milliard
