#include "core/formats/saving.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/formats/changes.h"
#include "core/formats/csv/sidecar.h"
#include "core/formats/formats.h"
#include "core/formats/many/file_list.h"
#include "core/formats/registry.h"
#include "core/table/output_file.h"

#include <numeric>
#include <unistd.h>
#include <zlib.h>

namespace milliard {
namespace {

namespace fs = std::filesystem;
using std::chrono::nanoseconds;

constexpr std::size_t bytesAtOnce = std::size_t{16} << 20;

template <class Write>
void inPieces(std::string_view bytes, const Progress& progress, const Write& write) {
    for (std::size_t done = 0; done < bytes.size(); done += bytesAtOnce) {
        progress.report(static_cast<double>(done) / static_cast<double>(bytes.size()));
        write(bytes.substr(done, bytesAtOnce));
    }
}

void deflateInto(const fs::path& file, std::string_view bytes, const Progress& progress) {
    std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "wb"), gzclose);
    bool isWhole = stream != nullptr;
    inPieces(bytes, progress, [&](std::string_view piece) {
        isWhole = isWhole && gzfwrite(piece.data(), piece.size(), 1, stream.get()) == 1;
    });
    if (!isWhole || gzclose(stream.release()) != Z_OK) {
        fail("{}", std::generic_category().message(errno));
    }
}

/// An uncompressed copy, which takes its sidecar with it.
struct Draft : AtomicFile {
    using AtomicFile::AtomicFile;
    ~Draft() { csv::removeSidecar(path); }

    const fs::path path = temporaryPath();
};

/// Each may be as large as the table.
void removeCopiesOfKilledSaves(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().filename().native().starts_with(".milliard-") && AtomicFile::isAbandoned(entry.path())) {
            csv::removeSidecar(entry.path());
            fs::remove(entry.path(), ignored);
        }
    }
}

/// Writing a text file or a VOTable anew keeps only what we read of it.
void checkRewritable(const OpenedTable& stored, std::size_t tables) {
    if (tables > 1) {
        fail("it holds other tables too, which only FITS and HDF5 files keep through a save");
    }
    if (stored.source.options.areForText()) {
        fail("it was opened with options, and would be written without them");
    }
    if (!stored.warnings.empty()) {
        fail("writing it anew would hide this for good: {}", stored.warnings[0]);
    }
    if (std::ranges::count(stored.table->columns, nullptr) > 0) {
        fail("the columns that cannot be read would be lost");
    }
}

void writeCopy(const Source& source, const Table& edited, const fs::path& file, const fs::path& copy,
               const Executor& executor, const Progress& progress) {
    const Input input(file);
    const ReadContext context{executor, progress.part(0, 0.05), source.options};
    const std::vector<TableEntry> entries = tablesInFile(source.file, context);
    const std::size_t place = source.table ? pickTable(entries, source) : 0;

    const OpenedTable old = openTables(source, Tables::First, executor, context.progress)[0];
    if (old.table->columns.size() != edited.columns.size()) {
        fail("it no longer has the columns that it was opened with");
    }

    if (const Amender amend = readerFor(input).amender()) {
        const Changes changes = Changes::between(*old.table, edited, executor, progress.part(0.05, 0.2));
        const MappedFilePtr contents = input.contents(Input::Keep::InCache, context.progress);
        OutputFile output(copy, file);
        output.requireRoom(contents->bytes().size());
        inPieces(contents->bytes(), progress.part(0.2, 0.6), [&](std::string_view piece) { output.append(piece); });
        contents->checkIntact();
        amend(copy, place, changes, executor, progress.part(0.6, 0.8));
    } else {
        checkRewritable(old, entries.size());
        readerFor(input).checkRewritable(input, context.progress);
        std::vector<std::size_t> all(edited.columns.size());
        std::iota(all.begin(), all.end(), 0);
        // A sidecar goes beside the destination, and the file's own must stay as it is for now.
        OutputFile output(copy, copy);
        writerFor(input.isCompressed() ? source.file.stem() : source.file)
            .write(*rowsOf(edited, all), output, executor, progress.part(0.05, 0.8));
    }

    const std::vector<OpenedTable> written =
        openTables({copy, std::to_string(place), source.options}, Tables::First, executor, progress.part(0.8, 0.9));
    const Table& stored = *written[0].table;
    const std::string loss =
        stored.columns.size() != edited.columns.size()
            ? "its columns would change"
            : Changes::between(stored, edited, executor, progress.part(0.9, 1)).firstLoss(stored, progress);
    if (!loss.empty()) {
        fail("in this file, {}", loss);
    }
    edited.checkIntact();
}

} // namespace

FileStamp FileStamp::of(const Source& source) {
    FileStamp stamp;
    if (source.scheme().empty()) {
        for (const fs::path& file :
             source.isManyFiles() ? many::listFiles(source.file).files : std::vector{source.file}) {
            std::error_code missing;
            const auto modified = std::chrono::file_clock::to_sys(fs::last_write_time(file, missing));
            stamp.bytes += missing ? 0 : fs::file_size(file, missing);
            stamp.modified =
                std::max<std::int64_t>(stamp.modified, missing ? 0 : nanoseconds(modified.time_since_epoch()).count());
        }
    }
    return stamp;
}

std::int64_t FileStamp::nextTime() const {
    // FAT counts in steps of two seconds.
    constexpr std::int64_t step = 2'000'000'000;
    const std::int64_t now = nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    return (std::max(now, modified) / step + 1) * step;
}

FileStamp saveTable(const Source& source, const Table& edited, FileStamp expected, std::int64_t modified,
                    const Executor& executor, const Progress& progress) {
    try {
        if (!source.scheme().empty() || source.isManyFiles()) {
            fail("only a table in one file can be saved where it lies");
        }
        const auto checkUnchanged = [&] {
            if (FileStamp::of(source) != expected) {
                fail("something else has changed or removed it since it was opened");
            }
        };
        checkUnchanged();
        // A link stays a link.
        const fs::path file = fs::canonical(source.file);
        if (::access(file.c_str(), W_OK) != 0) {
            fail("it is read-only");
        }
        removeCopiesOfKilledSaves(file.parent_path());
        Draft draft(file);
        writeCopy(source, edited, file, draft.path, executor, progress.part(0, 0.9));
        std::optional<AtomicFile> deflated;
        if (Input(file).isCompressed()) {
            deflateInto(deflated.emplace(file).temporaryPath(), MappedFile(draft.path).bytes(), progress.part(0.9, 1));
        }
        AtomicFile& copy = deflated ? *deflated : draft;
        fs::permissions(copy.temporaryPath(), fs::status(file).permissions());
        fs::last_write_time(copy.temporaryPath(), std::chrono::file_clock::from_sys(
                                                      std::chrono::sys_time<nanoseconds>(nanoseconds(modified))));
        const auto sidecar = csv::copySidecar(draft.path, source.file, fs::file_size(copy.temporaryPath()));
        progress.throwIfCancelled();
        checkUnchanged();
        copy.commit();
        if (sidecar) {
            sidecar->commit();
        }
        return FileStamp::of(source);
    } catch (const std::runtime_error& error) {
        fail("cannot save {}: {}. The file is unchanged; export the table to keep its edits", source.name(),
             error.what());
    }
}

} // namespace milliard
