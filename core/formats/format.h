#pragma once

#include "core/formats/formats.h"
#include "core/formats/input.h"
#include "core/table/column_cache.h"

// What a format implements. registry.cpp lists the implementations.
namespace milliard {

/// A table that was found in a file, but perhaps not opened yet.
struct TableEntry {
    /// May be empty, or the same as another's.
    std::string name;
    /// Column names may be empty or repeat. Throws Error and Cancelled.
    std::function<LoadedTable(const Executor&, const Progress&)> open;
};

struct ReadContext {
    const Executor& executor;
    Progress progress;
    const ReadOptions& options;
};

struct Changes;

/// Changes the table at `place` among those of `copy`, a plain copy of the user's file. Throws Error with the cause
/// alone.
using Amender = void (*)(const std::filesystem::path& copy, std::size_t place, const Changes& changes,
                         const Executor& executor, const Progress& progress);

class Reader {
public:
    virtual ~Reader() = default;

    virtual FormatInfo info() const = 0;
    /// Only a little of `start` should be touched.
    virtual bool recognises(std::string_view start) const = 0;
    virtual bool takesOptions() const { return false; }
    /// Null for a format whose files are saved by writing them anew.
    virtual Amender amender() const { return nullptr; }
    /// For those, throws Error if the file holds something that is neither read nor written.
    virtual void checkRewritable(const Input& /*input*/, const Progress& /*progress*/) const {}
    /// In the order that `FILE#N` counts.
    virtual std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const = 0;
};

class Writer {
public:
    virtual ~Writer() = default;

    virtual FormatInfo info() const = 0;
    /// Why nothing can be written on this system; empty if it can.
    virtual std::string obstacle() const { return {}; }
    /// `file` is empty, and is thrown away if this throws.
    virtual void write(const RowSource& rows, OutputFile& file, const Executor& executor,
                       const Progress& progress) const = 0;
};

} // namespace milliard
