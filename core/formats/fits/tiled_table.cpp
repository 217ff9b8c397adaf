#include "core/formats/fits/binary_table.h"
#include "core/formats/fits/decoded_tables.h"
#include "core/formats/fits/packed_columns.h"
#include "core/formats/gzip.h"
#include "core/table/byte_order.h"

#include <algorithm>

// Section 10.3 of the FITS standard. Each stored row is a tile, and each of its cells one column's compressed bytes.
// They are expanded into a cache entry, column after column and then the heap, and mapped from there.
// Only this internal header declares the Rice decoders. The public fits_uncompress_table does a whole table in one
// call, without progress or cancelling, and trusts the sizes in the file.
extern "C" {
#include <fitsio2.h>
}

namespace milliard::fits {
namespace {

template <class T, class Decode>
bool expandRice(std::string_view compressed, std::string& bytes, Decode decode) {
    constexpr int valuesPerBlock = 32;
    // The decoder looks for the end of its input only between blocks, and stops at a bit that is set.
    std::vector<unsigned char> input(compressed.size() + 1024, 0xff);
    std::ranges::copy(compressed, input.begin());
    std::vector<T> values(bytes.size() / sizeof(T));
    if (std::max(input.size(), values.size()) > INT_MAX ||
        decode(input.data(), static_cast<int>(compressed.size()), values.data(), static_cast<int>(values.size()),
               valuesPerBlock) != 0) {
        return false;
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        storeBigEndian(&bytes[index * sizeof(T)], values[index]);
    }
    return true;
}

class TileExpander {
public:
    TileExpander(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart)
        : m_header(header), m_stored(storageOf(file, header, dataStart)), m_rows(header.size("ZNAXIS2")),
          m_tileRows(std::max<std::uint64_t>(header.size("ZTILELEN"), 1)), m_heapBytes(header.size("ZPCOUNT")),
          m_storedFields(parseFields(header, "TFORM", header.size("NAXIS1"))),
          m_fields(parseFields(header, "ZFORM", header.size("ZNAXIS1"))) {
        const double claimed = static_cast<double>(m_rows) * static_cast<double>(header.size("ZNAXIS1")) +
                               static_cast<double>(m_heapBytes);
        const auto isHeapCell = [](const Field& field) { return field.isVariable() && field.repeat == 1; };
        if (claimed > static_cast<double>(bestDeflateRatio * file->bytes().size()) ||
            std::cmp_not_equal((m_rows + m_tileRows - 1) / m_tileRows, m_stored.rows) ||
            !std::ranges::all_of(m_storedFields, isHeapCell)) {
            fail("{}: its tiles do not match the size of the table that they should hold", header.context());
        }
        for (Field& field : m_fields) {
            field.offset = m_heapStart;
            field.stride = field.bytes();
            m_heapStart += (m_rows * field.bytes() + 63) / 64 * 64;
        }
    }

    std::uint64_t bytes() const { return m_heapStart + m_heapBytes; }

    void expandInto(const OutputFile& file, const Executor& executor, const Progress& progress) const {
        const std::size_t cells = static_cast<std::size_t>(m_stored.rows) * m_fields.size();
        executor.forEach(cells, [&](std::size_t cell, std::size_t worker) {
            worker == 0 ? progress.report(static_cast<double>(cell) / static_cast<double>(cells))
                        : progress.throwIfCancelled();
            expandCell(cell / m_fields.size(), cell % m_fields.size(), file);
        });
    }

    Table map(const MappedFilePtr& expanded) const {
        return mapFields({expanded, 0, static_cast<std::int64_t>(m_rows), m_heapStart}, m_header, m_fields);
    }

private:
    std::string_view storedHeap() const {
        const std::string_view all = m_stored.file->bytes();
        return all.substr(std::min(m_stored.heapStart, all.size()));
    }

