#include "core/formats/hdf5/row_blocks.h"

#include "core/formats/gzip.h"

#include <QScopeGuard>

#include <algorithm>
#include <numeric>

// libhdf5 inflates under its one lock. So chunks that are only shuffled and deflated are fetched raw and inflated here,
// on all cores, while one of them hands on the block before.
namespace milliard::hdf5 {
namespace {

constexpr std::size_t usualBlockBytes = std::size_t{4} << 20;
constexpr std::size_t largestBlockBytes = std::size_t{512} << 20;

using Position = std::vector<hsize_t>;

struct RawChunk {
    Position start;
    std::string bytes;
    /// A bit for each filter that was skipped.
    std::uint32_t skipped = 0;
};

/// Moves `at` to the next point of a grid between `first` and `end`, last axis fastest. Returns false after the last.
bool advance(Position& at, const Position& first, const Position& end, const Position& steps, std::size_t axes) {
    while (axes-- > 0) {
        at[axes] += steps[axes];
        if (at[axes] < end[axes]) {
            return true;
        }
        at[axes] = first[axes];
    }
    return false;
}

class BlockReader {
public:
    BlockReader(const Dataset& dataset, const Opening& opening)
        : m_dataset(dataset), m_opening(opening), m_extent(dataset.extent()), m_chunk(m_extent.size(), 1),
          m_valueBytes(dataset.valueBytes()), m_rowBytes(dataset.rowBytes()) {
        const Handle& creation = dataset.creation();
        unsigned options = 1;
        if (H5Pget_layout(creation) == H5D_CHUNKED) {
            check(H5Pget_chunk(creation, static_cast<int>(m_chunk.size()), m_chunk.data()));
            check(H5Pget_chunk_opts(creation, &options));
        }
        for (int index = 0; index < H5Pget_nfilters(creation); ++index) {
            unsigned flags = 0;
            m_filters.push_back(
                H5Pget_filter2(creation, static_cast<unsigned>(index), &flags, nullptr, nullptr, 0, nullptr, nullptr));
        }
        std::ranges::replace(m_chunk, 0U, 1U);
        const double chunkBytes = std::accumulate(m_chunk.begin(), m_chunk.end(), static_cast<double>(m_valueBytes),
                                                  std::multiplies<double>());
        const hsize_t mostRows = std::max<std::size_t>(largestBlockBytes / m_rowBytes, 1);
        const bool isOurs = m_filters == std::vector{H5Z_FILTER_DEFLATE} ||
                            m_filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE};
        m_inflates = isOurs && options == 0 && !dataset.hasPointers() && m_chunk[0] <= mostRows &&
                     chunkBytes <= largestBlockBytes;

        // Blocks end where the file's chunks do, so that none is inflated twice.
        const hsize_t chunks =
            (usualBlockBytes / m_rowBytes / m_chunk[0] + 1) * (m_inflates ? 2 * opening.executor.workers() : 1);
        m_blockRows = m_chunk[0] <= mostRows ? std::min(chunks, mostRows / m_chunk[0]) * m_chunk[0] : mostRows;
    }

