#pragma once

#include "core/formats/csv/cell_kind.h"
#include "core/formats/csv/heading.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"

// The first of the two passes over a file. It learns what each column can be and where each block's rows belong, so
// that the second can write every block straight to its place.
namespace milliard::csv {

struct ColumnCensus {
    CellKind kind;
    std::uint64_t textBytes = 0;
    /// Cells that are numbers, and cells that are neither numbers nor missing.
    std::int64_t numbers = 0;
    std::int64_t words = 0;
    std::string_view firstWord;
    std::int64_t firstWordLine = 0;
};

/// A run of whole rows.
struct Block {
    Place start;
    std::size_t end = 0;
    std::int64_t firstRow = 0;
    std::size_t rows = 0;
    /// For each column, the text in earlier blocks.
    std::vector<std::uint64_t> textBytesBefore;
};

struct Census {
    std::int64_t rows = 0;
    std::int64_t skippedLines = 0;
    std::vector<ColumnCensus> columns;
    std::vector<Block> blocks;
};

/// Throws an Error for the first malformed or ragged row.
Census takeCensus(const MappedFile& file, const Heading& heading, const Executor& executor, const Progress& progress);

} // namespace milliard::csv
