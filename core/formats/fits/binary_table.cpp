#include "core/formats/fits/binary_table.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/fits/forms.h"
#include "core/formats/fits/packed_columns.h"
#include "core/formats/numpy_time.h"
#include "core/table/decoded_columns.h"

#include <algorithm>

namespace milliard::fits {
namespace {

/// colfits has no marker: it is a table of one row whose every cell ends in an axis of the same length, the rows.
std::optional<std::int64_t> colfitsRows(const Header& header, const std::vector<Field>& fields) {
    const auto holdsWholeColumn = [&](const Field& field) {
        return field.axes.size() >= 2 && field.axes.back() == fields.front().axes.back();
    };
    if (header.integer("NAXIS2") != 1 || header.text("COLFITS") == "F" || fields.empty() ||
        !std::ranges::all_of(fields, holdsWholeColumn)) {
        return std::nullopt;
    }
    return fields.front().axes.back();
}

/// Maps one column.
class FieldMapper {
public:
    FieldMapper(const Storage& storage, const Header& header, const Field& field)
        : m_storage(storage), m_header(header), m_field(field), m_letter(field.elementLetter),
          m_info(labelsOf(header, field.number)),
          m_layout{storage.start + field.offset, storage.rows, 1, field.stride, true} {}

    void addTo(Table& table) {
        describe();
        ColumnPtr column = !m_info.isReadable() ? nullptr : m_field.isVariable() ? mapHeap() : mapCells();
        if (column && m_letter == 'L') {
            column = logicals(column);
        } else if (column && m_letter != 'A' && m_letter != 'X') {
            column = withMeaning(column);
        }
        table.columns.push_back(m_info.isReadable() ? column : nullptr);
        table.info.columns.push_back(std::move(m_info));
    }

private:
    bool isComplex() const { return m_letter == 'C' || m_letter == 'M'; }
    DataType storedType() const { return m_letter == 'L' ? DataType::UInt8 : m_info.type; }

    void describe() {
        const NumberForm* form = findForm(m_letter == 'C' ? 'E' : m_letter == 'M' ? 'D' : m_letter);
        const bool isText = m_letter == 'A';
        m_info.type = form != nullptr ? form->type : isText ? DataType::String : DataType::Bool;
        m_axes = m_field.axes.empty() || m_field.isVariable() ? std::vector{m_field.repeat} : m_field.axes;
        m_info.shape.assign(m_axes.rbegin(), m_axes.rend() - (isText ? 1 : 0));
        m_info.isRagged = m_field.isVariable() && !isText;
        if (m_info.shape == std::vector<std::int64_t>{1} && m_letter != 'X' && !m_info.isRagged) {
            m_info.shape.clear();
        }
        if (isComplex()) {
            m_info.shape.push_back(2);
        }
        const auto values =
            static_cast<std::uint64_t>(m_field.repeat / (isText ? std::max<std::int64_t>(m_axes[0], 1) : 1));
        if (m_field.repeat == 0) {
            m_info.unreadableBecause = "its cells are empty";
        } else if (m_field.bytes() > limits::cellBytes || values > limits::cellBytes / byteSize(m_info.type)) {
            m_info.unreadableBecause = fmt::format("its cells are larger than {} MiB", limits::cellBytes >> 20);
        }
    }

    ColumnPtr mapCells() {
        m_layout.valuesPerRow = m_info.valuesPerRow();
        if (m_letter == 'A') {
            return mappedPaddedText(m_storage.file, m_layout, static_cast<std::size_t>(m_axes.front()));
        }
        return m_letter == 'X' ? mappedBits(m_storage.file, m_layout)
                               : mappedNumbers(m_storage.file, m_layout, storedType());
    }

    ColumnPtr mapHeap() {
        const MappedFilePtr& file = m_storage.file;
        m_layout.valuesPerRow = 2;
        HeapCells cells{file, file->bytes().substr(std::min(m_storage.heapStart, file->bytes().size())),
                        mappedNumbers(file, m_layout, m_field.letter == 'P' ? DataType::UInt32 : DataType::UInt64),
                        bitsPerElement(m_letter), fmt::format("column '{}' of {}", m_info.name, file->name())};
        if (m_letter == 'A') {
            return heapText(std::move(cells));
        }
        // Writers get the declared length wrong, so it is trusted only where finding the true one would take long.
        constexpr std::int64_t manyRows = 1'000'000;
        const bool trusts = m_field.longest > 0U && m_storage.rows > manyRows;
        const std::uint64_t longest = trusts ? *m_field.longest : cells.findLongest(m_storage.rows);
        m_info.fitLongestCell(std::min(longest, limits::paddedBytes) * m_info.valuesPerStep(), m_storage.rows);
        return heapNumbers(std::move(cells), storedType(), m_info.valuesPerRow());
    }

