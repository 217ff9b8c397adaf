#include "core/node/cone.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/node/xml_text.h"

namespace milliard::node {
namespace {

Expression degreesIn(const Form& form, const std::string& name, double least, double most) {
    const std::optional<std::string> text = form.find(name);
    const double angle = numberIn<double>(text.value_or("")).value_or(NAN);
    if (!(angle >= least && angle <= most)) {
        refuse(400, "{} must be given in decimal degrees, from {} to {}", name, least, most);
    }
    return Expression::literal(angle);
}

const ColumnInfo* mainIdentifier(const TableInfo& table) {
    const ColumnInfo* first = nullptr;
    for (const ColumnInfo& column : table.columns) {
        if (isIdentifier(column) && column.isReadable() && !column.isArray()) {
            if (lowered(column.ucd).find("main") != std::string::npos) {
                return &column;
            }
            first = first != nullptr ? first : &column;
        }
    }
    return first;
}

} // namespace

Response searchCone(const PublishedTable& table, const Form& form, std::int64_t mostRows, Engine& engine,
                    const Spooler& spooler, const Progress& progress) {
    const SkyColumns& position = *table.position;
    const Expression distance =
        Expression::call("separation", {position.longitude, position.latitude, degreesIn(form, "RA", -360, 360),
                                        degreesIn(form, "DEC", -90, 90)});
    const Expression radius = degreesIn(form, "SR", 0, 180);
    const Delivery delivery = Delivery::of(form, mostRows, "xml");

    const Scope scope = table.state.scope();
    Sorting result{{table.state.table, Expression::call("<=", {distance, radius})}};
    // A radius of 0 asks only for the columns.
    result.limit = toDouble(radius.value()) == 0 ? 0 : result.limit;
    std::vector<Definition>& columns = result.from.columns;
    for (const Definition& column : table.state.columns()) {
        columns.push_back({column.name, scope.resolve(column.expression)});
    }

    // The standard wants an id as text and a position as doubles, under UCDs of its own time.
    std::map<std::string, std::string> ucds;
    const auto offer = [&](const Expression& values, DataType type, const std::string& stem, const std::string& ucd) {
        auto column = std::ranges::find(columns, values, &Definition::expression);
        if (column == columns.end()) {
            column = columns.insert(column, {table.state.unusedName(stem), values});
        }
        const ColumnInfo stored = Scope(result.from.table->info()).describe(values);
        if (type == DataType::String && stored.type != type) {
            column->expression = Expression::call("text", {values});
        } else if (type == DataType::Float64 && (stored.type != type || values.kind() != Expression::Kind::Name)) {
            column->expression = Expression::call(
                "with_unit", {Expression::call("float", {values}), Expression::literal(std::string("deg"))});
        }
        ucds[column->name] = ucd;
    };
    const ColumnInfo* identifier = mainIdentifier(table.state.info());
    const std::string id = identifier != nullptr ? identifier->name : table.state.unusedName("row");
    if (identifier == nullptr) {
        result.from.table = engine.derive({Numbering{table.state.table, id}}, progress).table;
    }
    offer(Expression::named(id), DataType::String, "row", "ID_MAIN");
    offer(position.longitude, DataType::Float64, "ra", "POS_EQ_RA_MAIN");
    offer(position.latitude, DataType::Float64, "dec", "POS_EQ_DEC_MAIN");

    if (form.find("VERB") == "1") {
        std::erase_if(columns, [&](const Definition& column) { return !ucds.contains(column.name); });
    }
    return spooler.spool(result, delivery, {}, progress, ucds);
}

Response coneError(const Refusal& refusal) {
    XmlText xml("VOTABLE", {}, {{"version", "1.4"}, {"xmlns", "http://www.ivoa.net/xml/VOTable/v1.3"}});
    xml.leaf("INFO", refusal.what(), {{"ID", "Error"}, {"name", "Error"}, {"value", refusal.what()}}).open("RESOURCE");
    // Its clients look for a fault of their own in the document, and not in the status.
    return {xml.finish().text, "text/xml", refusal.status() == 400 ? 200 : refusal.status()};
}

} // namespace milliard::node
