#include "widgets/workbench/sheet_columns.h"

#include "core/document/cell_format.h"
#include "widgets/look/wording.h"

#include <QRegularExpression>

#include <set>

namespace milliard {

std::vector<Expression> SheetColumn::expressions() const {
    std::vector all{value};
    for (const std::optional<Expression>& partner : {look.error, look.upperLimit}) {
        if (partner) {
            all.push_back(*partner);
        }
    }
    return all;
}

std::vector<SheetColumn> sheetColumnsOf(const TableState& table) {
    const Scope scope = table.scope();
    std::map<std::string, SheetColumn> byName;
    std::vector<std::string> names;
    for (const ColumnInfo& column : table.info().columns) {
        if (column.isReadable()) {
            byName[names.emplace_back(column.name)] = {.info = column, .value = Expression::named(column.name)};
        }
    }
    for (const Definition& column : table.virtualColumns) {
        byName[names.emplace_back(column.name)] = {.info = scope.describe(Expression::named(column.name)),
                                                   .value = scope.resolve(column.expression),
                                                   .isStored = false};
    }
    const std::set hidden(table.sheet.hidden.begin(), table.sheet.hidden.end());
    std::vector<SheetColumn> shown;
    for (const std::string& name : table.sheet.arranged(names)) {
        if (hidden.contains(name)) {
            continue;
        }
        SheetColumn& column = shown.emplace_back(std::move(byName[name]));
        column.look = table.lookOf(name);
        if (std::optional<Expression>& error = column.look.error) {
            const std::string unit = scope.describe(*error).unit;
            column.errorUnit = column.info.unit.empty() || unit == column.info.unit ? "" : unit;
            error = scope.resolve(*error);
        }
        if (std::optional<Expression>& limit = column.look.upperLimit) {
            limit = scope.resolve(Expression::call("is true", {*limit}));
        }
    }
    return shown;
}

QString copiedCell(QString text) {
    static const QRegularExpression formula(R"(^\s*[=@+-])");
    static const QRegularExpression needsQuotes("[\\t\\r\\n\"]");
    bool isNumber = false;
    if (text.toDouble(&isNumber); !isNumber && text.contains(formula)) {
        text.prepend('\'');
    }
    return text.contains(needsQuotes) ? '"' + text.replace("\"", "\"\"") + '"' : text;
}

QString copiedText(const Batch& values, std::span<const SheetColumn> columns, bool withNames) {
    QStringList lines;
    QStringList cells;
    for (const SheetColumn& column : columns.first(withNames ? columns.size() : 0)) {
        cells << copiedCell(qt(column.info.name));
    }
    if (withNames) {
        lines << cells.join('\t');
    }
    for (std::size_t row = 0; row < values.rows; ++row) {
        cells.clear();
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const ColumnInfo& info = columns[index].info;
            const QString text = !info.isArray() && values.columns[index].isNull(row)
                                     ? ""
                                     : qt(exactText(values.columns[index], row, info, info.valuesPerRow()));
            cells << (info.type == DataType::String ? copiedCell(text) : text);
        }
        lines << cells.join('\t');
    }
    return lines.join('\n');
}

} // namespace milliard
