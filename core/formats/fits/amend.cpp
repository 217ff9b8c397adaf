#include "core/formats/fits/amend.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/fits/hdus.h"
#include "core/formats/fits/header_text.h"
#include "core/formats/fits/library.h"

namespace milliard::fits {
namespace {

/// From 1, as CFITSIO counts. Throws Error unless its rows and fields are the table's rows and columns.
int numberOfHdu(const std::filesystem::path& file, std::size_t place, const TableInfo& table) {
    int number = 0;
    for (const Hdu& hdu : readHdus(MappedFile(file))) {
        ++number;
        if (hdu.isTable() && place-- == 0 && hdu.header.text("ZTABLE") != "T" &&
            hdu.header.integer("NAXIS2") == table.rows && hdu.header.integer("TFIELDS") == std::ssize(table.columns)) {
            return number;
        }
    }
    fail("colfits, tile-compressed tables and those spread over several HDUs cannot be changed where they lie");
}

int codeOf(DataType type) {
    constexpr std::array codes{TLOGICAL, TSBYTE,     TSHORT, TINT,    TLONGLONG, TBYTE,    TUSHORT,
                               TUINT,    TULONGLONG, TFLOAT, TDOUBLE, TSTRING,   TLONGLONG};
    return codes.at(static_cast<std::size_t>(type));
}

class Amendment {
public:
    Amendment(const std::filesystem::path& file, int hdu) {
        fitsfile* opened = nullptr;
        fits_open_diskfile(&opened, file.c_str(), READWRITE, &m_status);
        m_file.reset(opened);
        check(m_status, "its copy cannot be opened");
        fits_movabs_hdu(opened, hdu, &m_hduType, &m_status);
    }

    void resize(const TableInfo& before, std::int64_t rows) {
        if (rows < before.rows) {
            fits_delete_rows(m_file.get(), rows + 1, before.rows - rows, &m_status);
        }
        if (rows <= before.rows) {
            return;
        }
        fits_insert_rows(m_file.get(), before.rows, rows - before.rows, &m_status);
        for (int number = 1; const ColumnInfo& column : before.columns) {
            const int code = formOf(number).code;
            // The new cells of other arrays are zeros, or empty.
            if (column.isArray() && (code == TFLOAT || code == TDOUBLE)) {
                fits_write_col_null(m_file.get(), number, before.rows + 1, 1,
                                    (rows - before.rows) * static_cast<std::int64_t>(column.valuesPerRow()), &m_status);
            }
            ++number;
        }
        check(m_status, "it cannot take more rows");
    }

    void writeColumn(const Changes& changes, std::size_t index, const Progress& progress) {
        const ColumnInfo& column = changes.after.info.columns[index];
        const int number = static_cast<int>(index) + 1;
        const std::string trouble = fmt::format("the column {} cannot hold its new values", column.name);
        bool hasNulls = false;
        changes.forEachRun(index, progress, [&](RowRange rows, const Chunk& values) {
            if (values.type == DataType::String) {
                writeText(number, rows, values);
            } else {
                hasNulls |= writeNumbers(number, rows, values, Cells::Values);
            }
            check(m_status, trouble);
        });
        // They come last, so that their marker is no new value either.
        if (hasNulls) {
            allowNulls(number, column.type, changes.after.info.rows);
            changes.forEachRun(index, Progress(progress.stopToken()), [&](RowRange rows, const Chunk& values) {
                writeNumbers(number, rows, values, Cells::Nulls);
            });
            check(m_status, trouble);
        }
    }

    void putText(const std::string& key, const std::string& text, const std::string& comment = {}) {
        const bool isPlain = key.size() <= 8 && text.size() <= 68 && std::ranges::all_of(text, [](char letter) {
                                 return letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
                             });
        if (isPlain) {
            fits_update_key_str(m_file.get(), key.c_str(), text.c_str(), comment.empty() ? nullptr : comment.c_str(),
                                &m_status);
            return;
        }
        remove(key);
        std::vector<std::string> cards = textCards(key.size() <= 8 ? key : "HIERARCH " + key + " ", text);
        if (!cards.empty() && !comment.empty()) {
            cards.back() += " / " + comment;
        }
        if (cards.size() > 1 && valueOf("LONGSTRN").empty()) {
            fits_write_key_str(m_file.get(), "LONGSTRN", "OGIP 1.0", "long strings may be continued", &m_status);
        }
        for (const std::string& card : cards) {
            fits_write_record(m_file.get(), card.c_str(), &m_status);
        }
    }

