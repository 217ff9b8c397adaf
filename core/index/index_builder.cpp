#include "core/index/index_builder.h"

#include "core/expr/conversion.h"
#include "core/index/segment_sorter.h"
#include "core/table/cache_entry.h"

#include <chrono>

namespace milliard {
namespace {

/// Returns where the bytes went.
std::uint64_t appendAligned(OutputFile& file, std::string_view bytes) {
    constexpr std::size_t alignment = 64;
    file.append(std::string((alignment - file.appendedBytes() % alignment) % alignment, '\0'));
    file.append(bytes);
    return file.appendedBytes() - bytes.size();
}

std::vector<Point> pointsOf(const Plane& plane, const Table& sample, ScanShape shape) {
    const RowFilter filter{plane.condition};
    const StepPtr across = toFloat64(plane.coordinates[0]);
    const StepPtr upwards = toFloat64(plane.coordinates[1]);
    std::vector<Point> points;
    Frame frame(sample);
    shape.forEachChunk({0, static_cast<std::size_t>(sample.info.rows)}, [&](RowRange chunk) {
        frame.moveTo(chunk);
        if (Frame& chosen = filter.apply(frame); chosen.size() > 0) {
            std::ranges::transform(chosen.evaluate(*across).values<double>(),
                                   chosen.evaluate(*upwards).values<double>(), std::back_inserter(points),
                                   [](double x, double y) { return Point{x, y}; });
        }
    });
    return points;
}

} // namespace

IndexBuilder::IndexBuilder(Plane plane, const Table& sample, std::shared_ptr<RowSet> members, IndexShape shape)
    : m_plane(std::move(plane)), m_filter{m_plane.condition, std::move(members)}, m_shape(shape.scan) {
    std::vector<Point> points = pointsOf(m_plane, sample, m_shape);
    const double rowsPerPoint = static_cast<double>(m_plane.table->info.rows) / static_cast<double>(sample.info.rows);
    m_expectedRows = static_cast<double>(points.size()) * rowsPerPoint;
    m_directory.tree = PlaneTree::grow(std::move(points), {m_plane.quanta, m_plane.skew, shape.leafRows, rowsPerPoint});
    const auto roomFor = std::min({static_cast<std::int64_t>(shape.scratchBytes / SegmentSorter::bytesPerRow),
                                   shape.segmentRows, RowOffset::limit});
    m_directory.segmentRows = std::max<std::int64_t>(1, roomFor / m_shape.blockRows()) * m_shape.blockRows();
}

std::uint64_t IndexBuilder::expectedBytes() const {
    constexpr double typicalTileBytes = 1.5 * tileSide * tileSide;
    const std::size_t innerNodes = m_directory.tree.nodes.size() / 4;
    return static_cast<std::uint64_t>(m_expectedRows * (sizeof(std::uint32_t) + sizeof(RowOffset)) +
                                      static_cast<double>(innerNodes) * typicalTileBytes);
}

std::shared_ptr<const PlaneIndex> IndexBuilder::build(const Executor& executor, const Progress& progress) {
    constexpr double sortingShare = 0.92;
    const std::string name = indexEntryName(m_plane.key);
    timeWriting([&] { removeEntry(name); });
    PendingEntry entry(name, expectedBytes());
    entry.file().writeThrough();
    writeSegments(entry.file(), executor, progress.part(0, sortingShare));
    m_plane.table->checkIntact();
    writeTiles(*entry.mapSoFar(), entry.file(), executor, progress.part(sortingShare, 1));
    MappedFilePtr file;
    timeWriting([&] {
        entry.file().append(m_directory.serialised());
        file = entry.commit(AtomicFile::Flush::Skip);
    });
    return std::make_shared<PlaneIndex>(m_plane, file);
}

void IndexBuilder::timeWriting(const std::function<void()>& write) {
    const auto start = std::chrono::steady_clock::now();
    write();
    m_secondsWriting += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void IndexBuilder::writeSegments(OutputFile& file, const Executor& executor, const Progress& progress) {
    const std::int64_t rows = m_plane.table->info.rows;
    SegmentSorter sorter(m_plane, m_filter, m_directory, m_shape, executor);
    for (std::int64_t first = 0; first < rows; first += m_directory.segmentRows) {
        progress.report(static_cast<double>(first) / static_cast<double>(rows));
        sorter.place({first, static_cast<std::size_t>(std::min(m_directory.segmentRows, rows - first))}, progress);
        const std::string_view sorted = sorter.sort();
        timeWriting([&] { m_directory.segments.push_back(appendAligned(file, sorted)); });
    }
}

void IndexBuilder::writeTiles(const MappedFile& segments, OutputFile& file, const Executor& executor,
                              const Progress& progress) {
    const PlaneTree& tree = m_directory.tree;
    m_directory.tiles.resize(tree.nodes.size());
    std::vector<PackedTile> tiles(tree.nodes.size());
    std::vector<TileSum> sums(executor.workers());
    const auto addChild = [&](std::size_t child, TileSum& sum) {
        const PlaneTree::Node& node = tree.nodes[child];
        sum.addTile(tree.patchOf(node, tileBits), tiles[child]);
        PackedTile().swap(tiles[child]);
        std::uint64_t checksum = 0;
        for (std::size_t segment = 0; node.isLeaf() && segment < m_directory.segments.size(); ++segment) {
            const std::span<const std::uint32_t> positions = m_directory.positions(segments, segment, node.bucket);
            checksum += checksumOf(bytesOf(positions));
            sum.addPositions(tree.patchOf(node, positionBits), positions);
        }
        // Damage that got into a tile now would never be found.
        if (node.isLeaf() && checksum != m_directory.buckets[node.bucket].positionsChecksum) {
            fail("{} was damaged while it was written", segments.name());
        }
    };

    // From the deepest nodes up, so that each tile is the sum of its children.
    for (std::size_t end = tree.nodes.size(); end > 0;) {
        progress.report(1 - static_cast<double>(end) / static_cast<double>(tree.nodes.size()));
        const auto first = static_cast<std::size_t>(
            std::ranges::find(tree.nodes, tree.nodes[end - 1].depth, &PlaneTree::Node::depth) - tree.nodes.begin());
        executor.forEach(end - first, [&](std::size_t offset, std::size_t worker) {
            progress.throwIfCancelled();
            if (const PlaneTree::Node& node = tree.nodes[first + offset]; !node.isLeaf()) {
                sums[worker].start(tree.patchOf(node, tileBits));
                for (std::size_t child = node.firstChild; child < node.firstChild + 4U; ++child) {
                    addChild(child, sums[worker]);
                }
                tiles[first + offset] = sums[worker].packed();
            }
        });
        for (std::size_t node = first; node < end; ++node) {
            Directory::StoredTile& stored = m_directory.tiles[node] = {0, tiles[node].size(), checksumOf(tiles[node])};
            timeWriting([&] { stored.offset = appendAligned(file, tiles[node]); });
        }
        end = first;
    }
}

} // namespace milliard