    void read(const RowBlockConsumer& consume) const {
        std::vector<char> block;
        std::vector<char> blockBefore;
        const auto handOn = [&] {
            blockBefore.empty() ? void() : consume(blockBefore.data(), blockBefore.size() / m_rowBytes);
        };
        for (hsize_t first = 0; first < m_extent[0]; first += m_blockRows) {
            m_opening.progress.report(static_cast<double>(first) / static_cast<double>(m_extent[0]));
            const hsize_t rows = std::min(m_blockRows, m_extent[0] - first);
            block.resize(rows * m_rowBytes);
            const std::vector<RawChunk> chunks = m_inflates ? fetch(first, rows) : std::vector<RawChunk>();
            if (chunks.empty()) {
                handOn();
                blockBefore.clear();
                readThroughLibrary(first, rows, block, consume);
                continue;
            }
            withoutLibrary([&] {
                m_opening.executor.forEach(chunks.size() + 1, [&](std::size_t task, std::size_t /*worker*/) {
                    task == 0 ? handOn() : place(chunks[task - 1], first, block);
                });
            });
            std::swap(block, blockBefore);
        }
        handOn();
    }

private:
    void readThroughLibrary(hsize_t first, hsize_t rows, std::vector<char>& block,
                            const RowBlockConsumer& consume) const {
        Position start(m_extent.size());
        Position size = m_extent;
        start[0] = first;
        size[0] = rows;
        const Handle fileSpace(H5Dget_space(m_dataset.handle()));
        check(H5Sselect_hyperslab(fileSpace, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
        const Handle memorySpace(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
        // What was never written, and has no fill value, is left as it is.
        std::ranges::fill(block, '\0');
        check(H5Dread(m_dataset.handle(), m_dataset.type(), memorySpace, fileSpace, H5P_DEFAULT, block.data()));
        const auto reclaim = qScopeGuard([&] {
            if (m_dataset.hasPointers()) {
                H5Dvlen_reclaim(m_dataset.type(), memorySpace, H5P_DEFAULT, block.data());
            }
        });
        consume(block.data(), rows);
    }

    /// Empty if one of those rows' chunks was never written.
    std::vector<RawChunk> fetch(hsize_t firstRow, hsize_t rows) const {
        Position first(m_extent.size());
        Position end = m_extent;
        first[0] = firstRow;
        end[0] = firstRow + rows;
        std::vector<RawChunk> chunks;
        Position at = first;
        do {
            hsize_t bytes = 0;
            if (H5Dget_chunk_storage_size(m_dataset.handle(), at.data(), &bytes) < 0 || bytes == 0 ||
                bytes > m_opening.file->bytes().size()) {
                return {};
            }
            RawChunk& chunk = chunks.emplace_back(RawChunk{at, std::string(bytes, '\0')});
            check(H5Dread_chunk(m_dataset.handle(), H5P_DEFAULT, at.data(), &chunk.skipped, chunk.bytes.data()));
        } while (advance(at, first, end, m_chunk, at.size()));
        return chunks;
    }

    std::string expand(const RawChunk& chunk) const {
        const std::size_t size =
            std::accumulate(m_chunk.begin(), m_chunk.end(), m_valueBytes, std::multiplies<std::size_t>());
        const auto wasApplied = [&](std::size_t filter) { return (chunk.skipped >> filter & 1) == 0; };
        std::string bytes(size, '\0');
        if (wasApplied(m_filters.size() - 1)) {
            Inflater(chunk.bytes, "cannot read " + m_opening.file->name()).readExactly(bytes);
        } else {
            chunk.bytes.copy(bytes.data(), size);
        }
        if (m_filters.size() == 2 && wasApplied(0)) {
            unshuffle(std::string(bytes), m_valueBytes, bytes.data());
        }
        return bytes;
    }

    /// Copies the chunk's values to their places in the block that starts at row `firstRow`.
    void place(const RawChunk& chunk, hsize_t firstRow, std::vector<char>& block) const {
        const std::string bytes = expand(chunk);
        Position end = chunk.start;
        for (std::size_t axis = 0; axis < end.size(); ++axis) {
            end[axis] = std::min(end[axis] + m_chunk[axis], m_extent[axis]);
        }
        // The axes that the chunk spans whole, and the one before them, lie side by side in both.
        std::size_t outerAxes = end.size() - 1;
        std::size_t stepBytes = m_valueBytes;
        for (; outerAxes > 0 && m_chunk[outerAxes] == m_extent[outerAxes]; --outerAxes) {
            stepBytes *= m_extent[outerAxes];
        }
        const Position ones(end.size(), 1);
        Position at = chunk.start;
        do {
            std::size_t from = at[0] - chunk.start[0];
            std::size_t to = at[0] - firstRow;
            for (std::size_t axis = 1; axis < at.size(); ++axis) {
                from = from * m_chunk[axis] + at[axis] - chunk.start[axis];
                to = to * m_extent[axis] + at[axis];
            }
            bytes.copy(&block[to * m_valueBytes], (end[outerAxes] - at[outerAxes]) * stepBytes, from * m_valueBytes);
        } while (advance(at, chunk.start, end, ones, outerAxes));
    }

    const Dataset& m_dataset;
    const Opening& m_opening;
    const Position& m_extent;
    Position m_chunk;
    std::size_t m_valueBytes;
    std::size_t m_rowBytes;
    std::vector<H5Z_filter_t> m_filters;
    bool m_inflates = false;
    hsize_t m_blockRows = 1;
};

} // namespace

void readRowBlocks(const Dataset& dataset, const Opening& opening, const RowBlockConsumer& consume) {
    BlockReader(dataset, opening).read(consume);
}

} // namespace milliard::hdf5
