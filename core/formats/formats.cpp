#include "core/formats/formats.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace milliard {
namespace {

namespace fs = std::filesystem;

bool isPresent(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(file, ignored));
}

std::optional<std::size_t> asPlace(std::string_view text) {
    std::size_t place = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), place);
    return error == std::errc() && end == text.end() ? std::optional(place) : std::nullopt;
}

std::size_t pickTable(const std::vector<TableEntry>& entries, const Source& source) {
    const std::string& wanted = *source.table;
    if (const std::optional<std::size_t> place = asPlace(wanted); place && *place < entries.size()) {
        return *place;
    }
    auto found = std::ranges::find(entries, wanted, &TableEntry::name);
    if (found == entries.end()) {
        found = std::ranges::find_if(entries, [&](const TableEntry& entry) {
            return equalIgnoringCase(entry.name, wanted) || equalIgnoringCase(entry.name, "/" + wanted);
        });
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

/// By name where that finds this table again, since names outlast a reordering of the file.
Source sourceOf(const fs::path& file, const std::vector<TableEntry>& entries, std::size_t place) {
    if (entries.size() == 1) {
        return {file};
    }
    const std::string& name = entries[place].name;
    const bool usable = !asPlace(name) && std::ranges::count(entries, name, &TableEntry::name) == 1;
    return {file, usable ? name : std::to_string(place)};
}

/// An empty name becomes colN, and a repeated one gets _2, _3 and so on. No column loses its name to a made-up one.
void makeNamesUnique(std::vector<ColumnInfo>& columns) {
    std::set<std::string> taken;
    std::vector<std::size_t> toRename;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].name.empty() || !taken.insert(columns[index].name).second) {
            toRename.push_back(index);
        }
    }
    for (const std::size_t index : toRename) {
        std::string& name = columns[index].name;
        const std::string stem = name.empty() ? fmt::format("col{}", index + 1) : name;
        name = stem;
        for (int copy = 2; !taken.insert(name).second; ++copy) {
            name = fmt::format("{}_{}", stem, copy);
        }
    }
}

OpenedTable finish(Source source, const std::string& name, LoadedTable loaded) {
    TableInfo& info = loaded.table.info;
    if (info.rows > limits::rows) {
        fail("{} has {} rows; the limit is {}", source.text(), withCommas(info.rows), withCommas(limits::rows));
    }
    if (info.columns.size() > limits::columns) {
        fail("{} has {} columns; the limit is {}", source.text(), info.columns.size(), limits::columns);
    }
    info.name = name;
    makeNamesUnique(info.columns);
    for (std::string& warning : loaded.warnings) {
        warning = fmt::format("{}: {}", source.text(), warning);
    }
    return {std::move(source), std::make_shared<Table>(std::move(loaded.table)), std::move(loaded.warnings)};
}

} // namespace

Source Source::parse(std::string_view text) {
    const std::size_t lastMark = text.rfind('#');
    if (lastMark == std::string_view::npos || isPresent(text)) {
        return {text};
    }
    // A table's name may hold a # too, so the file is the longest start that exists.
    for (std::size_t mark = lastMark; mark != 0 && mark != std::string_view::npos; mark = text.rfind('#', mark - 1)) {
        if (isPresent(text.substr(0, mark))) {
            return {text.substr(0, mark), std::string(text.substr(mark + 1))};
        }
    }
    return {text};
}

std::string Source::text() const {
    return table ? file.string() + "#" + *table : file.string();
}

std::vector<OpenedTable> openTables(const Source& source, const Executor& executor, const Progress& progress) {
    const auto file = std::make_shared<const MappedFile>(source.file);
    std::vector<TableEntry> entries = readerFor(*file).tables(file);
    if (entries.empty()) {
        fail("{} holds no table", file->name());
    }
    for (TableEntry& entry : entries) {
        if (entry.name.empty()) {
            entry.name = source.file.stem();
        }
    }

    const std::size_t first = source.table ? pickTable(entries, source) : 0;
    const std::size_t count = source.table ? 1 : entries.size();
    std::vector<OpenedTable> opened;
    std::vector<std::string> skipped;
    for (std::size_t step = 0; step < count; ++step) {
        const TableEntry& entry = entries[first + step];
        if (!entry.open) {
            skipped.push_back(fmt::format("{}: table #{} ({}) is {}, which cannot be read", file->name(), first + step,
                                          entry.name, entry.unsupportedKind));
            continue;
        }
        const double share = 1.0 / static_cast<double>(count);
        const Progress part = progress.part(share * static_cast<double>(step), share * static_cast<double>(step + 1));
        part.throwIfCancelled();
        LoadedTable loaded = entry.open(executor, part);
        loaded.table.fingerprint = loaded.table.fingerprint.with(file->fingerprint()).with(first + step);
        opened.push_back(finish(sourceOf(source.file, entries, first + step), entry.name, std::move(loaded)));
    }
    if (opened.empty()) {
        throw Error(skipped.front());
    }
    opened.front().warnings.insert(opened.front().warnings.end(), skipped.begin(), skipped.end());
    return opened;
}

std::vector<FormatInfo> readableFormats() {
    std::vector<FormatInfo> infos;
    for (const Format& format : allFormats()) {
        infos.push_back(format.reader->info());
    }
    return infos;
}

std::vector<FormatInfo> writableFormats() {
    std::vector<FormatInfo> infos;
    for (const Format& format : allFormats()) {
        if (format.writer) {
            infos.push_back(format.writer->info());
        }
    }
    return infos;
}

void checkDestination(const fs::path& file, IfExists ifExists) {
    if (file == "-") {
        return;
    }
    writerFor(file);
    std::error_code ignored;
    if (file.has_parent_path() && !fs::is_directory(file.parent_path(), ignored)) {
        fail("cannot write {}: there is no folder {}", file.string(), file.parent_path().string());
    }
    if (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored)) {
        fail("cannot write {}: it is a folder, pipe or device", file.string());
    }
    if (ifExists == IfExists::Refuse && isPresent(file)) {
        fail("{} already exists; --force replaces it", file.string());
    }
}

void writeTable(const RowSource& rows, const fs::path& file, IfExists ifExists, const Executor& executor,
                const Progress& progress) {
    checkDestination(file, ifExists);
    if (rows.info().columns.empty()) {
        fail("cannot write {}: the table has no columns", file.string());
    }
    if (file == "-") {
        OutputFile standardOutput;
        writerFor("table.csv").write(rows, standardOutput, executor, progress);
        return;
    }
    AtomicFile pending(file);
    OutputFile output(pending.temporaryPath(), file);
    writerFor(file).write(rows, output, executor, progress);
    pending.commit();
}

} // namespace milliard
