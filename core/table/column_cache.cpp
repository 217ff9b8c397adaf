#include "core/table/column_cache.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"
#include "core/table/decoded_columns.h"

#include <QDataStream>
#include <QIODevice>

// An entry is a Preamble, the serialised CacheContents, and then the columns, whose places follow from the contents.
namespace milliard {
namespace {

constexpr int layoutVersion = 1;
constexpr std::uint64_t alignment = 64;

struct Preamble {
    std::uint64_t contentsBytes;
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
void transfer(Field field, CacheContents& contents) {
    const auto list = [&](auto& items, auto transferItem) {
        std::size_t count = items.size();
        field(count);
        items.resize(count);
        for (auto& item : items) {
            transferItem(item);
        }
    };
    field(contents.rows);
    list(contents.columns, [&](ColumnInfo& column) {
        field(column.name);
        field(column.type);
        field(column.unit);
        field(column.ucd);
        field(column.description);
        list(column.shape, field);
        field(column.timeUnit);
        field(column.mayHoldNulls);
    });
    list(contents.textBytes, field);
    list(contents.warnings, field);
}

struct Layout {
    std::vector<ColumnExtents> columns;
    std::uint64_t fileBytes = 0;
};

Layout layOut(const CacheContents& contents, std::uint64_t contentsBytes) {
    Layout layout{.fileBytes = sizeof(Preamble) + contentsBytes};
    const auto allocate = [&](std::uint64_t bytes) {
        const std::uint64_t offset = (layout.fileBytes + alignment - 1) / alignment * alignment;
        layout.fileBytes = offset + bytes;
        return offset;
    };
    for (std::size_t index = 0; index < contents.columns.size(); ++index) {
        const ColumnInfo& column = contents.columns[index];
        const std::uint64_t values = static_cast<std::uint64_t>(contents.rows) * column.valuesPerRow();
        ColumnExtents& extents = layout.columns.emplace_back();
        if (column.type == DataType::String) {
            extents.values = allocate(contents.textBytes[index]);
            extents.bounds = allocate((values + 1) * sizeof(std::int64_t));
        } else {
            extents.values = allocate(values * byteSize(column.type));
        }
        if (column.mayHoldNulls && !isFloat(column.type)) {
            extents.mask = allocate(values);
        }
    }
    return layout;
}

ColumnPtr mapColumn(const MappedFilePtr& file, const CacheContents& contents, std::size_t index,
                    const ColumnExtents& extents) {
    const ColumnInfo& column = contents.columns[index];
    const std::size_t valuesPerRow = column.valuesPerRow();
    ColumnPtr values;
    if (column.type == DataType::String) {
        const CellLayout bounds{extents.bounds, contents.rows * static_cast<std::int64_t>(valuesPerRow) + 1};
        values = mappedJoinedText(file, extents.values, contents.textBytes[index],
                                  mappedNumbers(file, bounds, DataType::Int64), valuesPerRow);
    } else {
        values = mappedNumbers(file, {extents.values, contents.rows, valuesPerRow}, column.type);
    }
    if (!extents.mask) {
        return values;
    }
    return masked(values, mappedNumbers(file, {*extents.mask, contents.rows, valuesPerRow}, DataType::Bool));
}

LoadedTable load(const MappedFilePtr& file) {
    const auto preamble = loadUnaligned<Preamble>(file->slice(0, sizeof(Preamble)).data());
    const std::string_view serialised = file->slice(sizeof(Preamble), preamble.contentsBytes);
    if (Digest().with(serialised) != preamble.checksum) {
        fail("{} is damaged", file->name());
    }
    CacheContents contents;
    QDataStream stream(QByteArray(serialised.data(), static_cast<qsizetype>(serialised.size())));
    transfer(Loader{stream}, contents);

    LoadedTable loaded{{.info = {.rows = contents.rows, .columns = contents.columns}}, contents.warnings};
    const Layout layout = layOut(contents, preamble.contentsBytes);
    for (std::size_t index = 0; index < contents.columns.size(); ++index) {
        loaded.table.columns.push_back(mapColumn(file, contents, index, layout.columns[index]));
    }
    loaded.table.checkIntact = [file] { file->checkIntact(); };
    return loaded;
}

std::string entryName(const Digest& key) {
    return key.with(layoutVersion).hex() + ".columns";
}

} // namespace

std::optional<LoadedTable> findInCache(const Digest& key) {
    try {
        const MappedFilePtr file = findEntry(entryName(key));
        return file ? std::optional(load(file)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

CacheWriter::CacheWriter(const Digest& key, CacheContents contents) : m_contents(std::move(contents)) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    transfer(Saver{stream}, m_contents);
    const std::string serialised = bytes.toStdString();
    const Preamble preamble{serialised.size(), Digest().with(serialised)};
    const Layout layout = layOut(m_contents, preamble.contentsBytes);
    m_extents = layout.columns;

    OutputFile& file = m_entry.emplace(entryName(key), layout.fileBytes).file();
    file.reserve(layout.fileBytes);
    file.append({reinterpret_cast<const char*>(&preamble), sizeof preamble});
    file.append(serialised);
}

ColumnWriter CacheWriter::column(std::size_t index, ColumnPosition start) const {
    return {m_entry->file(), m_extents[index], m_contents.columns[index].type, start};
}

LoadedTable CacheWriter::commit() {
    return load(m_entry->commit(AtomicFile::Flush::ToDisk));
}

} // namespace milliard
