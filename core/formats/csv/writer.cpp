#include "core/formats/csv/blocks.h"
#include "core/formats/csv/cell_kind.h"
#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/csv.h"
#include "core/formats/csv/sidecar.h"
#include "core/formats/survey.h"
#include "core/table/value.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>

namespace milliard::csv {
namespace {

constexpr std::size_t cellsPerBlock = 8192;
constexpr std::size_t pendingBytes = std::size_t{1} << 20;

/// Appends the value at `index`, which is not marked as null.
using Appender = void (*)(std::string& text, const Chunk& chunk, std::size_t index, TimeUnit unit);

template <class T>
void appendValue(std::string& text, const Chunk& chunk, std::size_t index, TimeUnit /*unit*/) {
    const T value = chunk.values<T>()[index];
    if constexpr (std::is_same_v<T, std::string_view>) {
        appendTextCell(text, value);
    } else if (!std::isnan(value)) {
        std::array<char, 32> room{};
        const std::string_view digits(room.data(), fmt::format_to(room.data(), FMT_COMPILE("{}"), value));
        text += digits;
        // 2.0 and not 2, so that every reader takes the column for floats.
        if constexpr (std::is_floating_point_v<T>) {
            if (value == std::trunc(value) && digits.find_first_of("ei") == std::string_view::npos) {
                text += ".0";
            }
        }
    }
}

void appendBool(std::string& text, const Chunk& chunk, std::size_t index, TimeUnit /*unit*/) {
    text += chunk.values<std::uint8_t>()[index] != 0 ? "true" : "false";
}

void appendTime(std::string& text, const Chunk& chunk, std::size_t index, TimeUnit unit) {
    text += timeText(chunk.values<std::int64_t>()[index], unit);
}

Appender appenderFor(DataType type) {
    const Appender plain = visitType(type, []<class T>(T) -> Appender { return appendValue<T>; });
    return type == DataType::Bool ? appendBool : type == DataType::Time ? appendTime : plain;
}

/// One cell of every row.
struct Field {
    std::size_t column;
    std::size_t element;
    std::size_t valuesPerRow;
    TimeUnit timeUnit;
    Appender append;
};

/// The table as the file holds it, with a column such as pos[0] for each element of an array.
struct FlatTable {
    TableInfo info;
    std::vector<Field> fields;
};

FlatTable flatten(const TableInfo& table) {
    FlatTable flat{{.description = table.description}};
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const ColumnInfo& column = table.columns[index];
        for (std::size_t element = 0; element < column.valuesPerRow(); ++element) {
            ColumnInfo& scalar = flat.info.columns.emplace_back(column);
            scalar.name += column.isArray() ? fmt::format("[{}]", element) : "";
            scalar.shape.clear();
            flat.fields.push_back({index, element, column.valuesPerRow(), column.timeUnit, appenderFor(column.type)});
        }
    }
    return flat;
}

std::string headerLine(const std::vector<ColumnInfo>& columns) {
    std::string line;
    for (const ColumnInfo& column : columns) {
        // Quotes tell the reader that this is one name, and not a value or several names between blanks.
        const bool isAmbiguous = kindOf(column.name, true).isNumber() || std::ranges::count(column.name, ' ') > 0;
        appendTextCell(line, column.name, isAmbiguous);
        line += ',';
    }
    line.back() = '\n';
    return line;
}

void appendRow(std::string& text, const std::vector<Field>& fields, std::span<const Chunk> chunks, std::size_t row) {
    const std::size_t start = text.size();
    for (const Field& field : fields) {
        const Chunk& chunk = chunks[field.column];
        const std::size_t index = row * field.valuesPerRow + field.element;
        if (chunk.nulls == nullptr || chunk.nulls[index] == 0) {
            field.append(text, chunk, index, field.timeUnit);
        }
        text += ',';
    }
    text.back() = '\n';
    // A row of nulls would be skipped as a blank line.
    if (text.size() - start == fields.size()) {
        text.insert(start, "\"\"");
    }
}

class CsvWriter : public Writer {
public:
    FormatInfo info() const override { return {"CSV", {".csv"}}; }

    void write(const RowSource& rows, OutputFile& file, const Executor& executor,
               const Progress& progress) const override {
        const FlatTable flat = flatten(rows.info());
        const std::size_t blockRows = std::max<std::size_t>(cellsPerBlock / flat.fields.size(), 1);
        std::vector<std::string> texts(blocksPerWave(executor));
        std::string pending = headerLine(flat.info.columns);

        const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
            const auto format = [&](std::size_t block) {
                // Moved out, because neighbouring strings share a cache line.
                std::string text = std::move(texts[block % texts.size()]);
                text.clear();
                for (std::size_t row = block * blockRows; row < std::min((block + 1) * blockRows, count); ++row) {
                    appendRow(text, flat.fields, chunks, row);
                }
                texts[block % texts.size()] = std::move(text);
            };
            const auto collect = [&](std::size_t block) {
                pending += texts[block % texts.size()];
                if (pending.size() >= pendingBytes) {
                    file.append(pending);
                    pending.clear();
                }
            };
            forEachBlock((count + blockRows - 1) / blockRows, executor, Progress(progress.stopToken()), format,
                         collect);
        };
        readAllColumns(rows, consume, progress);
        file.append(pending);
        if (!file.path().empty()) {
            writeSidecar(file.destination(), file.appendedBytes(), flat.info);
        }
    }
};

} // namespace

std::shared_ptr<const Writer> makeWriter() {
    return std::make_shared<CsvWriter>();
}

} // namespace milliard::csv
