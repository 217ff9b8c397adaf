#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/many/many_files.h"
#include "core/formats/other_frames.h"
#include "core/formats/registry.h"
#include "core/formats/sql/database.h"

#include <fmt/format.h>

#include "core/formats/truncation.h"
#include "core/formats/url.h"
#include <algorithm>

namespace milliard {
namespace {

/// By name where that finds this table again, since names outlast a reordering of the file.
Source sourceOf(Source source, const std::vector<TableEntry>& entries, std::size_t place) {
    if (entries.size() > 1) {
        const std::string& name = entries[place].name;
        const bool usable = !numberIn<std::size_t>(name) && std::ranges::count(entries, name, &TableEntry::name) == 1;
        source.table = usable ? name : std::to_string(place);
    }
    return source;
}

std::vector<TableEntry> entriesOf(const Source& source, const ReadContext& context) {
    if (source.isFar()) {
        fail("{} is answered by another server, and cannot be read here as a file", source.name());
    }
    if (!source.scheme().empty()) {
        return source.isDatabase() ? sql::tablesAt(source) : tablesAtUrl(source.file, context);
    }
    return source.isManyFiles() ? many::tablesIn(source, context) : tablesInFile(source.file, context);
}

OpenedTable finish(Source source, const std::string& name, LoadedTable loaded) {
    TableInfo& info = loaded.table.info;
    if (info.rows > limits::rows) {
        fail("{} has {} rows; the limit is {}", source.name(), withCommas(info.rows), withCommas(limits::rows));
    }
    if (info.columns.size() > limits::columns) {
        fail("{} has {} columns; the limit is {}", source.name(), info.columns.size(), limits::columns);
    }
    info.name = name;
    makeNamesUnique(info.columns);
    if (const std::string cause = truncationOf(info); !cause.empty()) {
        loaded.warnings.push_back(cause);
    }
    std::ranges::move(otherFrameWarnings(info), std::back_inserter(loaded.warnings));
    for (std::string& warning : loaded.warnings) {
        warning = fmt::format("{}: {}", source.name(), warning);
    }
    return {std::move(source), std::make_shared<Table>(std::move(loaded.table)), std::move(loaded.warnings)};
}

} // namespace

std::size_t pickTable(const std::vector<TableEntry>& entries, const Source& source) {
    const std::string& wanted = *source.table;
    if (const std::optional<std::size_t> place = numberIn<std::size_t>(wanted); place && *place < entries.size()) {
        return *place;
    }
    auto found = std::ranges::find(entries, wanted, &TableEntry::name);
    if (found == entries.end()) {
        found = std::ranges::find_if(entries, [&](const TableEntry& entry) { return isTableName(entry.name, wanted); });
    }
    if (found != entries.end()) {
        return static_cast<std::size_t>(found - entries.begin());
    }
    constexpr std::size_t mostListed = 12;
    std::vector<std::string> listed;
    for (std::size_t place = 0; place < std::min(entries.size(), mostListed); ++place) {
        listed.push_back(fmt::format("#{} {}", place, entries[place].name));
    }
    fail("{} has no table '{}'; it has {}{}", source.file.string(), wanted, fmt::join(listed, ", "),
         entries.size() > mostListed ? " and more" : "");
}

std::vector<OpenedTable> openTables(const Source& source, Tables which, const Executor& executor,
                                    const Progress& progress) {
    std::vector<TableEntry> entries = entriesOf(source, {executor, progress, source.options});
    if (entries.empty()) {
        fail("{} holds no table", source.file.string());
    }
    for (TableEntry& entry : entries) {
        if (entry.name.empty()) {
            entry.name = source.stem();
        }
    }

    const bool picks = source.table && !sql::isQuery(source);
    const std::size_t first = picks ? pickTable(entries, source) : 0;
    const std::size_t count = picks || which == Tables::First ? 1 : entries.size();
    std::vector<OpenedTable> opened;
    for (std::size_t step = 0; step < count; ++step) {
        const TableEntry& entry = entries[first + step];
        const double share = 1.0 / static_cast<double>(count);
        const Progress part = progress.part(share * static_cast<double>(step), share * static_cast<double>(step + 1));
        part.throwIfCancelled();
        opened.push_back(finish(sourceOf(source, entries, first + step), entry.name, entry.open(executor, part)));
    }
    return opened;
}

} // namespace milliard
