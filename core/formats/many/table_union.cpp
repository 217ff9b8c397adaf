#include "core/formats/many/table_union.h"

#include "core/base/error.h"
#include "core/table/decoded_columns.h"
#include "core/table/joined_columns.h"

#include <algorithm>
#include <map>

namespace milliard::many {
namespace {

/// One column of one part.
struct Share {
    const Part* part;
    const ColumnInfo* info;
    ColumnPtr column;

    std::int64_t rows() const { return part->loaded.table.info.rows; }
    bool hasValues() const { return rows() > 0 && !info->isBlank; }
};

/// For each column of the first part, its share in every part.
std::vector<std::vector<Share>> matchColumns(const std::vector<Part>& parts) {
    const std::vector<ColumnInfo>& wanted = parts.front().loaded.table.info.columns;
    std::map<std::string_view, std::size_t> places;
    for (const ColumnInfo& column : wanted) {
        places.emplace(column.name, places.size());
    }
    std::vector<std::vector<Share>> shares(wanted.size());
    for (const Part& part : parts) {
        const Table& table = part.loaded.table;
        std::string extra;
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            const ColumnInfo& info = table.info.columns[index];
            if (const auto place = places.find(info.name); place != places.end()) {
                shares[place->second].push_back({&part, &info, table.columns[index]});
            } else if (extra.empty()) {
                extra = info.name;
            }
        }
        for (std::size_t place = 0; place < wanted.size(); ++place) {
            if (shares[place].back().part != &part) {
                fail("{} has no column '{}', which {} has{}", part.file.string(), wanted[place].name,
                     parts.front().file.string(), extra.empty() ? "" : fmt::format("; it has '{}' instead", extra));
            }
        }
        if (!extra.empty()) {
            fail("{} has a column '{}', which {} lacks", part.file.string(), extra, parts.front().file.string());
        }
    }
    return shares;
}

bool haveOneType(const ColumnInfo& a, const ColumnInfo& b) {
    const std::size_t freeAxes = a.isRagged && b.isRagged ? 1 : 0;
    return a.type == b.type &&
           std::ranges::equal(std::span(a.shape).subspan(freeAxes), std::span(b.shape).subspan(freeAxes));
}

/// The column that holds every share.
ColumnInfo describe(const std::vector<Share>& shares, std::int64_t rows) {
    const auto withValues = std::ranges::find_if(shares, &Share::hasValues);
    const Share& first = withValues != shares.end() ? *withValues : shares.front();
    ColumnInfo whole = *first.info;
    std::size_t longest = 0;
    for (const Share& share : shares) {
        const ColumnInfo& info = *share.info;
        if (!info.isReadable()) {
            whole.unreadableBecause = fmt::format("in {}, {}", share.part->file.string(), info.unreadableBecause);
            return whole;
        }
        whole.mayHoldNulls |= info.mayHoldNulls || info.isBlank;
        if (!share.hasValues()) {
            continue;
        }
        const auto refuse = [&](std::string_view verb, std::string_view here, std::string_view there) {
            fail("column '{}' {} {} in {}, but {} in {}", info.name, verb, here, share.part->file.string(), there,
                 first.part->file.string());
        };
        if (!haveOneType(whole, info)) {
            refuse("is", info.fullTypeName(), whole.fullTypeName());
        }
        if (!info.unit.empty() && !whole.unit.empty() && info.unit != whole.unit) {
            refuse("has the unit", info.unit, whole.unit);
        }
        whole.timeUnit = std::max(whole.timeUnit, info.timeUnit);
        longest = std::max(longest, info.valuesPerRow());
    }
    if (whole.isRagged) {
        whole.fitLongestCell(longest, rows);
    }
    return whole;
}

ColumnPtr join(const std::vector<Share>& shares, const ColumnInfo& whole) {
    std::vector<ColumnPart> parts;
    for (const Share& share : shares) {
        ColumnPtr column = share.column;
        if (!share.hasValues()) {
            column = allNull(whole.type, whole.valuesPerRow());
        } else if (share.info->shape != whole.shape) {
            column = padded(column, share.info->valuesPerRow(), whole.valuesPerRow());
        }
        if (share.hasValues() && whole.type == DataType::Time && share.info->timeUnit != whole.timeUnit) {
            column = scaledExactly(column, ticksPerDay(whole.timeUnit) / ticksPerDay(share.info->timeUnit), 0);
        }
        parts.push_back({column, share.rows()});
    }
    return concatenated(std::move(parts), whole.type, whole.valuesPerRow());
}

std::vector<std::string> warningsOf(const std::vector<Part>& parts) {
    constexpr std::size_t mostWarnings = 8;
    std::vector<std::string> warnings;
    std::size_t count = 0;
    for (const Part& part : parts) {
        for (const std::string& warning : part.loaded.warnings) {
            if (++count <= mostWarnings) {
                warnings.push_back(fmt::format("in {}, {}", part.file.filename().string(), warning));
            }
        }
    }
    if (count > mostWarnings) {
        warnings.push_back(fmt::format("more warnings about its files: {}", count - mostWarnings));
    }
    return warnings;
}

} // namespace

LoadedTable unite(const std::vector<Part>& parts) {
    const TableInfo& first = parts.front().loaded.table.info;
    Table table{.info = {.description = first.description, .header = first.header}};
    std::vector<std::function<void()>> checks;
    for (const Part& part : parts) {
        table.info.rows += part.loaded.table.info.rows;
        table.fingerprint = table.fingerprint.with(part.loaded.table.fingerprint);
        checks.push_back(part.loaded.table.checkIntact);
    }
    table.checkIntact = allOf(std::move(checks));
    for (const std::vector<Share>& shares : matchColumns(parts)) {
        const ColumnInfo& whole = table.info.columns.emplace_back(describe(shares, table.info.rows));
        table.columns.push_back(whole.isReadable() ? join(shares, whole) : nullptr);
    }
    return {std::move(table), warningsOf(parts)};
}

} // namespace milliard::many
