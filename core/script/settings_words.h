#pragma once

#include "core/document/sheet_settings.h"
#include "core/document/words.h"
#include "core/expr/scope.h"

namespace milliard::script {

// Each reads what the settings' script() wrote, as far as the words are its own. They throw Error.

ColumnLook readLook(Words& words, const Scope& scope);
SheetSettings readSheet(Words& words, const Scope& scope);

} // namespace milliard::script
