#include "core/node/tap/tap_schema.h"

#include "core/base/text.h"
#include "core/query/syntax/tokens.h"
#include "core/table/column_builder.h"
#include "core/table/memory_column.h"

namespace milliard::node {
namespace {

/// Empty text is null.
using SchemaRow = std::vector<std::string>;

struct SchemaTable {
    std::string name;
    std::string description;
    /// Those that start with # hold integers.
    std::vector<std::string_view> columns;
    std::vector<ForeignKey> keys;
    std::vector<SchemaRow> rows;

    PublishedTable published(Engine& engine, const Adopt& adopt) const {
        auto table = std::make_shared<Table>();
        table->info = {.name = name, .rows = std::ssize(rows), .description = description};
        for (std::size_t place = 0; place < columns.size(); ++place) {
            const bool isNumber = columns[place].starts_with('#');
            ColumnBuilder cells(table->info.columns.emplace_back(ColumnInfo{
                std::string(columns[place].substr(isNumber)), isNumber ? DataType::Int32 : DataType::String}));
            for (const SchemaRow& row : rows) {
                if (const std::string_view text = row[place]; !text.empty()) {
                    isNumber ? cells.add(*numberIn<std::int32_t>(text)) : cells.add(text);
                }
                cells.endCell();
            }
            table->columns.push_back(std::make_shared<MemoryColumn>(cells.chunk()));
        }
        PublishedTable whole = PublishedTable::describe(engine, {.table = adopt(table), .title = name}, {});
        whole.keys = keys;
        return whole;
    }
};

SchemaRow rowOf(const PublishedTable& table, std::size_t place) {
    const PublishedColumn& column = table.columns[place];
    return {table.adqlName(),
            adql::delimited(column.info.name),
            column.datatype,
            column.arraysize,
            column.xtype,
            numberIn<std::int32_t>(column.arraysize) ? column.arraysize : "",
            column.info.description,
            "",
            column.info.unit,
            column.info.ucd,
            column.isIndexed ? "1" : "0",
            "1",
            table.isOfTapSchema() ? "1" : "0",
            std::to_string(place)};
}

} // namespace

void addTapSchema(std::vector<PublishedTable>& tables, Engine& engine, const Adopt& adopt) {
    SchemaTable schemas{
        "TAP_SCHEMA.schemas", "The schemas of this service", {"schema_name", "utype", "description", "#schema_index"}};
    SchemaTable names{"TAP_SCHEMA.tables",
                      "The tables of this service",
                      {"schema_name", "table_name", "table_type", "utype", "description", "#table_index"},
                      {{"schema_name", schemas.name, "schema_name"}}};
    SchemaTable columns{"TAP_SCHEMA.columns",
                        "The columns of those tables",
                        {"table_name", "column_name", "datatype", "arraysize", "xtype", "#size", "description", "utype",
                         "unit", "ucd", "#indexed", "#principal", "#std", "#column_index"},
                        {{"table_name", names.name, "table_name"}}};
    SchemaTable keys{"TAP_SCHEMA.keys",
                     "The foreign keys between those tables",
                     {"key_id", "from_table", "target_table", "description", "utype"},
                     {{"from_table", names.name, "table_name"}, {"target_table", names.name, "table_name"}}};
    SchemaTable keyColumns{"TAP_SCHEMA.key_columns",
                           "The columns of those keys",
                           {"key_id", "from_column", "target_column"},
                           {{"key_id", keys.name, "key_id"}}};

    const std::size_t given = tables.size();
    // They describe themselves, and their rows decide whether their text is ASCII. So the second round finds that out,
    // and the third says it.
    for (int round = 0; round < 3; ++round) {
        for (SchemaTable* table : {&schemas, &names, &columns, &keys, &keyColumns}) {
            table->rows.clear();
        }
        for (const std::string& schema : schemasOf(tables)) {
            schemas.rows.push_back({schema, "", "", std::to_string(schemas.rows.size())});
        }
        for (const PublishedTable& table : tables) {
            names.rows.push_back({table.schema(), table.adqlName(), "table", "", table.state.info().description,
                                  std::to_string(names.rows.size())});
            for (std::size_t place = 0; place < table.columns.size(); ++place) {
                columns.rows.push_back(rowOf(table, place));
            }
            for (const ForeignKey& key : table.keys) {
                const std::string id = table.adqlName() + "." + key.column;
                keys.rows.push_back({id, table.adqlName(), key.targetTable, "", ""});
                keyColumns.rows.push_back({id, key.column, key.targetColumn});
            }
        }
        tables.resize(given);
        for (const SchemaTable* table : {&schemas, &names, &columns, &keys, &keyColumns}) {
            tables.push_back(table->published(engine, adopt));
        }
    }
}

} // namespace milliard::node
