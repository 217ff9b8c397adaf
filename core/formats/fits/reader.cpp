#include "core/formats/fits/amend.h"
#include "core/formats/fits/binary_table.h"
#include "core/formats/fits/decoded_tables.h"
#include "core/formats/fits/fits.h"
#include "core/formats/fits/hdus.h"
#include "core/formats/votable/votable.h"

#include <algorithm>
#include <set>

namespace milliard::fits {
namespace {

/// Part of the cache's keys: raise it when a table would be decoded differently.
constexpr int decoderVersion = 2;

bool isImageRow(const Hdu& hdu) {
    return hdu.header.integer("NAXIS") == 1 && !hdu.header.text("EXTNAME").empty() && hdu.header.text("VOTMETA") != "T";
}

LoadedTable openHdu(const MappedFilePtr& file, const Hdu& hdu, const Digest& whose, bool allowsColfits,
                    const Executor& executor, const Progress& progress) {
    const Digest key = whose.with("fits").with(decoderVersion).with(hdu.dataStart);
    if (!hdu.isTable()) {
        return {mapImageRow(file, hdu.header, hdu.dataStart)};
    }
    if (hdu.header.text("XTENSION") == "TABLE") {
        return openAsciiTable(file, hdu.header, hdu.dataStart, key, progress);
    }
    if (hdu.header.text("ZTABLE") == "T") {
        return {openTiledTable(file, hdu.header, hdu.dataStart, key, executor, progress)};
    }
    return mapBinaryTable(file, hdu.header, hdu.dataStart, allowsColfits);
}

/// Whether each HDU holds one column of one table: they have the same length, and different names.
bool areOneTable(const std::vector<Hdu>& hdus) {
    const auto lengthOf = [](const Hdu& hdu) {
        return hdu.header.integer(!hdu.isTable() ? "NAXIS1" : hdu.header.text("ZTABLE") == "T" ? "ZNAXIS2" : "NAXIS2");
    };
    std::set<std::string> names;
    return hdus.size() > 1 && std::ranges::all_of(hdus, [&](const Hdu& hdu) {
               return hdu.header.integer("TFIELDS").value_or(1) == 1 && lengthOf(hdu) == lengthOf(hdus.front()) &&
                      names.insert(hdu.header.text(hdu.isTable() ? "TTYPE1" : "EXTNAME")).second;
           });
}

TableEntry sideBySide(std::vector<TableEntry> entries) {
    return {.open = [entries = std::move(entries)](const Executor& executor, const Progress& progress) {
        LoadedTable whole = entries.front().open(executor, progress);
        std::vector checks{whole.table.checkIntact};
        for (const TableEntry& entry : std::span(entries).subspan(1)) {
            LoadedTable part = entry.open(executor, progress);
            ColumnInfo& column = whole.table.info.columns.emplace_back(part.table.info.columns.at(0));
            if (part.table.info.rows != whole.table.info.rows) {
                column.unreadableBecause =
                    fmt::format("it has {} rows, and the table {}", part.table.info.rows, whole.table.info.rows);
            }
            whole.table.columns.push_back(column.isReadable() ? part.table.columns[0] : nullptr);
            std::ranges::move(part.warnings, std::back_inserter(whole.warnings));
            checks.push_back(part.table.checkIntact);
        }
        whole.table.checkIntact = allOf(std::move(checks));
        return whole;
    }};
}

/// fits-plus: the primary HDU is a VOTable without data, whose tables describe the extensions in order.
void addVotableLabels(std::vector<TableEntry>& entries, const MappedFile& file, const Hdu& primary) {
    std::vector<TableInfo> described;
    std::string warning;
    try {
        described =
            votable::describeTables(withoutPadding(file.slice(primary.dataStart, primary.header.size("NAXIS1"))));
    } catch (const Error& error) {
        warning = fmt::format("the metadata in its primary HDU are not used: {}", error.what());
    }
    described.resize(entries.size());
    for (std::size_t place = 0; TableEntry & entry : entries) {
        entry.open = [open = entry.open, labels = described[place++], warning](const Executor& executor,
                                                                               const Progress& progress) {
            LoadedTable loaded = open(executor, progress);
            std::vector<ColumnInfo>& columns = loaded.table.info.columns;
            if (columns.size() == labels.columns.size()) {
                for (std::size_t index = 0; index < columns.size(); ++index) {
                    columns[index].name = labels.columns[index].name;
                }
                adoptLabels(loaded.table.info, labels);
            } else if (!warning.empty()) {
                loaded.warnings.push_back(warning);
            }
            return loaded;
        };
    }
}

class FitsReader : public Reader {
public:
    FormatInfo info() const override { return {"FITS", {".fits", ".fit", ".fts", ".colfits", ".fz", ".evt"}}; }

    Amender amender() const override { return amend; }

    bool recognises(std::string_view start) const override { return start.starts_with("SIMPLE  ="); }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        const MappedFilePtr file = input.contents(Input::Keep::InCache, context.progress);
        std::vector<Hdu> hdus = readHdus(*file);
        const Hdu primary = hdus.front();
        const bool hasTables = std::ranges::any_of(hdus, &Hdu::isTable);
        std::erase_if(hdus, [&](const Hdu& hdu) { return hasTables ? !hdu.isTable() : !isImageRow(hdu); });
        const bool isOneTable = areOneTable(hdus);
        if (!hasTables && !isOneTable) {
            fail("{} is a FITS file that holds no table, only images or headers", file->name());
        }

        std::vector<TableEntry> entries;
        entries.reserve(hdus.size());
        for (const Hdu& hdu : hdus) {
            entries.push_back(
                {hdu.header.text("EXTNAME"),
                 std::bind_front(openHdu, file, hdu, input.file()->fingerprint(), context.options.allowsColfits)});
        }
        if (primary.header.text("VOTMETA") == "T") {
            addVotableLabels(entries, *file, primary);
        }
        return isOneTable ? std::vector{sideBySide(std::move(entries))} : entries;
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<FitsReader>();
}

} // namespace milliard::fits
