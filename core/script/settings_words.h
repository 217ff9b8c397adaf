#pragma once

#include "core/document/navigation.h"
#include "core/document/sheet_settings.h"
#include "core/expr/scope.h"
#include "core/script/words.h"

namespace milliard::script {

// Each reads what the settings' script() wrote, as far as the words are its own. They throw Error.

/// After the word `density` or `histogram`.
ViewSettings readView(Words& words, ViewSettings::Kind kind, const Scope& scope);
void readRanges(Words& words, const ViewSettings& view, Navigation& navigation);
ColumnLook readLook(Words& words, const Scope& scope);
SheetSettings readSheet(Words& words, const Scope& scope);

} // namespace milliard::script
