#include "core/index/tile_counter.h"

#include "core/expr/conversion.h"
#include "core/scan/scan_driver.h"

namespace milliard {

TileCounter::TileCounter(const PlaneIndex& index, const Plane& plane, std::atomic<std::int64_t>& allowance,
                         const Progress& progress)
    : m_index(index), m_directory(index.directory()), m_plane(plane),
      m_values{toFloat64(plane.coordinates[0]), toFloat64(plane.coordinates[1])}, m_frame(*plane.table),
      m_allowance(allowance), m_progress(progress) {}

bool TileCounter::addTo(TileSum& sum) {
    m_isSpoilt = false;
    addNode(0, sum);
    for (std::size_t bucket = 0; bucket < m_directory.loose.size(); ++bucket) {
        addLoose(bucket, sum);
    }
    return !m_isSpoilt;
}

void TileCounter::addNode(std::size_t index, TileSum& sum) {
    const PlaneTree::Node& node = m_directory.tree.nodes[index];
    if (PositionWindow(m_directory.tree.patchOf(node, positionBits), sum.patch()).isEmpty()) {
        return;
    }
    if (node.isLeaf()) {
        addLeaf(node, sum);
    } else if (const Patch patch = m_directory.tree.patchOf(node, tileBits); patch.isAsFineAs(sum.patch())) {
        sum.addTile(patch, m_index.tile(index));
    } else {
        for (std::size_t child = node.firstChild; child < node.firstChild + 4U; ++child) {
            addNode(child, sum);
        }
    }
}

void TileCounter::addLeaf(const PlaneTree::Node& leaf, TileSum& sum) {
    m_progress.throwIfCancelled();
    const Patch patch = m_directory.tree.patchOf(leaf, positionBits);
    const PositionWindow window(patch, sum.patch());
    for (std::size_t segment = 0; segment < m_directory.segments.size() && !m_isSpoilt; ++segment) {
        const std::span<const std::uint32_t> positions = m_index.positions(segment, leaf.bucket);
        if (patch.isAsFineAs(sum.patch())) {
            sum.addPositions(patch, positions);
            continue;
        }
        m_picks.resize(positions.size() + 16);
        m_picks.resize(window.find(positions, m_picks.data()));
        for (std::uint32_t& pick : m_picks) {
            pick = m_index.offsets(segment, leaf.bucket)[pick].value();
        }
        addRows(segment, sum);
    }
}

void TileCounter::addLoose(std::size_t bucket, TileSum& sum) {
    const auto binsOf = [&](std::size_t axis, const BinRun& run) {
        const Interval values = m_directory.loose[bucket][axis].values;
        const Quantum quantum = m_plane.quanta[axis];
        return values.isEmpty() ? std::pair<std::int64_t, std::int64_t>(-1, -1)
                                : std::pair(run.binOf(quantum.coordinateOf(values.low)),
                                            run.binOf(quantum.coordinateOf(values.high)));
    };
    const auto [left, right] = binsOf(0, sum.patch().x);
    const auto [bottom, top] = binsOf(1, sum.patch().y);
    if (right < 0 || left >= tileSide || top < 0 || bottom >= tileSide) {
        return;
    }
    if (left == right && bottom == top) {
        sum.addCell(left, bottom, m_directory.buckets[bucket].rows);
        return;
    }
    if (m_directory.buckets[bucket].rows > m_allowance) {
        m_isSpoilt = true;
        return;
    }
    for (std::size_t segment = 0; segment < m_directory.segments.size(); ++segment) {
        const std::span<const RowOffset> offsets = m_index.offsets(segment, bucket);
        m_picks.resize(offsets.size());
        std::ranges::transform(offsets, m_picks.begin(), &RowOffset::value);
        addRows(segment, sum);
    }
}

void TileCounter::addRows(std::size_t segment, TileSum& sum) {
    m_isSpoilt |= !m_picks.empty() && (m_allowance -= std::ssize(m_picks)) < 0;
    if (m_picks.empty() || m_isSpoilt) {
        return;
    }
    const std::int64_t first = static_cast<std::int64_t>(segment) * m_directory.segmentRows;
    // The file may have changed since it was checked.
    if (first + std::ranges::max(m_picks) >= m_plane.table->info.rows) {
        m_index.failAsDamaged();
    }
    // In short runs, since each row of a cold file waits for the disk.
    ScanShape{256}.forEachChunk({first, m_picks.size(), m_picks.data()}, [&](RowRange rows) {
        m_progress.throwIfCancelled();
        m_frame.moveTo(rows);
        const std::span<const double> x = m_frame.evaluate(*m_values[0]).values<double>();
        const std::span<const double> y = m_frame.evaluate(*m_values[1]).values<double>();
        for (std::size_t row = 0; row < rows.count; ++row) {
            if (!std::isunordered(x[row], y[row])) {
                sum.addCell(sum.patch().x.binOf(m_plane.quanta[0].coordinateOf(x[row])),
                            sum.patch().y.binOf(m_plane.quanta[1].coordinateOf(y[row])), 1);
            }
        }
    });
}

} // namespace milliard
