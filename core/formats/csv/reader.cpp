#include "core/formats/csv/blocks.h"
#include "core/formats/csv/cell_parser.h"
#include "core/formats/csv/csv.h"
#include "core/formats/csv/plan.h"

namespace milliard::csv {
namespace {

/// Part of the cache's keys: raise it when a file would be read differently.
constexpr int parserVersion = 1;

void importBlock(const MappedFile& file, const Heading& heading, const Plan& plan, const Block& block,
                 const CacheWriter& entry) {
    std::vector<CellParser> parsers;
    parsers.reserve(plan.cells.size());
    for (const ColumnInfo& column : plan.contents.columns) {
        parsers.emplace_back(column, block.rows, plan.decimalMark);
    }
    Scanner scanner(file.bytes(), block.start, heading.separator, file.name());
    for (std::size_t row = 0; row < block.rows; ++row) {
        if (!scanner.next(block.end) || scanner.cells().size() != heading.names.size()) {
            scanner.failInRow("the file changed while it was being read");
        }
        for (std::size_t column = 0; column < parsers.size(); ++column) {
            parsers[column].parse(row, scanner.cells()[plan.cells[column]]);
        }
    }
    for (std::size_t column = 0; column < parsers.size(); ++column) {
        const auto firstValue = static_cast<std::uint64_t>(block.firstRow);
        ColumnWriter writer = entry.column(column, {firstValue, block.textBytesBefore[plan.cells[column]]});
        writer.append(parsers[column].chunk());
        writer.flush();
    }
    file.release(file.bytes().substr(block.start.offset, block.end - block.start.offset));
}

LoadedTable importTable(const MappedFile& file, const Sidecar& sidecar, const Digest& key, const Executor& executor,
                        const Progress& progress) {
    constexpr double censusShare = 0.4;
    const Heading heading = readHeading(file);
    const Census census = takeCensus(file, heading, executor, progress.part(0, censusShare));
    const Plan plan = planTable(heading, census, sidecar);
    CacheWriter entry(key, plan.contents);
    const auto fill = [&](std::size_t block) { importBlock(file, heading, plan, census.blocks[block], entry); };
    forEachBlock(census.blocks.size(), executor, progress.part(censusShare, 1), fill, [](std::size_t /*block*/) {});
    file.checkIntact();
    return entry.commit();
}

LoadedTable openTable(const MappedFile& file, const Executor& executor, const Progress& progress) {
    const Sidecar sidecar = readSidecar(file.absolutePath(), file.bytes().size());
    const Digest key = file.fingerprint().with("csv").with(parserVersion).with(sidecar.digest);
    std::optional<LoadedTable> loaded = findInCache(key);
    try {
        if (!loaded) {
            loaded = importTable(file, sidecar, key, executor, progress);
        }
    } catch (const Error&) {
        // A file that is cut while it is parsed looks malformed, which would be the wrong thing to say.
        file.checkIntact();
        throw;
    }
    loaded->table.info.description = sidecar.description;
    loaded->table.fingerprint = key;
    return std::move(*loaded);
}

class CsvReader : public Reader {
public:
    FormatInfo info() const override { return {"CSV", {".csv", ".tsv", ".txt"}}; }

    bool recognises(std::string_view bytes) const override {
        return bytes.substr(0, 4096).find('\0') == std::string_view::npos;
    }

    std::vector<TableEntry> tables(const MappedFilePtr& file) const override {
        return {{.open = [file](const Executor& executor, const Progress& progress) {
            return openTable(*file, executor, progress);
        }}};
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<CsvReader>();
}

} // namespace milliard::csv
