#include "tests/support/files.h"

#include "tests/support/tables.h"

#include <QFile>
#include <QProcess>
#include <QStandardPaths>

#include <fmt/format.h>

#include <fstream>
#include <set>

namespace milliard::test {
namespace {

constexpr const char* cacheVariable = "MILLIARD_CACHE_DIR";

std::string valuesText(const Table& table, std::size_t column) {
    const ColumnInfo& info = table.info.columns[column];
    if (!info.isReadable()) {
        return "(" + info.unreadableBecause + ")";
    }
    ChunkBuffer buffer;
    const Chunk chunk = table.columns[column]->read({0, static_cast<std::size_t>(table.info.rows)}, buffer);
    if (chunk.type != info.type) {
        return "(its values are of another type)";
    }
    std::vector<std::string> texts;
    for (std::size_t index = 0; index < chunk.size; ++index) {
        if (chunk.isNull(index) || (info.type != DataType::Time && info.type != DataType::String)) {
            texts.push_back(toText(valueAt(chunk, index)));
        } else if (info.type == DataType::Time) {
            texts.push_back(timeText(chunk.values<std::int64_t>()[index], info.timeUnit));
        } else {
            texts.push_back(fmt::format("<{}>", chunk.values<std::string_view>()[index]));
        }
    }
    return fmt::format("{}", fmt::join(texts, " "));
}

} // namespace

void TableRows::read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const {
    std::vector<ChunkBuffer> buffers(columns.size());
    std::vector<Chunk> chunks(columns.size());
    const auto rows = static_cast<std::size_t>(info().rows);
    for (std::size_t first = 0; first < rows; first += m_chunkRows) {
        const RowRange range{static_cast<std::int64_t>(first), std::min(m_chunkRows, rows - first)};
        for (std::size_t index = 0; index < columns.size(); ++index) {
            chunks[index] = m_table->columns[columns[index]]->read(range, buffers[index]);
        }
        consume(range.count, chunks);
        progress.report(static_cast<double>(first + range.count) / static_cast<double>(rows));
    }
}

Folder::Folder() : m_outerCache(qgetenv(cacheVariable)) {
    qputenv(cacheVariable, QFile::encodeName(m_directory.filePath("cache")));
}

Folder::~Folder() {
    qputenv(cacheVariable, m_outerCache);
}

std::filesystem::path Folder::operator/(std::string_view name) const {
    return std::filesystem::path(m_directory.path().toStdString()) / name;
}

void Folder::put(std::string_view name, std::string_view bytes) const {
    // A new file, since one rewritten within a tick of the clock would look unchanged to the cache.
    const std::filesystem::path fresh = *this / "fresh";
    create_directories((*this / name).parent_path());
    std::ofstream(fresh, std::ios::binary) << bytes;
    static std::chrono::seconds age(0);
    last_write_time(fresh, last_write_time(fresh) - ++age);
    rename(fresh, *this / name);
}

std::string Folder::bytesOf(std::string_view name) const {
    QFile file(*this / name);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "no such file";
}

std::string Folder::listing() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(*this / "")) {
        names.insert(entry.path().filename());
    }
    names.erase("cache");
    return fmt::format("{}", fmt::join(names, " "));
}

std::vector<OpenedTable> Folder::openAll(std::string_view source, const Progress& progress) const {
    return openTables(Source::parse((*this / source).native()), Tables::All, m_executor, progress);
}

std::string Folder::complaints(std::string_view source) const {
    std::string text;
    try {
        text = fmt::format("{}", fmt::join(openAll(source).front().warnings, "\n"));
    } catch (const Error& error) {
        text = error.what();
    }
    return QString::fromStdString(text).remove(m_directory.path() + '/').toStdString();
}

void Folder::write(std::string_view name, std::shared_ptr<const Table> table, std::size_t chunkRows) const {
    writeTable(TableRows(std::move(table), chunkRows), *this / name, IfExists::Replace, m_executor);
}

std::string Folder::read(std::string_view source) const {
    return tableText(*open(source));
}

std::string Folder::python(const std::string& script) const {
    const std::string imports = "import numpy as np, h5py\nfrom astropy.io import fits\n";
    // The system's interpreter, which has the distribution's packages whatever environment is active.
    return run("/usr/bin/python3", {"-X", "utf8", "-c", QString::fromStdString(imports + script)});
}

std::string Folder::run(const QString& program, const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(m_directory.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(program, arguments);
    return (process.waitForFinished(-1) ? process.readAll() : process.errorString().toUtf8()).toStdString();
}

bool isInstalled(const QString& program) {
    return qEnvironmentVariableIsSet("MILLIARD_TEST_PEERS") || !QStandardPaths::findExecutable(program).isEmpty();
}

std::string tableText(const Table& table) {
    std::string text;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const ColumnInfo& column = table.info.columns[index];
        text += fmt::format("{} {}{}{}: {}\n", column.name, column.fullTypeName(), column.unit.empty() ? "" : " ",
                            column.unit, valuesText(table, index));
    }
    return text;
}

} // namespace milliard::test