    ColumnPtr withMeaning(ColumnPtr column) {
        // TNULL is compared with the stored value, before any scaling.
        const auto marker =
            isInteger(m_info.type) ? m_header.integer(m_header.key("TNULL", m_field.number)) : std::nullopt;
        m_info.mayHoldNulls = isFloat(m_info.type) || marker || m_info.isRagged;
        if (marker) {
            column = withNullMarker(column, *marker);
        }
        const auto timeUnit = timeUnitOfNumpyType(m_header.text(m_header.key(timeKeyword, m_field.number)));
        if (!timeUnit || m_info.type != DataType::Int64) {
            return scaledAsDeclared(column, m_header, m_field.number, m_info);
        }
        m_info.type = DataType::Time;
        m_info.timeUnit = *timeUnit;
        return columnOf([column](RowRange rows, ChunkBuffer& buffer) {
            Chunk ticks = column->read(rows, buffer);
            ticks.type = DataType::Time;
            return ticks;
        });
    }

    const Storage& m_storage;
    const Header& m_header;
    const Field& m_field;
    char m_letter;
    ColumnInfo m_info;
    CellLayout m_layout;
    std::vector<std::int64_t> m_axes;
};

} // namespace

Table mapFields(const Storage& storage, const Header& header, const std::vector<Field>& fields) {
    Table table{.info = describeTable(header), .checkIntact = [file = storage.file] { file->checkIntact(); }};
    table.info.rows = storage.rows;
    for (const Field& field : fields) {
        FieldMapper(storage, header, field).addTo(table);
    }
    return table;
}

Storage storageOf(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart) {
    const std::size_t rowsBytes = file->slice(dataStart, header.size("NAXIS2"), header.size("NAXIS1")).size();
    const std::uint64_t heapOffset = header.integer("THEAP") > 0 ? header.size("THEAP") : rowsBytes;
    return {file, dataStart, static_cast<std::int64_t>(header.size("NAXIS2")), dataStart + heapOffset};
}

LoadedTable mapBinaryTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart,
                           bool allowsColfits) {
    Storage storage = storageOf(file, header, dataStart);
    std::vector<Field> fields = parseFields(header, "TFORM", header.size("NAXIS1"));
    std::vector<std::string> warnings;
    if (const std::optional<std::int64_t> rows = colfitsRows(header, fields); rows && allowsColfits) {
        // Nobody else gives a list of numbers a first axis of 1.
        if (header.text("COLFITS") != "T" &&
            std::ranges::none_of(fields, [](const Field& field) { return field.axes[0] == 1; })) {
            warnings.emplace_back(
                "it is read as colfits, with a whole column in each cell; if it has one row, use --colfits no");
        }
        storage.rows = *rows;
        for (Field& field : fields) {
            field.axes.pop_back();
            field.repeat /= *rows;
            field.stride = 0;
        }
    }
    LoadedTable loaded{mapFields(storage, header, fields), std::move(warnings)};
    loaded.table.fingerprint = Digest().with(storage.rows);
    return loaded;
}

Table mapImageRow(const MappedFilePtr& file, Header header, std::uint64_t dataStart) {
    for (const auto& [key, meant] : {std::pair("TTYPE1", "EXTNAME"),
                                     {"TUNIT1", "BUNIT"},
                                     {"TSCAL1", "BSCALE"},
                                     {"TZERO1", "BZERO"},
                                     {"TNULL1", "BLANK"}}) {
        header.alias(key, meant);
    }
    const std::int64_t bits = header.integer("BITPIX").value_or(0);
    const char letter = bits == 8     ? 'B'
                        : bits == 16  ? 'I'
                        : bits == 32  ? 'J'
                        : bits == 64  ? 'K'
                        : bits == -32 ? 'E'
                                      : 'D';
    const auto rows = static_cast<std::int64_t>(header.size("NAXIS1"));
    return mapFields({file, dataStart, rows}, header, {{1, letter, letter}});
}

} // namespace milliard::fits
