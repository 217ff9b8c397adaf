#include "core/formats/registry.h"

#include <QTemporaryDir>

namespace milliard {

namespace fs = std::filesystem;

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
    if (ifExists == IfExists::Refuse && fs::exists(fs::symlink_status(file, ignored))) {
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
    output.writeThrough();
    writerFor(file).write(rows, output, executor, progress);
    pending.commit();
}

std::uint64_t estimateSize(const RowSource& sample, const RowSource& noRows, std::int64_t rows,
                           const std::string& suffix, const Executor& executor, const Progress& progress) {
    const QTemporaryDir folder;
    if (!folder.isValid()) {
        fail("cannot make a temporary folder: {}", folder.errorString().toStdString());
    }
    const auto sizeOf = [&](const RowSource& written) {
        const fs::path file = fs::path(folder.path().toStdString()) / ("sample" + suffix);
        writeTable(written, file, IfExists::Replace, executor, progress);
        return static_cast<double>(fs::file_size(file));
    };
    const double fixed = sizeOf(noRows);
    const double perRow = (sizeOf(sample) - fixed) / static_cast<double>(std::max<std::int64_t>(sample.info().rows, 1));
    return static_cast<std::uint64_t>(fixed + std::max(perRow, 0.0) * static_cast<double>(rows));
}

} // namespace milliard