    void expandCell(std::size_t tile, std::size_t column, const OutputFile& file) const {
        const Field& field = m_fields[column];
        const Field& stored = m_storedFields[column];
        const CellLayout layout{m_stored.start + stored.offset, m_stored.rows, 2, stored.stride, true};
        const HeapCells cells{
            m_stored.file, storedHeap(),
            mappedNumbers(m_stored.file, layout, stored.letter == 'P' ? DataType::UInt32 : DataType::UInt64), 8,
            m_stored.file->name()};
        const std::string_view compressed = cells.read({static_cast<std::int64_t>(tile), 1}).front().bytes;
        const std::uint64_t rows = std::min(m_tileRows, m_rows - tile * m_tileRows);
        const std::string method = m_header.text(m_header.key("ZCTYP", field.number));
        const std::uint64_t place = field.offset + tile * m_tileRows * field.bytes();
        if (field.repeat == 0) {
            return;
        }
        if (!field.isVariable()) {
            file.writeAt(place, expand(compressed, rows * field.bytes(), method, field.letter));
            return;
        }
        // The table's own descriptors, and then those of the compressed arrays.
        const std::string descriptors = expand(compressed, rows * (field.bytes() + 16), "GZIP_1", 'B');
        file.writeAt(place, std::string_view(descriptors).substr(0, rows * field.bytes()));
        for (std::uint64_t row = 0; row < rows; ++row) {
            expandArray(&descriptors[row * field.bytes()], &descriptors[rows * field.bytes() + row * 16], field, method,
                        file);
        }
    }

    void expandArray(const char* own, const char* stored, const Field& field, const std::string& method,
                     const OutputFile& file) const {
        const bool isShort = field.letter == 'P';
        const std::uint64_t elements = isShort ? loadBigEndian<std::uint32_t>(own) : loadBigEndian<std::uint64_t>(own);
        const std::uint64_t offset =
            isShort ? loadBigEndian<std::uint32_t>(own + 4) : loadBigEndian<std::uint64_t>(own + 8);
        const std::uint64_t bits = bitsPerElement(field.elementLetter);
        if (elements == 0) {
            return;
        }
        if (offset > m_heapBytes || elements > (m_heapBytes - offset) * 8 / bits) {
            fail("{}: an array of column {} lies outside the heap", m_header.context(), field.number);
        }
        const std::uint64_t bytes = (elements * bits + 7) / 8;
        const std::string_view heap = storedHeap();
        const std::string_view compressed = heap.substr(std::min(loadBigEndian<std::uint64_t>(stored + 8), heap.size()),
                                                        loadBigEndian<std::uint64_t>(stored));
        // An array that would not shrink is stored as it is.
        file.writeAt(m_heapStart + offset, expand(compressed, bytes, compressed.size() == bytes ? "NOCOMPRESS" : method,
                                                  field.elementLetter));
    }

    std::string expand(std::string_view compressed, std::size_t size, const std::string& method, char letter) const {
        std::string bytes(size, '\0');
        if (method == "NOCOMPRESS" && compressed.size() == size) {
            return std::string(compressed);
        }
        if (method == "RICE_1") {
            const bool isSound = letter == 'J' ? expandRice<unsigned>(compressed, bytes, fits_rdecomp)
                                 : letter == 'I'
                                     ? expandRice<unsigned short>(compressed, bytes, fits_rdecomp_short)
                                     : letter == 'B' && expandRice<unsigned char>(compressed, bytes, fits_rdecomp_byte);
            if (!isSound) {
                fail("{}: a tile that is compressed with RICE_1 is damaged", m_header.context());
            }
            return bytes;
        }
        if (method != "GZIP_1" && method != "GZIP_2" && !method.empty()) {
            fail("{}: it is compressed with {}, and only GZIP_1, GZIP_2 and RICE_1 can be read", m_header.context(),
                 method);
        }
        Inflater(compressed, m_header.context()).readExactly(bytes);
        if (method != "GZIP_1" && std::string_view("IJKED").find(letter) != std::string_view::npos) {
            unshuffle(std::string(bytes), bitsPerElement(letter) / 8, bytes.data());
        }
        return bytes;
    }

    const Header& m_header;
    Storage m_stored;
    std::uint64_t m_rows;
    std::uint64_t m_tileRows;
    std::uint64_t m_heapBytes;
    std::uint64_t m_heapStart = 0;
    std::vector<Field> m_storedFields;
    std::vector<Field> m_fields;
};

} // namespace

Table openTiledTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart, const Digest& key,
                     const Executor& executor, const Progress& progress) {
    const TileExpander expander(file, header, dataStart);
    const std::string name = key.hex() + ".tiles";
    std::shared_ptr<MappedFile> expanded = findEntry(name);
    if (!expanded) {
        PendingEntry entry(name, expander.bytes());
        entry.file().reserve(expander.bytes());
        expander.expandInto(entry.file(), executor, progress);
        file->checkIntact();
        expanded = entry.commit();
    }
    expanded->setName(file->name());
    return expander.map(expanded);
}

} // namespace milliard::fits
