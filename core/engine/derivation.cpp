#include "core/engine/derivation.h"

namespace milliard {

TableRef withoutEdits(TableRef table) {
    while (const auto* editing = Derivation::of<Editing>(*table)) {
        table = editing->table;
    }
    return table;
}

} // namespace milliard
