#pragma once

#include "core/document/workspace.h"
#include "core/formats/survey.h"
#include "core/node/footprint.h"

namespace milliard::node {

/// Makes a table that the node has put together known to the engine.
using Adopt = std::function<TableRef(std::shared_ptr<const Table>)>;

/// A column as a result's FIELD will describe it.
struct PublishedColumn {
    ColumnInfo info;
    std::string datatype;
    std::string arraysize;
    std::string xtype;
    /// Resolved.
    Expression values;
    ColumnSurvey survey;
    bool isIndexed = false;
};

struct ForeignKey {
    std::string column;
    std::string targetTable;
    std::string targetColumn;
};

struct PublishedTable {
    /// Its title is its name, with its schema if it has one, and without quotes.
    TableState state;
    std::vector<PublishedColumn> columns;
    /// In ICRS degrees.
    std::optional<SkyColumns> position;
    std::optional<Footprint> footprint;
    std::vector<ForeignKey> keys;

    /// Blocks while it looks at the text columns. Throws Error and Cancelled.
    static PublishedTable describe(Engine& engine, TableState state, const Progress& progress);

    std::string schema() const;
    /// As a query must write it.
    std::string adqlName() const;
    /// As a part of a URL.
    std::string urlName() const;
    bool isOfTapSchema() const { return schema() == "TAP_SCHEMA"; }
};

/// All that a node offers: the tables that it was given, and then those of TAP_SCHEMA.
class Catalogue {
public:
    /// Blocks while it finds footprints and builds sky indexes. Throws Error and Cancelled.
    Catalogue(Engine& engine, const std::vector<TableState>& tables, const Adopt& adopt, const Progress& progress);

    const std::vector<PublishedTable>& tables() const { return m_tables; }
    /// Of all tables that have one.
    const std::optional<Footprint>& coverage() const { return m_coverage; }
    /// By its name with or without quotes, in any case. Throws Refusal.
    const PublishedTable& table(std::string_view name) const;
    /// Null unless the values are those of a published column.
    const PublishedColumn* findColumn(const TableRef& table, const Expression& values) const;

private:
    std::vector<PublishedTable> m_tables;
    std::optional<Footprint> m_coverage;
};

/// Each once, in the order of the tables.
std::vector<std::string> schemasOf(std::span<const PublishedTable> tables);

} // namespace milliard::node
