#include "core/formats/changes.h"

#include "core/base/text.h"
#include "core/table/value.h"

#include <cstring>
#include <fmt/format.h>
#include <set>

namespace milliard {
namespace {

constexpr std::int64_t chunkRows = 8192;

RowRange chunkAt(std::int64_t first, std::int64_t rows) {
    return {first, static_cast<std::size_t>(std::min(chunkRows, rows - first))};
}

bool areIdentical(const Chunk& a, const Chunk& b) {
    return a.type == b.type && a.type != DataType::String && a.size == b.size && a.nulls == nullptr &&
           b.nulls == nullptr && std::memcmp(a.data, b.data, a.size * byteSize(a.type)) == 0;
}

/// Files do not tell blank text from none, and text files no narrow numbers from wide ones.
bool meanTheSame(const Value& a, const Value& b) {
    const auto plain = [](const Value& value) { return value == Value() ? "" : std::string(trimmed(toText(value))); };
    if (a == b || plain(a) == plain(b)) {
        return true;
    }
    // A scaled integer comes back with the rounding of its scaling.
    return std::holds_alternative<double>(a) && std::holds_alternative<double>(b) &&
           std::abs(toDouble(a) - toDouble(b)) <= 4e-16 * std::abs(toDouble(b));
}

/// Nulls are passed over, since the arrays of appended rows become zeros where a file has no way to say null.
bool keepsArrays(const Column& stored, const Column& wanted, std::size_t width, std::int64_t rows,
                 const Progress& progress) {
    const std::int64_t rowsAtOnce = chunkRows / static_cast<std::int64_t>(width + 1) + 1;
    std::array<ChunkBuffer, 2> buffers;
    for (std::int64_t first = 0; first < rows; first += rowsAtOnce) {
        progress.throwIfCancelled();
        const RowRange run = chunkAt(first, std::min(rows, first + rowsAtOnce));
        const Chunk kept = stored.read(run, buffers[0]);
        const Chunk values = wanted.read(run, buffers[1]);
        for (std::size_t index = areIdentical(kept, values) ? values.size : 0; index < values.size; ++index) {
            if (!values.isNull(index) && !meanTheSame(valueAt(kept, index), valueAt(values, index))) {
                return false;
            }
        }
    }
    return true;
}

enum class Comments : bool { Ignored, Compared };

/// Those of `entries` that `others` lacks, but for any that follow from the data.
std::vector<HeaderEntry> entriesNotIn(const std::vector<HeaderEntry>& entries, const std::vector<HeaderEntry>& others,
                                      Comments comments) {
    // A line of history is a value in some files, and a comment in others.
    const auto identityOf = [comments](const HeaderEntry& entry) {
        const std::string key = lowered(entry.key);
        const bool hasBoth = !entry.value.empty() && key != "history" && key != "comment";
        return std::tuple(key, trimmed(entry.value.empty() ? entry.comment : entry.value),
                          hasBoth && comments == Comments::Compared ? trimmed(entry.comment) : "");
    };
    std::multiset<decltype(identityOf({}))> known;
    std::ranges::transform(others, std::inserter(known, known.end()), identityOf);
    std::vector<HeaderEntry> missing;
    for (const HeaderEntry& entry : entries) {
        if (const auto found = known.find(identityOf(entry)); found != known.end()) {
            known.erase(found);
        } else if (entry.key != "CHECKSUM" && entry.key != "DATASUM" && entry.key != "NROWS") {
            missing.push_back(entry);
        }
    }
    return missing;
}

class TableColumns : public RowSource {
public:
    TableColumns(const Table& table, std::vector<std::size_t> columns)
        : m_table(table), m_columns(std::move(columns)), m_info(table.info) {
        m_info.columns.clear();
        for (const std::size_t column : m_columns) {
            m_info.columns.push_back(table.info.columns[column]);
        }
        // What an export wrote as its origin is read back as keywords.
        for (const HeaderEntry& entry : m_info.header) {
            if (entry.key == "source" || entry.key == "selection") {
                (entry.key == "source" ? m_info.origin.source : m_info.origin.selection) = entry.value;
            }
        }
    }

