#include "core/remote/tap/query_builder.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/query/syntax/tokens.h"

#include <fmt/ranges.h>

#include "core/document/sky_columns.h"
#include "core/query/syntax/printer.h"
#include <cmath>

namespace milliard::remote {
namespace {

bool holdsText(const ArchiveColumn& column) {
    const std::string type = lowered(column.type);
    return type.find("char") != std::string::npos || type.find("time") != std::string::npos || type.ends_with("clob");
}

std::string conditionText(const QueryWish::Condition& condition, const std::string& qualifier) {
    std::string start = fmt::format("{}{} {}", qualifier, condition.column.name, condition.comparison);
    if (condition.comparison.starts_with("IS")) {
        return start;
    }
    if (holdsText(condition.column) || condition.comparison == "LIKE") {
        return start + " " + adql::quotedText(condition.value);
    }
    if (!std::isfinite(numberIn<double>(condition.value).value_or(NAN))) {
        fail("{} holds numbers, and '{}' is none", condition.column.name, shortened(condition.value));
    }
    return fmt::format("{} {}", start, trimmed(condition.value));
}

std::string pointOf(const QueryWish& wish, const std::string& qualifier) {
    TableInfo table;
    for (const ArchiveColumn& column : wish.columns) {
        table.columns.push_back({adql::tokenise(column.name)[0].text,
                                 holdsText(column) ? DataType::String : DataType::Float64, column.unit, column.ucd});
    }
    const ColumnInfo* longitude = findColumn(table, Role::RightAscension);
    const ColumnInfo* latitude = findColumn(table, Role::Declination);
    if (longitude == nullptr || latitude == nullptr) {
        fail("the table {} has no columns that look like right ascension and declination", wish.table);
    }
    const auto inDegrees = [&](const ColumnInfo* column) {
        const std::string name = qualifier + wish.columns[column - table.columns.data()].name;
        const double scale = arcsecInAngle(column->unit).value_or(3600) / 3600;
        return scale == 1 ? name : name + " * " + adql::realText(scale);
    };
    return fmt::format("POINT('ICRS', {}, {})", inDegrees(longitude), inDegrees(latitude));
}

} // namespace

std::string queryFor(const QueryWish& wish) {
    const std::string qualifier = wish.match ? "t." : "";
    const bool isFederated = wish.match && !wish.match->radius;
    std::string items =
        wish.chosen.empty() ? qualifier + "*" : qualifier + fmt::format("{}", fmt::join(wish.chosen, ", " + qualifier));
    std::string from = wish.table;
    std::vector<std::string> conditions;
    if (isFederated) {
        items += ", m.*, xmatch";
        from = fmt::format("{}:{} AS t, {} AS m", adql::delimited(wish.match->node), from,
                           adql::delimited(wish.match->name));
        conditions.push_back(fmt::format("XMATCH(t, m) < {}", wish.match->threshold));
    } else if (wish.match) {
        items += ", m.*";
        from =
            fmt::format("TAP_UPLOAD.{} AS m\nJOIN {} AS t\n  ON 1 = CONTAINS({}, CIRCLE('ICRS', m.{}, m.{}, {:.8g}))",
                        wish.match->name, from, pointOf(wish, qualifier), adql::delimited(wish.match->position[0]),
                        adql::delimited(wish.match->position[1]), wish.match->radius.value_or(0));
    }
    if (const std::optional<QueryWish::Cone>& cone = wish.cone) {
        conditions.push_back(isFederated ? fmt::format("REGION('CIRCLE ICRS {:.10g} {:.10g} {:.8g}')",
                                                       cone->centre.longitude, cone->centre.latitude, cone->radius)
                                         : fmt::format("1 = CONTAINS({}, CIRCLE('ICRS', {:.10g}, {:.10g}, {:.8g}))",
                                                       pointOf(wish, qualifier), cone->centre.longitude,
                                                       cone->centre.latitude, cone->radius));
    }
    for (const QueryWish::Condition& condition : wish.conditions) {
        conditions.push_back(conditionText(condition, qualifier));
    }
    return fmt::format("SELECT {}{}\nFROM {}{}{}", wish.top ? fmt::format("TOP {} ", *wish.top) : "", items, from,
                       conditions.empty() ? "" : "\nWHERE ", fmt::join(conditions, "\n  AND "));
}

} // namespace milliard::remote
