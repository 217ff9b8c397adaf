#pragma once

#include "core/formats/formats.h"

#include <QTemporaryDir>

namespace milliard::test {

/// The rows of a table, in chunks of a chosen size.
class TableRows : public RowSource {
public:
    explicit TableRows(std::shared_ptr<const Table> table, std::size_t chunkRows = 4096)
        : m_table(std::move(table)), m_chunkRows(chunkRows) {}

    const TableInfo& info() const override { return m_table->info; }
    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override;

private:
    std::shared_ptr<const Table> m_table;
    std::size_t m_chunkRows;
};

/// A temporary folder, in which names are relative. While it lives, the column cache is its subfolder "cache".
class Folder {
public:
    Folder();
    ~Folder();

    std::filesystem::path operator/(std::string_view name) const;

    void put(std::string_view name, std::string_view bytes) const;
    std::string bytesOf(std::string_view name) const;
    /// Sorted and joined by blanks, without the cache.
    std::string listing() const;

    std::vector<OpenedTable> openAll(std::string_view source, const Progress& progress = {}) const;
    std::shared_ptr<const Table> open(std::string_view source) const { return openAll(source).front().table; }
    /// What opening says, with this folder's path left out: the error, or else the warnings, one a line.
    std::string complaints(std::string_view source) const;
    void write(std::string_view name, std::shared_ptr<const Table> table, std::size_t chunkRows = 4096) const;

    /// Every column of the table that `source` picks, as tableText gives them.
    std::string read(std::string_view source) const;

    /// Runs a script here, with numpy as np, h5py and astropy's fits. Returns what it printed, errors too.
    std::string python(const std::string& script) const;
    /// Runs a program here. Returns what it printed, errors too.
    std::string run(const QString& program, const QStringList& arguments) const;

private:
    QTemporaryDir m_directory;
    QByteArray m_outerCache;
    Executor m_executor;
};

/// Whether a test that needs an optional program can run. With MILLIARD_TEST_PEERS set, a missing one is a failure.
bool isInstalled(const QString& program);

/// A line for each column, such as "pos float32[3] kpc: 1 2 null".
std::string tableText(const Table& table);

} // namespace milliard::test
