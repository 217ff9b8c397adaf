#include "core/query/meaning/binder.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>

namespace milliard::adql {

Binder::Binder(const Statement& statement, std::span<const TableState> tables, std::int64_t seed)
    : m_statement(statement), m_tables(tables), m_seed(seed), m_visibleCommonTables(statement.with.size()) {
    // A cross-match adds a column of this name.
    newSymbol("separation", {});
}

Plan Binder::plan() {
    for (auto common = m_statement.with.begin(); common != m_statement.with.end(); ++common) {
        if (std::any_of(m_statement.with.begin(), common,
                        [&](const CommonTable& other) { return common->name.fits(other.name.text); })) {
            throw ExpressionError(fmt::format("WITH defines {} twice", common->name.text), common->name.position);
        }
    }

    const Relation result = bindSubquery(*m_statement.query, nullptr);
    std::vector<ColumnInfo> named(result.fields.size());
    std::ranges::transform(result.fields, named.begin(), [](const Field& field) { return ColumnInfo{field.name}; });
    makeNamesUnique(named);
    Plan made{result.root, {}, m_warnings};
    for (std::size_t index = 0; index < named.size(); ++index) {
        made.columns.push_back({named[index].name, result.fields[index].value.stored()});
    }
    return made;
}

std::string Binder::newSymbol(const std::string& wish, ColumnInfo column) {
    column.name = wish;
    while (!m_placesByLoweredName.try_emplace(lowered(column.name), m_symbols.columns.size()).second) {
        column.name += fmt::format("#{}", m_symbols.columns.size());
    }
    return m_symbols.columns.emplace_back(std::move(column)).name;
}

ColumnInfo Binder::describe(const Expression& expression) const {
    // Compiling against only the columns that it uses keeps a wide table from costing its square.
    TableInfo used;
    for (const std::string& symbol : symbolsIn({&expression, 1})) {
        used.columns.push_back(m_symbols.columns[m_placesByLoweredName.at(lowered(symbol))]);
    }
    return Scope(used).describe(expression);
}

Expression Binder::define(const Expression& expression, const std::string& wish, std::vector<Definition>& definitions) {
    auto known = std::ranges::find(definitions, expression, &Definition::expression);
    if (known == definitions.end()) {
        known = definitions.insert(known, {newSymbol(wish, describe(expression)), expression});
    }
    return Expression::named(known->name).at(expression.position());
}

void Binder::warn(std::string warning) {
    if (std::ranges::count(m_warnings, warning) == 0 && m_warnings.size() < 10) {
        m_warnings.push_back(std::move(warning));
    }
}

void Binder::attach(OperatorPtr& root, std::vector<Attachment>& attachments) {
    for (const Attachment& attachment : std::exchange(attachments, {})) {
        root = Operator::make(attachment.make(root, attachment.condition));
    }
}

bool Binder::isOfTable(const Field& field, std::span<const Name> table) {
    // A file has no schema, so one that the query gives is passed over.
    const auto compared = static_cast<std::ptrdiff_t>(std::min(table.size(), field.table.size()));
    return compared > 0 && std::equal(table.end() - compared, table.end(), field.table.end() - compared,
                                      [](const Name& name, const std::string& part) { return name.fits(part); });
}

const Binder::Field* Binder::findField(const Path& path, const Fields& fields) {
    std::vector<const Field*> found;
    for (const Field& field : fields) {
        if (path.back().fits(field.name) &&
            (path.size() == 1 ? field.reach != Field::Reach::WithItsTable
                              : isOfTable(field, std::span(path).first(path.size() - 1))) &&
            (found.empty() || found[0]->value.parts != field.value.parts)) {
            found.push_back(&field);
        }
    }
    // A table may have both b and B, and then the spelling decides.
    const auto isElsewhere = [&](const Field* field) { return field->table != found[0]->table; };
    const auto isSpelledSo = [&](const Field* field) { return field->name == path.back().text; };
    if (std::ranges::none_of(found, isElsewhere) && std::ranges::count_if(found, isSpelledSo) == 1) {
        return *std::ranges::find_if(found, isSpelledSo);
    }
    if (found.size() > 1) {
        const auto written = [](const Field* field) {
            return (field->table.empty() ? "" : field->table.back() + ".") + field->name;
        };
        throw ExpressionError(
            written(found[0]) == written(found[1])
                ? fmt::format("two columns are named {}", textOf(path))
                : fmt::format("{} could be {} or {}", textOf(path), written(found[0]), written(found[1])),
            path[0].position);
    }
    return found.empty() ? nullptr : found[0];
}

} // namespace milliard::adql
