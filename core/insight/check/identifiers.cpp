#include "core/insight/check/identifiers.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/insight/check/limits.h"
#include "core/insight/check/repeats.h"
#include "core/insight/check/sentinels.h"

#include <algorithm>

namespace milliard::checking {
namespace {

/// A slip repeats few of the ids, or else repeats a stretch of the table once. Where many ids have several rows each,
/// they are those of stars with their epochs, or of fields with their stars.
bool repeatsByDesign(const Repeats& repeats, bool isMain) {
    if (isMain) {
        return 3 * repeats.repeated > repeats.distinct && repeats.most > 2;
    }
    return 10 * repeats.repeated > repeats.distinct;
}

/// It spares the sort.
bool sampleRepeatsByDesign(const Glance& glance) {
    return 2 * glance.repeated > glance.distinct && glance.values > 3 * glance.distinct;
}

} // namespace

bool holdsIds(const ColumnInfo& column, const Glance& glance) {
    if (column.type == DataType::Bool || column.type == DataType::Time || !glance.areWhole) {
        return false;
    }
    const std::string name = lowered(column.name);
    // Counts and cells of the sky, though they may end in "ids" or "index".
    if (name.starts_with("n_") || name.starts_with("healpix") || name.starts_with("hpx")) {
        return false;
    }
    if (isIdentifier(column) || isMainId(column)) {
        return true;
    }
    // A name such as TARGETID tells less of floats and text, so their values must look the part too.
    const bool isNamedSo = column.type == DataType::String
                               ? name.ends_with("id") || name == "name"
                               : isIdentifier({.name = column.name, .type = DataType::Int64});
    return isNamedSo && 2 * glance.distinct > glance.values;
}

bool mayBeKey(const ColumnInfo& column) {
    const std::string ucd = lowered(column.ucd);
    return ucd.empty() || ucd == "meta.id" || ucd == "meta.record" || isMainId(column);
}

bool isMainId(const ColumnInfo& column) {
    constexpr std::array<std::string_view, 9> names{"id",        "source_id", "sourceid", "objid",      "obj_id",
                                                    "object_id", "objectid",  "targetid", "designation"};
    const std::string ucd = lowered(column.ucd);
    return ucd.starts_with("meta.id;meta.main") || ucd == "id_main" ||
           ((ucd.empty() || ucd == "meta.id") && std::ranges::count(names, lowered(column.name)) > 0);
}

void findDuplicates(Engine& engine, const TableState& table, std::vector<IdColumn> columns, Findings& findings,
                    const Progress& progress) {
    std::ranges::stable_partition(columns, &IdColumn::isMain);
    if (!columns.empty()) {
        columns[0].isMain = true;
    }
    const auto letPass = [&](const IdColumn& column) {
        findings.remarks.push_back(
            fmt::format("{} repeats so often that it seems meant to, and is not listed", quotedName(column.name)));
    };
    std::erase_if(columns, [&](const IdColumn& column) {
        if (sampleRepeatsByDesign(column.glance)) {
            letPass(column);
            return true;
        }
        return findings.rows <= sampledRows && column.glance.repeated == 0;
    });
    const double share = 1 / static_cast<double>(std::clamp<std::size_t>(columns.size(), 1, idColumns));
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const IdColumn& column = columns[index];
        if (index >= idColumns) {
            findings.remarks.push_back(fmt::format("{} was not searched for duplicates, since only {} columns are",
                                                   quotedName(column.name), idColumns));
            continue;
        }
        const Expression key = withoutValues(column.name, column.sentinels);
        const double done = share * static_cast<double>(index);
        const Repeats repeats = Repeats::of(engine, table, key, progress.part(done, done + share));
        if (repeats.repeated == 0) {
            continue;
        }
        if (repeatsByDesign(repeats, column.isMain)) {
            letPass(column);
            continue;
        }
        const std::string times = repeats.most == 2 ? "twice" : withCommas(repeats.most) + " times";
        findings.each.push_back({Finding::Kind::Duplicates, column.name, repeats.rows,
                                 repeats.repeated == 1
                                     ? "an id occurs " + times
                                     : fmt::format("{} ids occur {}{}", withCommas(repeats.repeated),
                                                   repeats.most == 2 ? "" : "more than once, up to ", times),
                                 repeats.listed, repeats.repeated, key});
    }
}

} // namespace milliard::checking
