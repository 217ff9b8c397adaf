#include "core/document/degree_columns.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/sky/sexagesimal.h"

#include <algorithm>

namespace milliard {
namespace {

struct Angles {
    std::size_t texts = 0;
    std::size_t sexagesimal = 0;
    std::size_t beyondHours = 0;
    bool hasDegreeMarks = false;

    void add(std::string_view text) {
        ++texts;
        if (const std::optional<double> angle = parseSexagesimal(text); angle && !numberIn<double>(text)) {
            ++sexagesimal;
            beyondHours += std::abs(*angle) > 24 ? 1 : 0;
            hasDegreeMarks =
                hasDegreeMarks || text.find('d') != std::string_view::npos || text.find("°") != std::string_view::npos;
        }
    }

    /// A stray cell does not turn all the others into degrees.
    bool fitHours() const { return beyondHours <= std::max<std::size_t>(sexagesimal / 100, sexagesimal >= 10 ? 1 : 0); }
};

Angles firstAngles(Engine& engine, const TableRef& table, const Expression& column, const Progress& progress) {
    constexpr std::int64_t sampledRows = 2000;
    Angles angles;
    engine.await({table, {}, RowsRequest{{column}, 0, sampledRows}}, progress, [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            if (!batch.columns[0].isNull(row)) {
                angles.add(batch.columns[0].values<std::string_view>()[row]);
            }
        }
    });
    return angles;
}

} // namespace

std::vector<Definition> degreeColumns(Engine& engine, const TableRef& table, const Progress& progress) {
    const std::vector<ColumnInfo>& columns = table->info().columns;
    std::vector<Definition> found;
    for (const ColumnInfo& column : columns) {
        if (column.type != DataType::String || column.isArray() || !column.isReadable()) {
            continue;
        }
        const std::string unit = lowered(column.unit);
        const bool saysHours = unit.find("h:m") != std::string::npos || unit == "hms" || unit == "hourangle";
        const bool saysDegrees = unit.find("d:m") != std::string::npos || unit == "dms";
        const std::optional<Role> role = coordinateRole(column);
        const std::string name = column.name + "_deg";
        const auto isTaken = [&](const ColumnInfo& other) { return equalIgnoringCase(other.name, name); };
        // Hours can be a time of day, too.
        if ((!role && !saysDegrees) || std::ranges::any_of(columns, isTaken)) {
            continue;
        }
        const Angles angles = firstAngles(engine, table, Expression::named(column.name), progress);
        if (angles.sexagesimal > 0 && 10 * angles.sexagesimal >= 9 * angles.texts) {
            const bool isHours = saysHours || (role == Role::RightAscension && !saysDegrees && !angles.hasDegreeMarks &&
                                               angles.fitHours());
            found.push_back({name, Expression::call(isHours ? "hms" : "dms", {Expression::named(column.name)})});
        }
    }
    return found;
}

} // namespace milliard