    const TableInfo& info() const override { return m_info; }

    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override {
        std::vector<ChunkBuffer> buffers(columns.size());
        std::vector<Chunk> chunks(columns.size());
        for (std::int64_t first = 0; first < m_info.rows; first += chunkRows) {
            progress.report(static_cast<double>(first) / static_cast<double>(m_info.rows));
            const RowRange rows = chunkAt(first, m_info.rows);
            for (std::size_t index = 0; index < columns.size(); ++index) {
                chunks[index] = m_table.columns[m_columns[columns[index]]]->read(rows, buffers[index]);
                chunks[index].type = m_info.columns[columns[index]].type;
            }
            consume(rows.count, chunks);
        }
    }

private:
    const Table& m_table;
    std::vector<std::size_t> m_columns;
    TableInfo m_info;
};

} // namespace

Changes Changes::between(const Table& before, const Table& after, const Executor& executor, const Progress& progress) {
    Changes changes{before.info, after, std::vector<std::vector<RowRange>>(after.columns.size()),
                    entriesNotIn(before.info.header, after.info.header, Comments::Compared),
                    entriesNotIn(after.info.header, before.info.header, Comments::Compared)};
    const std::int64_t common = std::min(before.info.rows, after.info.rows);
    executor.forEach(after.columns.size(), [&](std::size_t column, std::size_t worker) {
        if (worker == 0) {
            progress.tell(static_cast<double>(column) / static_cast<double>(after.columns.size()));
        }
        // No edit changes an array.
        if (!after.columns[column] || !before.columns[column] || after.info.columns[column].isArray()) {
            return;
        }
        std::array<ChunkBuffer, 2> buffers;
        for (std::int64_t first = 0; first < common; first += chunkRows) {
            progress.throwIfCancelled();
            const Chunk old = before.columns[column]->read(chunkAt(first, common), buffers[0]);
            const Chunk now = after.columns[column]->read(chunkAt(first, common), buffers[1]);
            std::size_t low = areIdentical(old, now) ? now.size : 0;
            std::size_t end = now.size;
            const auto isSame = [&](std::size_t row) { return valueAt(old, row) == valueAt(now, row); };
            while (low < end && isSame(low)) {
                ++low;
            }
            while (low < end && isSame(end - 1)) {
                --end;
            }
            if (low < end) {
                changes.runs[column].push_back({first + static_cast<std::int64_t>(low), end - low});
            }
        }
        for (std::int64_t first = common; first < after.info.rows; first += chunkRows) {
            changes.runs[column].push_back(chunkAt(first, after.info.rows));
        }
    });
    return changes;
}

std::string Changes::firstLoss(const Table& stored, const Progress& progress) const {
    if (before.rows != after.info.rows) {
        return fmt::format("the table would have {} rows and not {}", withCommas(before.rows),
                           withCommas(after.info.rows));
    }
    // Not every format has comments, and FITS cuts long ones short.
    if (const auto lost = entriesNotIn(after.info.header, before.header, Comments::Ignored); !lost.empty()) {
        return fmt::format("the keyword {} would be lost", lost[0].key);
    }
    for (std::size_t column = 0; column < runs.size(); ++column) {
        const ColumnInfo& wanted = after.info.columns[column];
        for (const auto label : {&ColumnInfo::name, &ColumnInfo::unit, &ColumnInfo::ucd, &ColumnInfo::description}) {
            if (trimmed(before.columns[column].*label) != trimmed(wanted.*label)) {
                return fmt::format("the column {} would be labelled '{}' and not '{}'", wanted.name,
                                   before.columns[column].*label, wanted.*label);
            }
        }
        if (before.columns[column].shape != wanted.shape ||
            before.columns[column].isReadable() != wanted.isReadable()) {
            return fmt::format("the column {} would change its form", wanted.name);
        }
        if (wanted.isArray() && wanted.isReadable() &&
            !keepsArrays(*stored.columns[column], *after.columns[column], wanted.valuesPerRow(), before.rows,
                         progress)) {
            return fmt::format("the arrays of {} would change", wanted.name);
        }
        std::array<ChunkBuffer, 2> buffers;
        for (const RowRange& run : runs[column]) {
            progress.throwIfCancelled();
            const Chunk kept = stored.columns[column]->read(run, buffers[0]);
            const Chunk typed = after.columns[column]->read(run, buffers[1]);
            for (std::size_t row = 0; row < run.count; ++row) {
                if (!meanTheSame(valueAt(kept, row), valueAt(typed, row))) {
                    return fmt::format("row {} of {} would be {} and not {}", withCommas(run.rowAt(row)), wanted.name,
                                       shortened(toText(valueAt(kept, row))), shortened(toText(valueAt(typed, row))));
                }
            }
        }
    }
    return {};
}

void Changes::forEachRun(std::size_t column, const Progress& progress,
                         const std::function<void(RowRange, const Chunk&)>& write) const {
    ChunkBuffer buffer;
    for (const RowRange& run : runs[column]) {
        progress.report(
            (static_cast<double>(column) + static_cast<double>(run.first) / static_cast<double>(after.info.rows)) /
            static_cast<double>(runs.size()));
        Chunk values = after.columns[column]->read(run, buffer);
        values.type = after.info.columns[column].type;
        write(run, values);
    }
}

std::unique_ptr<RowSource> rowsOf(const Table& table, std::vector<std::size_t> columns) {
    return std::make_unique<TableColumns>(table, std::move(columns));
}

} // namespace milliard
