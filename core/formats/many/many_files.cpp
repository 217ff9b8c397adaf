#include "core/formats/many/many_files.h"

#include "core/base/text.h"
#include "core/formats/many/file_list.h"
#include "core/formats/many/partition_keys.h"
#include "core/formats/registry.h"

#include <algorithm>
#include <mutex>

namespace milliard::many {
namespace {

namespace fs = std::filesystem;

/// Calls `work(index, context)` for each of `count` files: side by side if there are enough, since gzip and most
/// formats keep only one core busy.
void forEachFile(std::size_t count, const ReadContext& context,
                 const std::function<void(std::size_t, const ReadContext&)>& work) {
    std::mutex mutex;
    std::vector<double> done(count);
    double sum = 0;
    const auto workOn = [&](std::size_t index, const Executor& executor) {
        const Progress progress(context.progress.stopToken(), [&, index](double fraction) {
            const std::scoped_lock lock(mutex);
            sum += fraction - std::exchange(done[index], fraction);
            context.progress.tell(sum / static_cast<double>(count));
        });
        work(index, {executor, progress, context.options});
        progress.report(1);
    };
    if (count >= context.executor.workers()) {
        const Executor alone(1, Executor::Threads::OfItsOwn);
        context.executor.forEach(count, [&](std::size_t index, std::size_t /*worker*/) { workOn(index, alone); });
        return;
    }
    for (std::size_t index = 0; index < count; ++index) {
        workOn(index, context.executor);
    }
}

/// The folder above the first name with a wildcard.
fs::path rootOf(fs::path source) {
    for (std::error_code ignored; source.has_relative_path() && !fs::is_directory(source, ignored);) {
        source = source.parent_path();
    }
    return source;
}

Part openPart(const fs::path& file, const TableEntry& entry, const ReadContext& context) {
    Part part{file, entry.open(context.executor, context.progress)};
    part.loaded.table.info.name = entry.name;
    makeNamesUnique(part.loaded.table.info.columns);

    return part;
}

/// Opens the tables at once, since an entry may hold its file open and there may be thousands.
std::vector<Part> openParts(const fs::path& file, const Source& source, const ReadContext& context) {
    const std::vector<TableEntry> entries = tablesInFile(file, context);
    const auto isPicked = [&](const TableEntry& entry) {
        return source.table && isTableName(entry.name, *source.table);
    };
    const bool skipsOthers = std::ranges::any_of(entries, isPicked);
    std::vector<Part> parts;
    for (const TableEntry& entry : entries) {
        if (!skipsOthers || isPicked(entry)) {
            parts.push_back(openPart(file, entry, context));
        }
    }
    return parts;
}

DataType typeForBoth(DataType a, DataType b) {
    const auto isNumber = [](DataType type) { return isInteger(type) || isFloat(type); };
    if (!isNumber(a) || !isNumber(b)) {
        return DataType::String;
    }
    const bool isUnsigned = a == DataType::UInt64 || b == DataType::UInt64;
    return isFloat(a) || isFloat(b) ? DataType::Float64 : isUnsigned ? DataType::UInt64 : DataType::Int64;
}

/// In text a type is decided by the whole column, so a file that suggested too narrow a one is read again.
void agreeOnTypes(std::vector<Part>& parts, const ReadContext& context) {
    std::map<std::string, DataType> types;
    std::vector<std::string> warnings;
    for (const Part& part : parts) {
        for (const ColumnInfo& column : part.loaded.table.info.columns) {
            if (column.isBlank || column.isArray()) {
                continue;
            }
            DataType& type = types.emplace(column.name, column.type).first->second;
            if (type != column.type && type != DataType::String && typeForBoth(type, column.type) == DataType::String) {
                warnings.push_back(fmt::format("column '{}' is read as text, because it is {} here and {} in {}",
                                               column.name, typeName(type), typeName(column.type), part.file.string()));
            }
            type = type == column.type ? type : typeForBoth(type, column.type);
        }
    }
    forEachFile(parts.size(), context, [&](std::size_t index, const ReadContext& own) {
        Part& part = parts[index];
        ReadOptions options = own.options;
        for (const ColumnInfo& column : part.loaded.table.info.columns) {
            // What looked like nothing but nulls may be words.
            const auto agreed = types.find(column.name);
            if (agreed != types.end() && !column.isArray() && column.type != agreed->second &&
                (!column.isBlank || agreed->second == DataType::String)) {
                options.types[column.name] = agreed->second;
            }
        }
        if (options.types != own.options.types && readerFor(Input(part.file)).takesOptions()) {
            const ReadContext wider{own.executor, own.progress, options};
            const std::vector<TableEntry> entries = tablesInFile(part.file, wider);
            const auto same = std::ranges::find(entries, part.loaded.table.info.name, &TableEntry::name);
            part = same != entries.end() ? openPart(part.file, *same, wider) : part;
        }
    });
    std::ranges::move(warnings, std::back_inserter(parts.front().loaded.warnings));
}

/// Files of one table each are one table, whatever they call it. Otherwise tables go together by name.
std::vector<std::vector<Part>> group(std::vector<std::vector<Part>> files, const Source& source) {
    const bool byName = (source.table && !numberIn<std::size_t>(*source.table)) ||
                        std::ranges::any_of(files, [](const auto& parts) { return parts.size() > 1; });
    std::vector<std::vector<Part>> groups;
    std::map<std::pair<std::string, int>, std::size_t> places;
    for (std::vector<Part>& parts : files) {
        std::map<std::string, int> namesakes;
        for (Part& part : parts) {
            const std::string name = byName ? part.loaded.table.info.name : "";
            const std::size_t place = places.emplace(std::pair(name, namesakes[name]++), places.size()).first->second;
            groups.resize(places.size());
            groups[place].push_back(std::move(part));
        }
    }
    return groups;
}

} // namespace

std::vector<TableEntry> tablesIn(const Source& source, const ReadContext& context) {
    const FileList list = listFiles(source.file);
    std::vector<std::vector<Part>> files(list.files.size());
    forEachFile(files.size(), context, [&](std::size_t index, const ReadContext& own) {
        files[index] = openParts(list.files[index], source, own);
        if (files[index].empty()) {
            fail("{} holds no table", list.files[index].string());
        }
    });

    std::vector<TableEntry> entries;
    for (std::vector<Part>& members : group(std::move(files), source)) {
        const auto parts = std::make_shared<std::vector<Part>>(std::move(members));
        const auto open = [parts, source, count = list.files.size(), warning = list.warning](const Executor& executor,
                                                                                             const Progress& progress) {
            agreeOnTypes(*parts, {executor, progress, source.options});
            addPartitionKeys(*parts, rootOf(source.file));
            LoadedTable whole = unite(*parts);
            // A snapshot's file need not have particles of every type.
            if (parts->size() < count && !parts->front().loaded.table.info.name.starts_with("/PartType")) {
                whole.warnings.push_back(
                    fmt::format("only {} of the {} files have a table of this name", parts->size(), count));
            }
            if (!warning.empty()) {
                whole.warnings.push_back(warning);
            }
            return whole;
        };
        entries.push_back({parts->front().loaded.table.info.name, open});
    }
    return entries;
}

} // namespace milliard::many
