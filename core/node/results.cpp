#include "core/node/results.h"

#include "core/base/text.h"
#include "core/engine/queried_rows.h"
#include "core/formats/changes.h"
#include "core/formats/csv/row_text.h"
#include "core/formats/fits/fits.h"
#include "core/formats/survey.h"
#include "core/formats/votable/documents.h"

#include <fmt/ranges.h>

namespace milliard::node {
namespace {

using Kind = ResultFormat::Kind;

constexpr auto formats = std::to_array<ResultFormat>({
    {Kind::Binary2, "application/x-votable+xml", "votable"},
    {Kind::Binary2, "application/x-votable+xml;serialization=BINARY2", "votable/b2", "output-votable-binary2"},
    {Kind::TableData, "application/x-votable+xml;serialization=TABLEDATA", "votable/td", "output-votable-td"},
    {Kind::TableData, "text/xml", "xml"},
    {Kind::Csv, "text/csv;header=present", "csv"},
    {Kind::Tsv, "text/tab-separated-values", "tsv"},
    {Kind::Fits, "application/fits", "fits"},
});

const ResultFormat& formatNamed(const std::string& name) {
    // A + that was not encoded has become a blank.
    const auto plain = [](std::string text) {
        std::erase_if(text, [](char letter) { return letter == ' ' || letter == '+' || letter == '"'; });
        return lowered(text);
    };
    std::vector<std::string_view> known;
    for (const ResultFormat& format : formats) {
        for (const std::string_view spelling :
             {format.alias, format.mime, format.mime.substr(0, format.mime.find(';'))}) {
            if (plain(std::string(spelling)) == plain(name)) {
                return format;
            }
        }
        known.push_back(format.alias);
    }
    refuse(400, "there is no format '{}'; there are {}", shortened(name), fmt::join(known, ", "));
}

/// Rows as a client may see them: nothing says which file they came from.
class ClientsRows : public RowSource {
public:
    explicit ClientsRows(const RowSource& rows)
        : m_rows(rows), m_info{.name = "result", .rows = rows.info().rows, .columns = rows.info().columns} {}

    const TableInfo& info() const override { return m_info; }
    ColumnInfo& column(std::size_t place) { return m_info.columns[place]; }

    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override {
        m_rows.read(columns, consume, progress);
    }

private:
    const RowSource& m_rows;
    TableInfo m_info;
};

/// The usual writer would put a second file beside it.
void writeSeparated(const RowSource& rows, char separator, OutputFile& file, const Progress& progress) {
    const csv::RowText text(rows.info(), {separator});
    std::string lines = text.names();
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        for (std::size_t row = 0; row < count; ++row) {
            text.appendRow(lines, chunks, row);
        }
        file.append(std::exchange(lines, {}));
    };
    readAllColumns(rows, consume, progress);
    file.append(lines);
}

} // namespace

std::span<const ResultFormat> resultFormats() {
    return formats;
}

Delivery Delivery::of(const Form& form, std::int64_t mostRows, std::string_view usualFormat) {
    const std::optional<std::string> text = form.find("MAXREC");
    const std::optional<double> asked = text ? numberIn<double>(*text) : HUGE_VAL;
    if (!asked || !(*asked >= 0) || *asked != std::floor(*asked)) {
        refuse(400, "MAXREC must be a whole number from 0 on, and not '{}'", shortened(*text));
    }
    const bool isTooMany = *asked > static_cast<double>(mostRows);
    return {formatNamed(form.find("RESPONSEFORMAT").value_or(form.find("FORMAT").value_or(std::string(usualFormat)))),
            isTooMany ? mostRows : static_cast<std::int64_t>(*asked), isTooMany};
}

Response Spooler::spool(Sorting result, const Delivery& delivery, std::vector<std::string> warnings,
                        const Progress& progress, const std::map<std::string, std::string>& ucds) const {
    // One row more tells whether there are more. No rows are asked for only to learn the columns.
    result.limit = std::min(result.limit, delivery.rows > 0 ? delivery.rows + 1 : 0);
    const auto [table, ownWarnings] = m_engine.derive({result}, progress);
    std::ranges::copy_if(ownWarnings, std::back_inserter(warnings),
                         [&](const std::string& warning) { return std::ranges::count(warnings, warning) == 0; });
    const bool overflows = table->info().rows > delivery.rows || delivery.rows == 0;
    const Kind kind = delivery.format.kind;
    if (overflows && delivery.isServersLimit && kind != Kind::Binary2 && kind != Kind::TableData) {
        refuse(400,
               "the result has more than this server's limit of {} rows, and {} cannot say that it was cut; ask "
               "for a VOTable, or set MAXREC to that limit or less",
               withCommas(delivery.rows), uppered(delivery.format.alias));
    }

    const QueriedRows kept(m_engine, table, Scope(table->info()), {storedColumns(table->info()), {}, delivery.rows},
                           progress);
    ClientsRows rows(kept);
    const Scope from(result.from.table->info());
    for (std::size_t place = 0; place < rows.info().columns.size(); ++place) {
        ColumnInfo& column = rows.column(place);
        // The copy has padded such cells.
        column.isRagged = column.isArray() && from.describe(result.from.columns[place].expression).isRagged;
        column.ucd = ucds.contains(column.name) ? ucds.at(column.name) : column.ucd;
    }

    PendingEntry spooled("result", 0);
    if (kind == Kind::Fits) {
        fits::makeWriter()->write(rows, spooled.file(), m_executor, progress);
    } else if (kind == Kind::Csv || kind == Kind::Tsv) {
        writeSeparated(rows, kind == Kind::Csv ? ',' : '\t', spooled.file(), progress);
    } else {
        votable::Layout layout{kind == Kind::TableData, "results", {{"QUERY_STATUS", "OK"}}};
        for (const std::string& warning : warnings) {
            layout.before.push_back({"warning", warning});
        }
        for (std::size_t place = 0; place < result.from.columns.size(); ++place) {
            if (const auto* whole = m_catalogue.findColumn(result.from.table, result.from.columns[place].expression)) {
                layout.wholeColumns[place] = whole->survey;
            }
        }
        if (overflows) {
            layout.after.push_back({"QUERY_STATUS", "OVERFLOW"});
        }
        votable::writeDocument(rows, layout, spooled.file(), progress);
    }
    return {.type = std::string(delivery.format.mime), .file = spooled.mapSoFar()};
}

Response Spooler::spoolAsFits(const Table& table) const {
    std::vector<std::size_t> all(table.columns.size());
    std::iota(all.begin(), all.end(), 0);
    PendingEntry spooled("result", 0);
    fits::makeWriter()->write(*rowsOf(table, all), spooled.file(), m_executor, {});
    return {.type = "application/fits", .file = spooled.mapSoFar()};
}

} // namespace milliard::node
