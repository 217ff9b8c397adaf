#include "core/table/column_cache.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>

// An entry is a Preamble, the pieces of its columns, and a directory of the tables.
namespace milliard {
namespace {

constexpr int layoutVersion = 2;
constexpr std::size_t allBufferBytes = std::size_t{32} << 20;

using StoredTable = CacheWriter::StoredTable;

struct Preamble {
    std::uint64_t directoryOffset;
    std::uint64_t directoryBytes;
    Digest checksum;
};

struct Saver {
    QDataStream& stream;

    void operator()(const std::string& text) { stream << QByteArray::fromStdString(text); }

    template <class T>
    void operator()(const T& number) {
        stream << static_cast<qint64>(number);
    }
};

struct Loader {
    QDataStream& stream;

    void operator()(std::string& text) {
        QByteArray bytes;
        stream >> bytes;
        text = bytes.toStdString();
    }

    template <class T>
    void operator()(T& number) {
        qint64 stored = 0;
        stream >> stored;
        number = static_cast<T>(stored);
    }
};

/// The one list of what is stored, for a Saver and a Loader alike.
template <class Field>
void transfer(Field field, std::vector<StoredTable>& tables) {
    const auto fields = [&](auto&... values) { (field(values), ...); };
    const auto list = [&](auto& items, auto transferItem) {
        std::size_t count = items.size();
        field(count);
        items.resize(count);
        std::ranges::for_each(items, transferItem);
    };
    const auto transferPiece = [&](Piece& piece) {
        std::uint64_t mask = piece.extents.mask.value_or(0);
        fields(piece.rows, piece.textBytes, piece.extents.values, piece.extents.bounds, mask);
        piece.extents.mask = mask != 0 ? std::optional(mask) : std::nullopt;
    };
    list(tables, [&](StoredTable& table) {
        fields(table.info.name, table.info.rows, table.info.description);
        list(table.info.header, [&](HeaderEntry& entry) { fields(entry.key, entry.value, entry.comment); });
        list(table.info.columns, [&](ColumnInfo& column) {
            fields(column.name, column.type, column.unit, column.ucd, column.description, column.timeUnit,
                   column.mayHoldNulls, column.isRagged, column.isBlank, column.unreadableBecause);
            list(column.shape, field);
        });
        list(table.pieces, [&](std::vector<Piece>& pieces) { list(pieces, transferPiece); });
        list(table.warnings, field);
    });
}

std::vector<LoadedTable> load(const MappedFilePtr& file, const Digest& key) {
    const auto preamble = loadUnaligned<Preamble>(file->slice(0, sizeof(Preamble)).data());
    const std::string_view directory = file->slice(preamble.directoryOffset, preamble.directoryBytes);
    if (Digest().with(directory) != preamble.checksum) {
        fail("{} is damaged", file->name());
    }
    std::vector<StoredTable> stored;
    QDataStream stream(QByteArray(directory.data(), static_cast<qsizetype>(directory.size())));
    transfer(Loader{stream}, stored);

    std::vector<LoadedTable> tables;
    for (auto& [info, pieces, warnings] : stored) {
        Table table{.info = std::move(info), .checkIntact = [file] { file->checkIntact(); }, .fingerprint = key};
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const ColumnInfo& column = table.info.columns[index];
            table.columns.push_back(column.isReadable() ? mappedPieces(file, column, pieces[index]) : nullptr);
        }
        tables.push_back({std::move(table), std::move(warnings)});
    }
    return tables;
}

std::string entryName(const Digest& key) {
    return key.with(layoutVersion).hex() + ".columns";
}

} // namespace

std::optional<std::vector<LoadedTable>> findInCache(const Digest& key) {
    try {
        const MappedFilePtr file = findEntry(entryName(key));
        return file ? std::optional(load(file, key)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

CacheWriter::CacheWriter(const Digest& key, std::uint64_t leastBytes)
    : m_key(key), m_entry(entryName(key), leastBytes) {
    m_space.allocate(sizeof(Preamble));
}

ColumnAppender CacheWriter::appender(const ColumnInfo& column, std::int64_t expectedRows, std::size_t columns) {
    return {m_entry.file(), m_space, column, expectedRows, std::min(allBufferBytes / columns, std::size_t{256} << 10)};
}

std::vector<ColumnAppender> CacheWriter::appenders(const std::vector<ColumnInfo>& columns, std::int64_t expectedRows) {
    std::vector<ColumnAppender> all;
    all.reserve(columns.size());
    for (const ColumnInfo& column : columns) {
        all.push_back(appender(column, expectedRows, columns.size()));
    }
    return all;
}

void CacheWriter::addTable(TableInfo table, std::span<ColumnAppender> appenders, std::vector<std::string> warnings) {
    StoredTable& stored = m_tables.emplace_back(StoredTable{std::move(table), {}, std::move(warnings)});
    for (std::size_t index = 0; index < appenders.size(); ++index) {
        stored.pieces.push_back(appenders[index].finish(stored.info.columns[index]));
    }
}

void CacheWriter::addWarning(const std::string& warning) {
    for (StoredTable& table : m_tables) {
        table.warnings.push_back(warning);
    }
}

void CacheWriter::writeDirectory() {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    transfer(Saver{stream}, m_tables);
    const std::string directory = bytes.toStdString();
    const Preamble preamble{m_space.allocate(directory.size()), directory.size(), Digest().with(directory)};
    m_entry.file().writeAt(preamble.directoryOffset, directory);
    m_entry.file().writeAt(0, {reinterpret_cast<const char*>(&preamble), sizeof preamble});
}

std::vector<LoadedTable> CacheWriter::commit() {
    writeDirectory();
    return load(m_entry.commit(), m_key);
}

std::vector<LoadedTable> CacheWriter::useOnce() {
    writeDirectory();
    return load(m_entry.mapSoFar(), m_key);
}

} // namespace milliard
