#include "core/formats/url.h"

#include "core/base/atomic_file.h"
#include "core/formats/registry.h"
#include "core/net/http.h"
#include "core/table/cache_folder.h"

namespace milliard {

std::vector<TableEntry> tablesAtUrl(const std::string& url, const ReadContext& context) {
    const auto copy = std::make_shared<AtomicFile>(cacheEntryFolder() / "download");
    const net::Response response = net::download({url}, copy->temporaryPath(), context.progress.part(0, 0.7));
    std::vector<TableEntry> entries = tablesInFile(
        copy->temporaryPath(), {context.executor, context.progress.part(0.7, 1), context.options}, net::shortUrl(url));
    // Every other format shows where it ends.
    const bool mayBeCut = response.mayBeCut && readerFor(Input(copy->temporaryPath())).takesOptions();
    for (TableEntry& entry : entries) {
        entry.open = [open = std::move(entry.open), copy, mayBeCut](const Executor& executor,
                                                                    const Progress& progress) {
            LoadedTable loaded = open(executor, progress);
            loaded.table.checkIntact = [check = std::move(loaded.table.checkIntact), copy] { check(); };
            if (mayBeCut) {
                loaded.warnings.emplace_back("rows may be missing, since the server did not say how long the file is");
            }
            return loaded;
        };
    }
    return entries;
}

} // namespace milliard
