#pragma once

#include "core/document/workspace.h"

#include <QString>

namespace milliard {

/// A column of the browser. Its expressions are resolved.
struct SheetColumn {
    ColumnInfo info;
    ColumnLook look;
    Expression value;
    bool isStored = true;
    /// Empty unless it differs from the value's.
    std::string errorUnit;

    /// Those that it takes to show a cell.
    std::vector<Expression> expressions() const;
};

/// The ones that are shown, in their order.
std::vector<SheetColumn> sheetColumnsOf(const TableState& table);

/// The rows as lines of cells parted by tabs, at full precision, for a spreadsheet to paste.
QString copiedText(const Batch& values, std::span<const SheetColumn> columns, bool withNames);

/// Text as one such cell, which no spreadsheet takes for a formula.
QString copiedCell(QString text);

} // namespace milliard
