#pragma once

#include "core/formats/formats.h"
#include "core/table/column_cache.h"
#include "core/table/mapped_file.h"

// What a format implements. registry.cpp lists the implementations.
namespace milliard {

/// A table that was found in a file, but not opened yet.
struct TableEntry {
    /// May be empty, or the same as another's.
    std::string name;
    /// Column names may be empty or repeat. Throws Error and Cancelled.
    std::function<LoadedTable(const Executor&, const Progress&)> open;
    /// In place of `open`: what kind of table this is that cannot be read, such as "an ASCII table".
    std::string unsupportedKind;
};

class Reader {
public:
    virtual ~Reader() = default;

    virtual FormatInfo info() const = 0;
    /// `bytes` is the whole file, of which only a little should be touched.
    virtual bool recognises(std::string_view bytes) const = 0;
    /// In the order that `FILE#N` counts.
    virtual std::vector<TableEntry> tables(const MappedFilePtr& file) const = 0;
};

class Writer {
public:
    virtual ~Writer() = default;

    virtual FormatInfo info() const = 0;
    /// `file` is empty, and is thrown away if this throws.
    virtual void write(const RowSource& rows, OutputFile& file, const Executor& executor,
                       const Progress& progress) const = 0;
};

} // namespace milliard
