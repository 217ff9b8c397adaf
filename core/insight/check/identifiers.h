#pragma once

#include "core/insight/check/findings.h"
#include "core/insight/check/glance.h"

namespace milliard::checking {

/// A column of ids.
struct IdColumn {
    std::string name;
    Glance glance;
    std::vector<Value> sentinels;
    /// Its name or UCD says that it tells the table's rows apart.
    bool isMain = false;
};

/// Going by its UCD or its name, and by whether its numbers are whole.
bool holdsIds(const ColumnInfo& column, const Glance& glance);
/// Not so for those that are marked as the ids of something else, such as a partner or an instrument.
bool mayBeKey(const ColumnInfo& column);
bool isMainId(const ColumnInfo& column);

/// Adds findings and remarks. Blocks.
void findDuplicates(Engine& engine, const TableState& table, std::vector<IdColumn> columns, Findings& findings,
                    const Progress& progress);

} // namespace milliard::checking
