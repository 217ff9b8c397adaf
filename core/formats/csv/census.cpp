#include "core/formats/csv/census.h"

#include "core/formats/csv/blocks.h"
#include "core/formats/csv/cell_text.h"

namespace milliard::csv {
namespace {

constexpr std::size_t blockBytes = std::size_t{2} << 20;

/// The census of one block. Lines count from the line that `start` was given.
struct Tally {
    Place start;
    Place end;
    std::size_t rows = 0;
    std::int64_t skippedLines = 0;
    std::vector<ColumnCensus> columns;
};

/// Of the rows that start from `start` on and before `limit`.
Tally tallyRows(const MappedFile& file, const Heading& heading, Place start, std::size_t limit) {
    Tally tally{.start = start, .columns = std::vector<ColumnCensus>(heading.names.size())};
    Scanner scanner(file.bytes(), start, heading.separator, file.name());
    std::string scratch;
    for (; scanner.next(limit); ++tally.rows) {
        const std::span<const Cell> cells = scanner.cells();
        if (cells.size() != tally.columns.size()) {
            scanner.failInRow(fmt::format("the row has {} cell{}, but the {} has {}", cells.size(),
                                          cells.size() == 1 ? "" : "s", heading.hasNames ? "header" : "first row",
                                          tally.columns.size()));
        }
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const Cell& cell = cells[index];
            ColumnCensus& column = tally.columns[index];
            const CellKind kind = kindOf(cell.value(), heading.allowsDecimalComma());
            column.kind.add(kind);
            column.numbers += kind.isNumber() ? 1 : 0;
            column.textBytes += kind.has(CellKind::Word) ? textOf(cell, scratch).size() : cell.text.size();
            if (kind.has(CellKind::Word) && column.words++ == 0) {
                column.firstWord = cell.text;
                column.firstWordLine = scanner.rowStart().line;
            }
        }
    }
    tally.end = scanner.place();
    tally.skippedLines = scanner.skippedLines();
    const std::string_view text = file.bytes().substr(start.offset, tally.end.offset - start.offset);
    checkUtf8(text, start.line, file);
    file.release(text);
    return tally;
}

/// Adds a tally that truly starts at `start`, and returns where it truly ends.
Place addTally(Census& census, const Tally& tally, Place start) {
    const std::int64_t linesBefore = start.line - tally.start.line;
    Block& block = census.blocks.emplace_back(Block{start, tally.end.offset, census.rows, tally.rows});
    for (std::size_t index = 0; index < census.columns.size(); ++index) {
        ColumnCensus& all = census.columns[index];
        const ColumnCensus& added = tally.columns[index];
        block.textBytesBefore.push_back(all.textBytes);
        if (all.words == 0) {
            all.firstWord = added.firstWord;
            all.firstWordLine = added.firstWordLine + linesBefore;
        }
        all.kind.add(added.kind);
        all.textBytes += added.textBytes;
        all.numbers += added.numbers;
        all.words += added.words;
    }
    census.rows += static_cast<std::int64_t>(tally.rows);
    census.skippedLines += tally.skippedLines;
    return {tally.end.offset, tally.end.line + linesBefore};
}

} // namespace

Census takeCensus(const MappedFile& file, const Heading& heading, const Executor& executor, const Progress& progress) {
    const auto offsetOf = [&](std::size_t block) { return heading.body.offset + block * blockBytes; };
    const std::size_t blocks = (file.bytes().size() - heading.body.offset + blockBytes - 1) / blockBytes;

    // Each block guesses that its first line starts a row. That is wrong inside a quoted line break, which shows when
    // the block before it ends elsewhere. Then it is counted again, as is one with an error, whose line is now known.
    std::vector<std::optional<Tally>> guesses(blocksPerWave(executor));
    const auto guess = [&](std::size_t block) {
        const std::size_t limit = offsetOf(block + 1);
        const Place start{lineStartFrom(file.bytes().substr(0, limit + 1), offsetOf(block))};
        std::optional<Tally>& tally = guesses[block % guesses.size()];
        try {
            tally = tallyRows(file, heading, start, limit);
        } catch (const Error&) {
            tally.reset();
        }
    };

    Census census{.columns = std::vector<ColumnCensus>(heading.names.size())};
    Place next = heading.body;
    const auto confirm = [&](std::size_t block) {
        std::optional<Tally>& tally = guesses[block % guesses.size()];
        if (!tally || tally->start.offset != next.offset) {
            tally = tallyRows(file, heading, next, offsetOf(block + 1));
        }
        next = addTally(census, *tally, next);
    };
    forEachBlock(blocks, executor, progress, guess, confirm);
    return census;
}

} // namespace milliard::csv
