#include "core/node/catalogue.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/engine/queried_rows.h"
#include "core/formats/votable/cell_encoder.h"
#include "core/node/http/messages.h"
#include "core/node/settings.h"
#include "core/node/tap/tap_schema.h"
#include "core/query/syntax/tokens.h"

#include <QRegularExpression>
#include <QUrl>

#include <set>

namespace milliard::node {
namespace {

/// Empty unless the name is two plain words with a dot between them.
std::string_view schemaIn(std::string_view name) {
    const std::string_view schema = takeUntil(name, '.');
    return adql::delimited(schema) == schema && adql::delimited(name) == name ? schema : "";
}

void checkNames(const std::vector<TableState>& tables) {
    std::set<std::string> names;
    for (const TableState& table : tables) {
        const std::string name = uppered(table.title);
        if (name.empty() || name.starts_with("TAP_SCHEMA.") || name.starts_with("TAP_UPLOAD.")) {
            fail("a table cannot be named '{}'; give it another name as NAME=SOURCE", table.title);
        }
        if (!names.insert(name).second) {
            fail("two tables are named {}; give one another name as NAME=SOURCE", table.title);
        }
    }
}

/// Clients find a position by its UCDs, where we also go by names.
TableState withPositionLabelled(TableState state, Engine& engine) {
    const Scope scope = state.scope();
    const TableInfo all = withDefinitions(scope);
    const std::array position{std::pair(findColumn(all, Role::RightAscension), "pos.eq.ra;meta.main"),
                              std::pair(findColumn(all, Role::Declination), "pos.eq.dec;meta.main")};
    if (position[0].first == nullptr || position[1].first == nullptr) {
        return state;
    }
    TableRef labelled = state.table;
    for (const auto& [column, ucd] : position) {
        if (column->ucd.empty()) {
            // The degrees of a sexagesimal column have that column's UCD.
            const Expression values = scope.resolve(Expression::named(column->name));
            const ColumnInfo stored =
                scope.describe(values.kind() == Expression::Kind::Name ? values : values.arguments().at(0));
            const LabelEdit label{stored.name, stored.name, stored.unit, ucd, stored.description};
            labelled = engine.derive({Editing{labelled, label}}, {}).table;
        }
    }
    state.table = state.stored = labelled;
    return state;
}

void placeOnSky(PublishedTable& table, Engine& engine, const Progress& progress) {
    const Scope scope = table.state.scope();
    if (usualPosition(scope).empty()) {
        return;
    }
    const SkyColumns& position = table.position.emplace(readSkySide({}, scope, {}).position);
    table.footprint = Footprint::of(engine, table.state.table, position, progress.part(0, 0.3));
    if (table.state.info().rows >= TapSettings::indexedRows) {
        engine.await({table.state.table, {}, SkyIndexRequest{position}}, progress.part(0.3, 1));
        for (PublishedColumn& column : table.columns) {
            column.isIndexed = column.values == position.longitude || column.values == position.latitude;
        }
    }
}

} // namespace

PublishedTable PublishedTable::describe(Engine& engine, TableState state, const Progress& progress) {
    const Scope scope = state.scope();
    const QueriedRows rows(engine, state.table, scope, {state.columns()}, progress);
    const Survey survey = surveyColumns(rows, progress, DataType::UInt64);
    PublishedTable table{std::move(state)};
    for (std::size_t place = 0; place < survey.columns.size(); ++place) {
        const ColumnInfo& column = rows.info().columns[place];
        const votable::CellEncoder field =
            votable::CellEncoder::forTable({.columns = {column}}, {{survey.columns[place]}}).at(0);
        table.columns.push_back({column, field.datatype(), field.arraysize(),
                                 column.type == DataType::Time ? "timestamp" : "",
                                 scope.resolve(Expression::named(column.name)), survey.columns[place]});
    }
    return table;
}

std::string PublishedTable::schema() const {
    return schemaIn(state.title).empty() ? "default_schema" : std::string(schemaIn(state.title));
}

std::string PublishedTable::adqlName() const {
    return schemaIn(state.title).empty() ? adql::delimited(state.title) : state.title;
}

std::string PublishedTable::urlName() const {
    return QUrl::toPercentEncoding(QString::fromStdString(state.title)).toStdString();
}

Catalogue::Catalogue(Engine& engine, const std::vector<TableState>& tables, const Adopt& adopt,
                     const Progress& progress) {
    checkNames(tables);
    std::vector<Footprint> footprints;
    const double share = 1 / static_cast<double>(tables.size());
    for (const TableState& state : tables) {
        const double done = share * static_cast<double>(m_tables.size());
        const Progress part = progress.part(done, done + share);
        PublishedTable& table = m_tables.emplace_back(
            PublishedTable::describe(engine, withPositionLabelled(state, engine), part.part(0, 0.2)));
        placeOnSky(table, engine, part.part(0.2, 1));
        if (table.footprint) {
            footprints.push_back(*table.footprint);
        }
    }
    if (!footprints.empty()) {
        m_coverage = Footprint::unionOf(footprints);
    }
    addTapSchema(m_tables, engine, adopt);
}

const PublishedTable& Catalogue::table(std::string_view name) const {
    static const QRegularExpression quote(R"("("?))");
    const std::string unquoted = QString::fromStdString(std::string(name)).replace(quote, R"(\1)").toStdString();
    for (const std::string_view spelling : {name, std::string_view(unquoted)}) {
        for (const PublishedTable& table : m_tables) {
            if (equalIgnoringCase(table.state.title, spelling) || table.adqlName() == spelling) {
                return table;
            }
        }
    }
    refuse(404, "there is no table {}", shortened(name));
}

const PublishedColumn* Catalogue::findColumn(const TableRef& table, const Expression& values) const {
    for (const PublishedTable& published : m_tables) {
        if (published.state.table == table) {
            const auto found = std::ranges::find(published.columns, values, &PublishedColumn::values);
            return found == published.columns.end() ? nullptr : &*found;
        }
    }
    return nullptr;
}

std::vector<std::string> schemasOf(std::span<const PublishedTable> tables) {
    std::vector<std::string> schemas;
    for (const PublishedTable& table : tables) {
        if (std::ranges::count(schemas, table.schema()) == 0) {
            schemas.push_back(table.schema());
        }
    }
    return schemas;
}

} // namespace milliard::node
