#include "app/python/native/arrays.h"

#include "core/base/limits.h"
#include "core/base/overloaded.h"

// Arrays are described by `__array_interface__`, which is the same in every numpy. pybind11's own way depends on
// numpy's binary layout, and before 2.12 does not know that of numpy 2.
namespace milliard::python {
namespace {

using namespace py::literals;

py::object typeString(DataType type, bool isBigEndian = false) {
    const py::object dtype =
        py::module_::import("numpy").attr("dtype")(type == DataType::Time ? "int64" : typeName(type));
    return dtype.attr("newbyteorder")(isBigEndian ? ">" : "=").attr("str");
}

const void* contiguous(const py::object& array, DataType type, std::size_t size) {
    const py::dict layout = array.attr("__array_interface__");
    const void* data = PyLong_AsVoidPtr(py::object(layout["data"].cast<py::tuple>()[0]).ptr());
    if (!typeString(type).equal(layout["typestr"]) || array.attr("size").cast<std::size_t>() != size ||
        !layout["strides"].is_none() || reinterpret_cast<std::uintptr_t>(data) % byteSize(type) != 0) {
        fail("expected {} contiguous values of {}", size, typeName(type));
    }
    return data;
}

Cells textsFromPython(const py::list& texts, const std::uint8_t* nulls, std::size_t size) {
    if (texts.size() != size) {
        fail("expected {} texts", size);
    }
    const auto buffer = std::make_shared<ChunkBuffer>();
    const std::span<std::string_view> values = buffer->values<std::string_view>(size);
    for (std::size_t index = 0; index < size; ++index) {
        Py_ssize_t length = 0;
        const char* bytes = PyUnicode_AsUTF8AndSize(texts[index].ptr(), &length);
        if (bytes == nullptr) {
            throw py::error_already_set();
        }
        if (std::cmp_greater(length, limits::cellBytes)) {
            fail("a text is longer than the limit of {} MiB", limits::cellBytes >> 20);
        }
        values[index] = buffer->keep({bytes, static_cast<std::size_t>(length)});
    }
    std::uint8_t* ownNulls = nulls != nullptr ? buffer->nulls(size).data() : nullptr;
    std::copy_n(nulls, nulls != nullptr ? size : 0, ownNulls);
    return {Chunk::of(values, ownNulls), buffer};
}

} // namespace

py::tuple toPython(const Cells& cells, std::size_t valuesPerRow) {
    using Owner = std::shared_ptr<const void>;
    const py::capsule owner(new Owner(cells.owner), [](void* held) { delete static_cast<Owner*>(held); });
    const Chunk& chunk = cells.chunk;
    const auto viewOf = [&](DataType type, const void* data, const std::optional<StoredNumbers::Place>& place) {
        const std::size_t bytes = byteSize(type);
        const auto address = reinterpret_cast<std::uintptr_t>(place ? place->firstRow : data);
        const py::dict layout("version"_a = 3, "typestr"_a = typeString(type, place && place->isBigEndian),
                              "shape"_a =
                                  py::make_tuple(chunk.size / std::max<std::size_t>(valuesPerRow, 1), valuesPerRow),
                              "strides"_a = py::make_tuple(place ? place->stride : bytes * valuesPerRow, bytes),
                              "data"_a = py::make_tuple(address, cells.isView));
        const py::object base =
            py::module_::import("types").attr("SimpleNamespace")("__array_interface__"_a = layout, "owner"_a = owner);
        return py::module_::import("numpy").attr("asarray")(base);
    };
    const py::object nulls = chunk.nulls != nullptr ? viewOf(DataType::Bool, chunk.nulls, {}) : py::none();
    if (chunk.type != DataType::String) {
        return py::make_tuple(viewOf(chunk.type, chunk.data, cells.place), nulls);
    }
    py::list texts;
    for (std::size_t index = 0; index < chunk.size; ++index) {
        if (index % 65536 == 0 && PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
        texts.append(textOf(chunk.isNull(index) ? "" : chunk.values<std::string_view>()[index]));
    }
    return py::make_tuple(texts, nulls);
}

Cells fromPython(const py::handle& pair, DataType type, std::size_t size) {
    const auto both = pair.cast<py::tuple>();
    const py::object values = both[0];
    const py::object flags = both[1];
    const auto* nulls = static_cast<const std::uint8_t*>(
        flags.is_none() || isFloat(type) ? nullptr : contiguous(flags, DataType::Bool, size));
    if (type == DataType::String) {
        return textsFromPython(values.cast<py::list>(), nulls, size);
    }
    return {{type, size, contiguous(values, type, size), nulls}, shared(both)};
}

py::str textOf(std::string_view bytes) {
    PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace");
    if (text == nullptr) {
        throw py::error_already_set();
    }
    return py::reinterpret_steal<py::str>(text);
}

py::object valueOf(const Value& value) {
    return std::visit(Overloaded{[](Null) -> py::object { return py::none(); },
                                 [](const std::string& text) -> py::object { return textOf(text); },
                                 [](auto number) { return py::cast(number); }},
                      value);
}

} // namespace milliard::python
