#pragma once

#include "core/formats/csv/cell_parser.h"
#include "core/formats/csv/heading.h"

namespace milliard::csv {

/// Types are guessed from so many.
inline constexpr std::size_t sampleBytes = std::size_t{128} << 10;

/// The rows at the start of a table, from which its spelling and its types are guessed.
struct Sample {
    std::vector<Cell> cells;
    std::vector<std::int64_t> lines;
    const char* text = nullptr;
    std::int64_t expectedRows = 0;

    CellRun column(std::size_t place) const {
        return {cells.empty() ? nullptr : &cells[place], cells.size() / std::max<std::size_t>(lines.size(), 1), lines,
                text};
    }
};

/// Of a stream only the start is known, and its malformed rows are passed over.
enum class Medium : bool { File, Stream };

/// How to parse a table.
struct Plan : Heading {
    Text text;
    Sample sample;
    /// False if the sample has no fractions, so that the decimal mark is only the likelier one.
    bool knowsDecimalMark = true;

    /// The other mark, if that was wrong to go by the census so far.
    std::optional<char> betterDecimalMark() const;
    /// Those of the heading, and those of the columns.
    std::vector<std::string> allWarnings() const;
};

Plan planTable(const Section& section, const ReadOptions& options, Medium medium = Medium::File);

} // namespace milliard::csv
