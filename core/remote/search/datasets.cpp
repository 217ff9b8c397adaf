#include "core/remote/search/datasets.h"

#include "core/base/text.h"
#include "core/engine/derivation.h"
#include "core/remote/search/column_clues.h"
#include "core/remote/search/coverage.h"

#include <QXmlStreamReader>

namespace milliard::remote {
namespace {

enum class Fact : std::uint8_t { Link, Title, Format, Size, Mjd, BandName, Shortest, Longest, BandUnit };
constexpr std::size_t factCount = 9;

struct FactClues {
    /// After the prefix; empty if it has none.
    std::string_view utype;
    /// Its first UCD is the one that markDatasetColumns() gives.
    ColumnClues column;
};

const FactClues& cluesFor(Fact fact) {
    static const std::array<FactClues, factCount> all{{
        {"access.reference",
         {{"meta.ref.url;meta.main", "vox:image_accessreference", "meta.ref.url"}, {"access_url", "accref", "acref"}}},
        {"dataid.title", {{"meta.title;meta.main", "vox:image_title", "meta.title*"}, {"obs_title", "obs_id"}}},
        {"access.format", {{"meta.code.mime", "vox:image_format"}, {"access_format"}}},
        {"access.size", {{"phys.size;meta.file", "vox:image_filesize"}, {"access_estsize"}}},
        {"char.timeaxis.coverage.location.value", {{"time.epoch", "vox:image_mjdateobs", "time.start*"}, {"t_min"}}},
        {"dataid.bandpass", {{"instr.bandpass", "vox:bandpass_id"}}},
        {"char.spectralaxis.coverage.bounds.start", {{"em.wl;stat.min", "vox:bandpass_lolimit"}, {"em_min"}}},
        {"char.spectralaxis.coverage.bounds.stop", {{"em.wl;stat.max", "vox:bandpass_hilimit"}, {"em_max"}}},
        {"", {{"vox:bandpass_unit"}}},
    }};
    return all.at(static_cast<std::size_t>(fact));
}

const ColumnInfo* columnFor(const TableInfo& table, Fact fact) {
    return cluesFor(fact).column.findIn(table, [fact](const ColumnInfo& column) {
        return !column.isArray() && (fact != Fact::Link || column.type == DataType::String);
    });
}

/// Of the first table's fields, in lower case and without their prefixes.
/// A preamble is a document cut short, which parseXml would refuse.
std::vector<std::string> utypesIn(const std::string& preamble) {
    std::vector<std::string> utypes;
    for (QXmlStreamReader xml(QByteArray::fromStdString(preamble)); !xml.atEnd();) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"FIELD") {
            utypes.push_back(xml.attributes().value("utype").toString().section(':', -1).toLower().toStdString());
        }
    }
    return utypes;
}

/// SIA 1 may give the ends as frequencies or energies.
std::string bandText(double shortest, double longest, const std::string& givenUnit) {
    if (givenUnit == "hertz" || givenUnit == "hz" || givenUnit == "kev") {
        const double wavelengthOfOne = givenUnit == "kev" ? metresOfElectronVolt / 1e3 : metresOfHertz;
        return shortest > 0 ? bandText(wavelengthOfOne / longest, wavelengthOfOne / shortest, "") : "";
    }
    if (!(shortest > 0 && longest >= shortest)) {
        return {};
    }
    const auto [unit, metres] = longest < 1e-6   ? std::pair("nm", 1e-9)
                                : longest < 1e-3 ? std::pair("µm", 1e-6)
                                                 : std::pair("mm", 1e-3);
    return fmt::format("{:.4g}–{:.4g} {}", shortest / metres, longest / metres, unit);
}

Dataset datasetOf(const TableInfo& table, const std::function<Value(Fact)>& cell) {
    const auto text = [&](Fact fact) {
        const Value value = cell(fact);
        return std::holds_alternative<std::string>(value) ? std::string(trimmed(std::get<std::string>(value))) : "";
    };
    Dataset dataset{text(Fact::Link), text(Fact::Title), text(Fact::Format), text(Fact::BandName)};
    if (dataset.band.empty()) {
        dataset.band =
            bandText(toDouble(cell(Fact::Shortest)), toDouble(cell(Fact::Longest)), lowered(text(Fact::BandUnit)));
    }
    if (const double mjd = toDouble(cell(Fact::Mjd)); std::abs(mjd) < 1e5) {
        dataset.date = timeOfMjd(mjd).substr(0, 10);
    }
    if (const double size = toDouble(cell(Fact::Size)); size > 0 && size < 1e15) {
        dataset.bytes = size * (lowered(columnFor(table, Fact::Size)->unit).starts_with('k') ? 1000 : 1);
    }
    return dataset;
}

} // namespace

void markDatasetColumns(Engine& engine, Fetched& reply, const Progress& progress) {
    const std::vector<std::string> utypes = utypesIn(reply.preamble);
    for (std::size_t index = 0; index < factCount; ++index) {
        const auto fact = static_cast<Fact>(index);
        const TableInfo& table = reply.table->info();
        const auto place = static_cast<std::size_t>(std::ranges::find(utypes, cluesFor(fact).utype) - utypes.begin());
        const ColumnInfo* found = columnFor(table, fact);
        // SIA 1 goes by UCDs of its own, whatever the utypes.
        if (!cluesFor(fact).utype.empty() && place < std::min(utypes.size(), table.columns.size()) &&
            found != &table.columns[place] && (found == nullptr || !lowered(found->ucd).starts_with("vox:"))) {
            const ColumnInfo& column = table.columns[place];
            const LabelEdit labels{.column = column.name,
                                   .name = column.name,
                                   .unit = column.unit,
                                   .ucd = std::string(cluesFor(fact).column.ucds[0]),
                                   .description = column.description};
            reply.table = engine.derive({Editing{reply.table, labels}}, progress).table;
        }
    }
}

bool listsDatasets(const TableInfo& table) {
    return columnFor(table, Fact::Link) != nullptr;
}

void requireDatasets(const TableInfo& table) {
    if (!listsDatasets(table)) {
        fail("the table has no column with the addresses of images or spectra");
    }
}

std::vector<Dataset> readDatasets(Engine& engine, const TableRef& table, std::int64_t first, std::int64_t count,
                                  const Progress& progress) {
    if (count == 0) {
        return {};
    }
    requireDatasets(table->info());
    RowsRequest request{.first = first, .limit = count};
    std::map<Fact, std::size_t> places;
    for (std::size_t index = 0; index < factCount; ++index) {
        if (const ColumnInfo* column = columnFor(table->info(), static_cast<Fact>(index))) {
            places[static_cast<Fact>(index)] = request.expressions.size();
            request.expressions.push_back(Expression::named(column->name));
        }
    }
    std::vector<Dataset> datasets;
    engine.await({table, {}, request}, progress, [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            datasets.push_back(datasetOf(table->info(), [&](Fact fact) {
                return places.contains(fact) ? valueAt(batch.columns[places[fact]], row) : Value();
            }));
        }
    });
    return datasets;
}

} // namespace milliard::remote