    void put(HeaderEntry entry) {
        fits_uppercase(entry.key.data());
        std::array<char, FLEN_CARD> card{};
        fits_make_key(entry.key.c_str(), const_cast<char*>("0"), "", card.data(), &m_status);
        if (m_status == 0 && fits_get_keyclass(card.data()) <= TYP_DIM_KEY) {
            fail("the keyword {} belongs to the file's layout", entry.key);
        }
        const bool isNumber = std::isfinite(numberIn<double>(entry.value).value_or(nullNumber));
        const bool isBare =
            (entry.value == "T" || entry.value == "F" || isNumber) && !valueOf(entry.key).starts_with('\'');
        if (entry.key == "COMMENT" || entry.key == "HISTORY") {
            (entry.key == "COMMENT" ? fits_write_comment : fits_write_history)(
                m_file.get(), (entry.value.empty() ? entry.comment : entry.value).c_str(), &m_status);
        } else if (isBare) {
            fits_make_key(entry.key.c_str(), entry.value.data(), entry.comment.c_str(), card.data(), &m_status);
            fits_update_card(m_file.get(), entry.key.c_str(), card.data(), &m_status);
        } else {
            putText(entry.key, entry.value, entry.comment);
        }
        check(m_status, "it cannot hold the keyword " + entry.key);
    }

    void remove(const std::string& key) {
        if (!valueOf(key).empty()) {
            fits_delete_key(m_file.get(), key.c_str(), &m_status);
        }
    }

    void finish() {
        if (!valueOf("CHECKSUM").empty() || !valueOf("DATASUM").empty()) {
            fits_write_chksum(m_file.get(), &m_status);
        }
        fits_close_file(m_file.release(), &m_status);
        check(m_status, "its copy cannot be written");
    }

private:
    struct Form {
        int code = 0;
        LONGLONG repeat = 0;
        LONGLONG bytes = 0;
    };

    /// For an ASCII table, CFITSIO writes through all three pointers without a look.
    Form formOf(int number) {
        Form form;
        fits_get_coltypell(m_file.get(), number, &form.code, &form.repeat, &form.bytes, &m_status);
        return form;
    }

    /// As it is spelled in its card; empty if there is none.
    std::string valueOf(const std::string& key) const {
        std::array<char, FLEN_VALUE> value{};
        int status = 0;
        fits_read_keyword(m_file.get(), key.c_str(), value.data(), nullptr, &status);
        return status == 0 ? value.data() : "";
    }

    void writeText(int number, RowRange rows, const Chunk& values) {
        std::vector<std::string> texts(values.size);
        std::vector<char*> pointers;
        std::size_t longest = 0;
        for (std::string& text : texts) {
            text = values.isNull(pointers.size()) ? "" : values.values<std::string_view>()[pointers.size()];
            longest = std::max(longest, text.size());
            pointers.push_back(text.data());
        }
        const Form form = formOf(number);
        if (m_hduType == BINARY_TBL && form.code == TSTRING && std::cmp_greater(longest, form.repeat)) {
            remove(fmt::format("TDIM{}", number));
            fits_modify_vector_len(m_file.get(), number, static_cast<LONGLONG>(longest), &m_status);
        }
        for (std::size_t row = 0; row < pointers.size(); ++row) {
            fits_write_col_str(m_file.get(), number, rows.rowAt(row) + 1, 1, 1, &pointers[row], &m_status);
        }
    }

    enum class Cells : bool { Values, Nulls };

