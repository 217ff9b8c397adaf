#pragma once

#include "app/python/native/calls.h"
#include "core/table/stored_numbers.h"

// Values cross to and from Python as a pair: an array of numbers or a list of texts, and null flags or None. A time is
// its int64. All of this needs the GIL.
namespace milliard::python {

/// The values of some rows, and what keeps them alive.
struct Cells {
    Chunk chunk;
    std::shared_ptr<const void> owner;
    /// They belong to a table, and must not be changed.
    bool isView = false;
    /// Where they lie instead of at the chunk's address.
    std::optional<StoredNumbers::Place> place;
};

/// The array has a line for each row, and views the numbers.
py::tuple toPython(const Cells& cells, std::size_t valuesPerRow);

/// It views numbers, which must be contiguous and of `type`.
Cells fromPython(const py::handle& pair, DataType type, std::size_t size);

/// Bytes that are no UTF-8, as files may hold, are replaced.
py::str textOf(std::string_view bytes);
py::object valueOf(const Value& value);

} // namespace milliard::python
