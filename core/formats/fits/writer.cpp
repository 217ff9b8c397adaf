#include "core/formats/fits/field_encoder.h"
#include "core/formats/fits/fits.h"
#include "core/formats/fits/header_text.h"
#include "core/formats/fits/library.h"
#include "core/formats/numpy_time.h"

#include "core/base/text.h"
#include <algorithm>

// CFITSIO composes the headers in memory; the rows are encoded and written here.
namespace milliard::fits {
namespace {

constexpr std::size_t sliceBytes = std::size_t{256} << 10;

class HeaderComposer {
public:
    explicit HeaderComposer(std::string context) : m_context(std::move(context)) {
        fitsfile* created = nullptr;
        fits_create_file(&created, "mem://", &m_status);
        m_file.reset(created);
        check(m_status, m_context);
    }

    /// The empty primary HDU, and the header of the table.
    std::string compose(const TableInfo& table, const std::vector<FieldEncoder>& fields, bool isColfits) {
        fits_create_img(m_file.get(), BYTE_IMG, 0, nullptr, &m_status);
        const std::string primary = currentHeader();

        createEmptyTable(fields);
        putText("EXTNAME", table.name);
        putText("DESCRIP", table.description);
        putText("SRCTABLE", table.origin.source);
        putText("SELECTED", table.origin.selection);
        for (const HeaderEntry& keyword : table.origin.keywords) {
            if (const std::optional<std::int64_t> number = numberIn<std::int64_t>(keyword.value)) {
                fits_write_key_lng(m_file.get(), keyword.key.c_str(), *number, nullptr, &m_status);
            } else {
                putText(keyword.key, keyword.value);
            }
        }
        for (std::size_t index = 0; index < fields.size(); ++index) {
            describeColumn(index + 1, table.columns[index], fields[index]);
        }
        if (table.rows == 1 || isColfits) {
            fits_write_key_log(m_file.get(), "COLFITS", isColfits, "whether each cell holds a whole column", &m_status);
        }
        // The row count is set only for a moment, or CFITSIO would make room for the rows in memory.
        fits_modify_key_lng(m_file.get(), "NAXIS2", isColfits ? 1 : table.rows, "&", &m_status);
        const std::string extension = currentHeader();
        fits_modify_key_lng(m_file.get(), "NAXIS2", 0, "&", &m_status);
        return primary + extension;
    }

private:
    void createEmptyTable(const std::vector<FieldEncoder>& fields) {
        std::vector<std::string> forms(fields.size());
        std::vector<char*> formPointers;
        for (std::size_t index = 0; index < fields.size(); ++index) {
            forms[index] = fields[index].form();
            formPointers.push_back(forms[index].data());
        }
        // This call would cut long names short, so they are written with the other keywords.
        char noName = '\0';
        std::vector<char*> noNames(fields.size(), &noName);
        fits_create_tbl(m_file.get(), BINARY_TBL, 0, static_cast<int>(fields.size()), noNames.data(),
                        formPointers.data(), nullptr, nullptr, &m_status);
    }

    void describeColumn(std::size_t number, const ColumnInfo& column, const FieldEncoder& field) {
        const auto key = [number](std::string_view stem) { return fmt::format("{}{}", stem, number); };
        putText(key("TTYPE"), column.name);
        putText(key("TUNIT"), column.unit);
        putText(key("TUCD"), column.ucd);
        putText(key("TCOMM"), column.description);
        putText(key("TDIM"), field.dimensions());
        if (column.type == DataType::Time) {
            putText(key(timeKeyword), numpyTimeType(column.timeUnit));
        }
        if (const std::optional<double> zero = field.zero()) {
            // As an integer, which CFITSIO's own calls cannot do for both 2^63 and -128.
            fits_write_record(m_file.get(), fmt::format("{:8}= {:20.0f}", key("TZERO"), *zero).c_str(), &m_status);
        }
        if (const std::optional<std::int64_t> marker = field.nullMarker()) {
            fits_write_key_lng(m_file.get(), key("TNULL").c_str(), *marker, nullptr, &m_status);
        }
    }

    void putText(const std::string& key, std::string_view text) {
        const std::vector<std::string> cards = textCards(key, text);
        if (cards.size() > 1) {
            fits_write_key_longwarn(m_file.get(), &m_status);
        }
        for (const std::string& card : cards) {
            fits_write_record(m_file.get(), card.c_str(), &m_status);
        }
    }

