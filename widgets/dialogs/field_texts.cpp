#include "widgets/dialogs/field_texts.h"

#include "core/document/column_roles.h"
#include "widgets/dialogs/command_dialog.h"

namespace milliard {

std::string likelyColumn(const Session& session) {
    const bool isHere = std::ranges::count(session.table()->columns(), session.column(), &Definition::name) > 0;
    return isHere ? quotedName(session.column()) : session.view() != nullptr ? session.view()->x.expression.text() : "";
}

std::string idColumnOf(const TableState& table) {
    const std::vector<ColumnInfo>& columns = table.info().columns;
    auto found = std::ranges::find_if(columns, isIdentifier);
    found = found != columns.end() ? found : std::ranges::find_if(columns, isInteger, &ColumnInfo::type);
    return found != columns.end() ? found->name : "";
}

std::string requiredWord(const std::string& text, std::string_view what) {
    if (text.empty()) {
        fail("a {} is needed", what);
    }
    return scriptWord(text);
}

std::vector<std::string> filledIn(const QList<QComboBox*>& boxes) {
    std::vector<std::string> texts;
    for (const QComboBox* box : boxes) {
        if (!textOf(box).empty()) {
            texts.push_back(textOf(box));
        }
    }
    return texts;
}

} // namespace milliard
