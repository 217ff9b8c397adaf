#include "core/remote/downloads.h"

#include "core/base/atomic_file.h"
#include "core/engine/queried_rows.h"
#include "core/formats/formats.h"
#include "core/formats/truncation.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QStandardPaths>

#include <random>

namespace milliard::remote {
namespace {

namespace fs = std::filesystem;

/// Under a name of its own, so that nothing is ever replaced.
fs::path newDownload(const std::string& stem, const std::string& suffix) {
    static const QRegularExpression marks(R"([^\w.+-]+|^\.)", QRegularExpression::UseUnicodePropertiesOption);
    const auto plain = [](const std::string& text) {
        return QString::fromStdString(text).left(50).replace(marks, "_");
    };
    return downloadFolder() / fmt::format("{}-{}-{:06x}{}", plain(stem).toStdString(),
                                          QDate::currentDate().toString(Qt::ISODate).toStdString(),
                                          std::random_device()() >> 8, plain("x" + suffix).sliced(1).toStdString());
}

fs::path newDownload(const std::string& name) {
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    return newDownload(name.substr(0, dot), name.substr(dot));
}

} // namespace

FetchedRows::FetchedRows(Engine& engine, const Fetched& fetched, const std::vector<HeaderEntry>& provenance,
                         const Progress& progress)
    : QueriedRows(engine, fetched.table, Scope(fetched.table->info()), {storedColumns(fetched.table->info())},
                  progress) {
    std::string source = "fetched " + QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    for (const HeaderEntry& entry : provenance) {
        source += fmt::format("; {}: {}", entry.key, entry.value);
    }
    const std::string inherited = truncationOf(fetched.table->info());
    labels().origin = {markedTruncated(source, fetched.truncation.empty() ? inherited : fetched.truncation)};
}

fs::path downloadFolder() {
    const QString chosen = qEnvironmentVariable("MILLIARD_DOWNLOAD_DIR");
    const QString usual = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/milliard/downloads";
    const fs::path folder = (chosen.isEmpty() ? usual : chosen).toStdString();
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        fail("cannot create {}: {}; MILLIARD_DOWNLOAD_DIR moves it", folder.string(), error.message());
    }
    return fs::absolute(folder);
}

Engine::Opened keep(Engine& engine, const Executor& executor, const Fetched& fetched, const std::string& title,
                    const std::vector<HeaderEntry>& provenance, const Progress& progress) {
    const fs::path file = newDownload(title, ".hdf5");
    writeTable(FetchedRows(engine, fetched, provenance, progress.part(0, 0)), file, IfExists::Refuse, executor,
               progress);
    Engine::Opened opened = engine.openFirst(file.native(), progress.part(1, 1));
    if (const std::string cause = truncationOf(opened.table->info()); !cause.empty()) {
        opened.warnings = {cause};
    }
    return opened;
}

fs::path keepFile(const net::Request& request, const std::string& name, const Progress& progress) {
    fs::path file = newDownload(name);
    AtomicFile pending(file);
    net::download(request, pending.temporaryPath(), progress);
    pending.commit();
    return file;
}

fs::path keepCopy(const fs::path& original, const std::string& name) {
    fs::path file = newDownload(name);
    AtomicFile pending(file);
    if (std::error_code error;
        !fs::copy_file(original, pending.temporaryPath(), fs::copy_options::overwrite_existing, error)) {
        fail("cannot copy {} into {}: {}", original.string(), file.parent_path().string(), error.message());
    }
    pending.commit();
    return file;
}

} // namespace milliard::remote
