#include "app/python/native/rankings.h"

#include "app/python/native/arrays.h"
#include "app/python/native/reading.h"
#include "core/expr/compile.h"
#include "core/insight/ranking/wording.h"

#include <pybind11/stl.h>

namespace milliard::python {
namespace {

constexpr std::size_t reportedEntries = 12;

std::vector<Expression> rankedAmong(const TableState& state, const std::optional<Texts>& columns) {
    std::vector<Expression> among;
    for (const Definition& column : columns ? columnsFor(state, columns) : std::vector<Definition>()) {
        among.push_back(column.expression);
    }
    return among;
}

py::tuple fieldsOfSpecialColumn(const ranking::SpecialColumn& column) {
    py::list texts;
    for (const std::string& text : column.texts) {
        texts.append(textOf(text));
    }
    return py::make_tuple(textOf(column.subject.name), column.score, static_cast<int>(column.standing), column.edges,
                          texts, py::make_tuple(column.selected.counts, column.selected.nulls),
                          py::make_tuple(column.rest.counts, column.rest.nulls));
}

py::list fieldsOfPlanes(std::span<const ranking::RankedPlane> planes) {
    py::list fields;
    for (const ranking::RankedPlane& plane : planes) {
        fields.append(
            py::make_tuple(textOf(plane.x.name), textOf(plane.y.name), plane.bits, plane.correlation, plane.rows));
    }
    return fields;
}

} // namespace

py::dict rankSpecial(const TableState& state, const std::string& condition, const std::optional<Texts>& columns) {
    const Scope scope = state.scope();
    const Expression rows = readNameOrFormula(scope, condition);
    within(condition, [&] { return compileCondition(scope.resolve(rows), scope.table()); });
    const std::vector<Expression> among = rankedAmong(state, columns);
    const ranking::Special special = released([&](const Call& call) {
        return ranking::findSpecial({call.engine, call.executor, state}, rows, among, call.progress);
    });
    py::list ranked;
    for (const ranking::SpecialColumn& column : special.columns) {
        ranked.append(fieldsOfSpecialColumn(column));
    }
    py::list pairs;
    for (const ranking::SpecialPair& pair : special.pairs) {
        pairs.append(py::make_tuple(textOf(pair.x.name), textOf(pair.y.name), pair.score, pair.gain));
    }
    return py::dict(py::arg("selected") = special.selectedRows, py::arg("rest") = special.restRows,
                    py::arg("columns") = ranked, py::arg("pairs") = pairs,
                    py::arg("report") = textOf(reportOn(special, reportedEntries)));
}

py::dict rankPlanes(const TableState& state, const std::optional<Texts>& columns) {
    const std::vector<Expression> among = rankedAmong(state, columns);
    const ranking::RankedPlanes ranked = released([&](const Call& call) {
        return ranking::findPlanes({call.engine, call.executor, state}, state.where(), among, call.progress);
    });
    return py::dict(py::arg("rows") = ranked.rows, py::arg("sampled") = ranked.sampledRows,
                    py::arg("planes") = fieldsOfPlanes(ranked.planes),
                    py::arg("copies") = fieldsOfPlanes(ranked.copies),
                    py::arg("report") = textOf(reportOn(ranked, reportedEntries)));
}

} // namespace milliard::python
