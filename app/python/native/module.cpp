#include "app/python/native/checking.h"
#include "app/python/native/clumps.h"
#include "app/python/native/own_columns.h"
#include "app/python/native/rankings.h"
#include "app/python/native/tables.h"

#include "app/python/native/learning.h"
#include <pybind11/stl.h>

namespace milliard::python {
namespace {

py::list labelsOfColumns(const TableState& state, const std::optional<Texts>& expressions) {
    const Scope scope = state.scope();
    py::list labels;
    for (const Definition& column : columnsFor(state, expressions)) {
        labels.append(labelsOf(scope.describe(column.expression)));
    }
    return labels;
}

py::list warningsOf(const TableState& state) {
    py::list warnings;
    for (const std::string& warning : state.warnings) {
        warnings.append(textOf(warning));
    }
    return warnings;
}

void defineError(py::module_& native) {
    static PyObject* const type = PyErr_NewExceptionWithDoc(
        "milliard.Error", "Trouble with a source, an expression or a query. It names the place and the cause.", nullptr,
        nullptr);
    native.attr("Error") = py::handle(type);
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const Error& error) {
            PyErr_SetObject(type, textOf(error.what()).ptr());
        }
    });
}

} // namespace

PYBIND11_MODULE(_native, native) {
    defineError(native);
    native.attr("version") = MILLIARD_VERSION;
    native.def("open", openTable).def("in_memory", tableInMemory).def("query", runQuery).def("end_calls", endCalls);
    native.def("quoted", quotedName);
    py::class_<TableState>(native, "State")
        .def("name", [](const TableState& state) { return textOf(state.title); })
        .def("warnings", warningsOf)
        .def("has_row_numbers", [](const TableState& state) { return state.table->abilities().hasRowNumbers; })
        .def("is_here", [](const TableState& state) { return state.table->abilities().isHere; })
        .def("labels", labelsOfColumns)
        .def("require_unused", requireUnusedName)
        .def("with_virtual_column", withVirtualColumn)
        .def("with_function", withFunction)
        .def("with_mask", withMask)
        .def("narrowed", narrowed)
        .def("count", countRows)
        .def("read", readColumns)
        .def("bin", binRows)
        .def("summarise", summarise)
        .def("special", rankSpecial)
        .def("planes", rankPlanes)
        .def("check", checkRows)
        .def("flag_duplicates", flagDuplicates)
        .def("without_sentinels", withoutSentinels)
        .def("clumps", clumpsIn)
        .def("wand", wandAt)
        .def("first_range", firstRange)
        .def("copy", copyRows)
        .def("match", matchTables)
        .def("learn", learnColumns)
        .def("export", exportRows)
        .def("script", scriptFor);
}

} // namespace milliard::python
