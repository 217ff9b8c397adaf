#pragma once

#include "core/document/navigation.h"
#include "core/document/workspace.h"
#include "core/script/words.h"

namespace milliard::script {

// Each reads what the settings' script() wrote, as far as the words are its own. They throw Error.

/// Reads the word that names a table.
using TableReader = std::function<const TableState&()>;

/// After the word for its kind.
ViewSettings readView(Words& words, ViewSettings::Kind kind, const Scope& scope, const TableReader& readTable);
/// After the word `layer`.
LayerSettings readLayer(Words& words, const Scope& scope, const TableReader& readTable);
void readRanges(Words& words, const ViewSettings& view, Navigation& navigation);

} // namespace milliard::script