    std::string currentHeader() {
        char* cards = nullptr;
        int count = 0;
        fits_hdr2str(m_file.get(), 0, nullptr, 0, &cards, &count, &m_status);
        check(m_status, m_context);
        std::string header = cards;
        fits_free_memory(cards, &m_status);
        header.resize(inWholeBlocks(header.size()), ' ');
        return header;
    }

    std::string m_context;
    File m_file;
    int m_status = 0;
};

/// Interleaves columns into rows, a slice at a time so that they stay in the processor's cache.
void writeRows(const RowSource& rows, const std::vector<FieldEncoder>& fields, FileCursor cursor, std::size_t rowBytes,
               const Progress& progress) {
    const std::size_t sliceRows = std::max<std::size_t>(sliceBytes / rowBytes, 1);
    std::string slice(sliceRows * rowBytes, '\0');
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        for (std::size_t first = 0; first < count; first += sliceRows) {
            const RowRange range{static_cast<std::int64_t>(first), std::min(sliceRows, count - first)};
            char* to = slice.data();
            for (std::size_t index = 0; index < fields.size(); ++index) {
                fields[index].encode(chunks[index], range, to, rowBytes);
                to += fields[index].bytes();
            }
            cursor.put(slice.data(), range.count * rowBytes);
        }
    };
    readAllColumns(rows, consume, progress);
    cursor.flush();
}

/// Each column follows the one before, from `offset` on.
void writeColumns(const RowSource& rows, const std::vector<FieldEncoder>& fields, const OutputFile& file,
                  std::uint64_t offset, const Progress& progress) {
    std::vector<FileCursor> cursors;
    for (const FieldEncoder& field : fields) {
        cursors.emplace_back(file, offset, std::min(128 * sliceBytes / fields.size(), 4 * sliceBytes));
        offset += static_cast<std::uint64_t>(rows.info().rows) * field.bytes();
    }
    std::string slice;
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        for (std::size_t index = 0; index < fields.size(); ++index) {
            const std::size_t cellBytes = fields[index].bytes();
            const std::size_t sliceRows = std::max<std::size_t>(sliceBytes / cellBytes, 1);
            for (std::size_t first = 0; first < count; first += sliceRows) {
                const RowRange range{static_cast<std::int64_t>(first), std::min(sliceRows, count - first)};
                slice.resize(range.count * cellBytes);
                fields[index].encode(chunks[index], range, slice.data(), cellBytes);
                cursors[index].put(slice.data(), slice.size());
            }
        }
    };
    readAllColumns(rows, consume, progress);
    std::ranges::for_each(cursors, &FileCursor::flush);
}

class FitsWriter : public Writer {
public:
    enum class Order : bool { ByRows, ByColumns };

    explicit FitsWriter(Order order) : m_order(order) {}

    FormatInfo info() const override {
        return m_order == Order::ByRows ? FormatInfo{"FITS", {".fits", ".fit", ".fts"}}
                                        : FormatInfo{"colfits", {".colfits"}};
    }

    void write(const RowSource& rows, OutputFile& file, const Executor& /*executor*/,
               const Progress& progress) const override {
        const TableInfo& table = rows.info();
        const std::string context = "cannot write " + file.destination().string();
        if (table.columns.size() > mostColumns) {
            fail("{}: a FITS table holds {} columns, and this one has {}", context, mostColumns, table.columns.size());
        }
        const Survey survey = surveyColumns(rows, progress);
        // TDIM cannot say that there are no rows.
        const bool isColfits = m_order == Order::ByColumns && table.rows > 0;
        const auto colfitsRows = isColfits ? std::optional(table.rows) : std::nullopt;
        std::vector<FieldEncoder> fields;
        std::size_t rowBytes = 0;
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            rowBytes += fields.emplace_back(table.columns[index], survey.columns[index], colfitsRows).bytes();
        }

        const std::string headers = HeaderComposer(context).compose(table, fields, isColfits);
        const std::uint64_t dataBytes = static_cast<std::uint64_t>(table.rows) * rowBytes;
        file.reserve(headers.size() + inWholeBlocks(dataBytes));
        file.append(headers);
        if (isColfits) {
            writeColumns(rows, fields, file, headers.size(), survey.remaining);
        } else {
            writeRows(rows, fields, FileCursor(file, headers.size(), 8 * sliceBytes), rowBytes, survey.remaining);
        }
    }

private:
    Order m_order;
};

} // namespace

std::shared_ptr<const Writer> makeWriter() {
    return std::make_shared<FitsWriter>(FitsWriter::Order::ByRows);
}

std::shared_ptr<const Writer> makeColfitsWriter() {
    return std::make_shared<FitsWriter>(FitsWriter::Order::ByColumns);
}

} // namespace milliard::fits