    /// Returns whether there are cells of the other kind.
    bool writeNumbers(int number, RowRange rows, const Chunk& values, Cells cells) {
        bool hasOthers = false;
        for (std::size_t first = 0, end = 0; first < values.size; first = end) {
            while (end < values.size && values.isNull(end) == values.isNull(first)) {
                ++end;
            }
            const auto count = static_cast<LONGLONG>(end - first);
            if (values.isNull(first) != (cells == Cells::Nulls)) {
                hasOthers = true;
            } else if (cells == Cells::Nulls) {
                fits_write_col_null(m_file.get(), number, rows.rowAt(first) + 1, 1, count, &m_status);
            } else {
                fits_write_col(m_file.get(), codeOf(values.type), number, rows.rowAt(first) + 1, 1, count,
                               const_cast<void*>(values.part(first, end - first).data), &m_status);
            }
        }
        return hasOthers;
    }

    void allowNulls(int number, DataType type, std::int64_t rows) {
        const std::string key = fmt::format("TNULL{}", number);
        const auto [code, repeat, bytes] = formOf(number);
        if (!valueOf(key).empty()) {
            return;
        }
        if (m_hduType == ASCII_TBL) {
            fits_set_atblnull(m_file.get(), number, const_cast<char*>(" "), &m_status);
        } else if (code == TBYTE || code == TSHORT || code == TLONG || code == TLONGLONG) {
            const LONGLONG highest = code == TBYTE ? UINT8_MAX : INT64_MAX >> (64 - 8 * bytes);
            const bool isUnsigned = code == TBYTE || (type >= DataType::UInt8 && type <= DataType::UInt64);
            const LONGLONG marker = unusedNear(isUnsigned ? highest : -highest - 1, number, rows);
            fits_write_key_lng(m_file.get(), key.c_str(), marker, nullptr, &m_status);
            fits_set_hdustruc(m_file.get(), &m_status);
        }
    }

    /// Among the 256 stored numbers at one end of a column's range. If all are in use, reading the copy back will
    /// show it. The column's scaling is off until the header is read again.
    LONGLONG unusedNear(LONGLONG end, int number, std::int64_t rows) {
        fits_set_tscale(m_file.get(), number, 1, 0, &m_status);
        std::array<bool, 256> isUsed{};
        std::vector<LONGLONG> stored;
        for (std::int64_t first = 0; first < rows; first += std::ssize(stored)) {
            stored.resize(static_cast<std::size_t>(std::min<std::int64_t>(rows - first, 8192)));
            fits_read_col_lnglng(m_file.get(), number, first + 1, 1, std::ssize(stored), 0, stored.data(), nullptr,
                                 &m_status);
            for (const LONGLONG value : stored) {
                if (end > 0 ? value >= end - 255 : value <= end + 255) {
                    isUsed.at(static_cast<std::size_t>(std::abs(value - end))) = true;
                }
            }
        }
        const auto steps = (std::ranges::find(isUsed, false) - isUsed.begin()) % 256;
        return end > 0 ? end - steps : end + steps;
    }

    File m_file;
    int m_hduType = BINARY_TBL;
    int m_status = 0;
};

} // namespace

void amend(const std::filesystem::path& copy, std::size_t place, const Changes& changes, const Executor& /*executor*/,
           const Progress& progress) {
    const TableInfo& after = changes.after.info;
    Amendment table(copy, numberOfHdu(copy, place, changes.before));
    table.resize(changes.before, after.rows);
    for (std::size_t index = 0; index < after.columns.size(); ++index) {
        const ColumnInfo& column = after.columns[index];
        table.writeColumn(changes, index, progress);
        for (const auto& [stem, label] : {std::pair("TTYPE", &ColumnInfo::name),
                                          {"TUNIT", &ColumnInfo::unit},
                                          {"TUCD", &ColumnInfo::ucd},
                                          {"TCOMM", &ColumnInfo::description}}) {
            if (column.*label != changes.before.columns[index].*label) {
                const std::string key = fmt::format("{}{}", stem, index + 1);
                (column.*label).empty() ? table.remove(key) : table.putText(key, column.*label);
            }
        }
    }
    for (const HeaderEntry& entry : changes.removedEntries) {
        const auto isSame = [&](const HeaderEntry& added) { return equalIgnoringCase(added.key, entry.key); };
        if (std::ranges::none_of(changes.addedEntries, isSame)) {
            table.remove(entry.key);
        }
    }
    for (const HeaderEntry& entry : changes.addedEntries) {
        table.put(entry);
    }
    table.finish();
}

} // namespace milliard::fits
