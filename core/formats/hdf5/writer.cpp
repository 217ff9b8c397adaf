#include "core/formats/hdf5/hdf5_format.h"
#include "core/formats/hdf5/skeleton.h"

#include <algorithm>

// libhdf5 only lays the file out. The values then go straight to their places, without the library or its lock.
namespace milliard::hdf5 {
namespace {

/// Arrow's validity bitmap: a 1 for each value that is present, lowest bit first.
class BitmapWriter {
public:
    explicit BitmapWriter(FileCursor cursor) : m_cursor(std::move(cursor)) {}

    void append(const Chunk& chunk) {
        for (std::size_t index = 0; index < chunk.size; ++index) {
            m_byte |= chunk.isNull(index) ? 0 : 1 << m_bits;
            if (++m_bits == 8) {
                putByte();
            }
        }
    }

    void finish() {
        if (m_bits > 0) {
            putByte();
        }
        m_cursor.flush();
    }

private:
    void putByte() {
        m_cursor.put(&m_byte, 1);
        m_byte = 0;
        m_bits = 0;
    }

    FileCursor m_cursor;
    std::uint8_t m_byte = 0;
    int m_bits = 0;
};

/// Fills all the datasets of one column.
class ColumnFiller {
public:
    ColumnFiller(const OutputFile& file, const ColumnPlaces& places, std::size_t bufferBytes)
        : m_values(file, places.extents, bufferBytes), m_paddedWidth(places.paddedWidth) {
        if (places.bitmap) {
            m_bitmap.emplace(FileCursor(file, *places.bitmap, bufferBytes));
        }
    }

    void append(const Chunk& chunk) {
        if (m_paddedWidth > 0) {
            appendPadded(chunk);
        } else {
            m_values.append(chunk);
        }
        if (m_bitmap) {
            m_bitmap->append(chunk);
        }
    }

    void finish(const ColumnSurvey& survey) {
        if (m_paddedWidth == 0 && m_values.textBytes() != survey.textBytes) {
            failBecauseRowsChanged();
        }
        m_values.flush();
        if (m_bitmap) {
            m_bitmap->finish();
        }
    }

private:
    void appendPadded(const Chunk& chunk) {
        std::string cell;
        for (std::size_t index = 0; index < chunk.size; ++index) {
            cell = chunk.isNull(index) ? "" : chunk.values<std::string_view>()[index];
            cell.resize(m_paddedWidth);
            m_values.append({DataType::UInt8, cell.size(), cell.data()});
        }
    }

    ColumnWriter m_values;
    std::optional<BitmapWriter> m_bitmap;
    std::size_t m_paddedWidth;
};

class Hdf5Writer : public Writer {
public:
    FormatInfo info() const override { return {"HDF5", {".hdf5", ".h5"}}; }

    void write(const RowSource& rows, OutputFile& file, const Executor& /*executor*/,
               const Progress& progress) const override {
        const TableInfo& table = rows.info();
        const Survey survey = surveyColumns(rows, progress);
        const std::vector<ColumnPlaces> places = writeSkeleton(file, table, survey.columns);
        file.reserve(std::filesystem::file_size(file.path()));

        const std::size_t bufferBytes = std::min(allBufferBytes / places.size(), std::size_t{1} << 20);
        std::vector<ColumnFiller> fillers;
        fillers.reserve(places.size());
        for (const ColumnPlaces& column : places) {
            fillers.emplace_back(file, column, bufferBytes);
        }
        const auto consume = [&](std::size_t /*rows*/, std::span<const Chunk> chunks) {
            for (std::size_t index = 0; index < chunks.size(); ++index) {
                fillers[index].append(chunks[index]);
            }
        };
        readAllColumns(rows, consume, survey.remaining);
        for (std::size_t index = 0; index < fillers.size(); ++index) {
            fillers[index].finish(survey.columns[index]);
        }
    }

private:
    static constexpr std::size_t allBufferBytes = std::size_t{32} << 20;
};

} // namespace

std::shared_ptr<const Writer> makeWriter() {
    return std::make_shared<Hdf5Writer>();
}

} // namespace milliard::hdf5
