#include "core/index/plane_index.h"

#include "core/table/cache_entry.h"

namespace milliard {

std::shared_ptr<const PlaneIndex> PlaneIndex::load(const Plane& plane) {
    try {
        const MappedFilePtr file = findEntry(indexEntryName(plane.key));
        return file ? std::make_shared<PlaneIndex>(plane, file) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

PlaneIndex::PlaneIndex(const Plane& plane, MappedFilePtr file)
    : m_key(plane.key), m_tableFingerprint(plane.table->fingerprint), m_tableRows(plane.table->info.rows),
      m_coordinates{plane.coordinates[0]->key, plane.coordinates[1]->key}, m_where(plane.where),
      m_file(std::move(file)), m_directory(Directory::of(*m_file)), m_verifiedPositions(m_directory.buckets.size()),
      m_verifiedOffsets(m_directory.buckets.size()), m_verifiedTiles(m_directory.tiles.size()) {
    // The root's tile is the last, so no part lies beyond the file if that does not.
    if (m_directory.tiles[0].offset + m_directory.tiles[0].bytes > bytes()) {
        failAsDamaged();
    }
    for (std::size_t place = 0; const ColumnInfo& column : plane.table->info.columns) {
        if (m_where && m_where->mentions(column.name)) {
            m_filterRevisions.emplace_back(place, column.revision);
        }
        ++place;
    }
    for (std::size_t bucket = 0; bucket < m_directory.buckets.size(); ++bucket) {
        const bool isNull =
            bucket < m_directory.loose.size() && std::ranges::any_of(m_directory.loose[bucket], &Extent::mayBeNull);
        m_totals.rows += m_directory.buckets[bucket].rows;
        m_totals.null += isNull ? m_directory.buckets[bucket].rows : 0;
    }
}

bool PlaneIndex::holdsRowsOf(const Table& table, const std::optional<Expression>& condition) const {
    // Edits keep a table's fingerprint, and change its length or the revisions of some columns.
    if (table.fingerprint != m_tableFingerprint || table.info.rows != m_tableRows ||
        std::ranges::any_of(m_filterRevisions, [&](const auto& used) {
            return used.first >= table.info.columns.size() || table.info.columns[used.first].revision != used.second;
        })) {
        return false;
    }
    return !m_where || m_where == condition ||
           (condition && condition->isCallOf("and", 2) &&
            std::ranges::any_of(condition->arguments(),
                                [&](const Expression& part) { return holdsRowsOf(table, part); }));
}

std::optional<std::size_t> PlaneIndex::axisOf(const Step& coordinate) const {
    const auto* const found = std::ranges::find(m_coordinates, coordinate.key);
    return found == m_coordinates.end() ? std::nullopt : std::optional<std::size_t>(found - m_coordinates.begin());
}

template <class PieceOf>
void PlaneIndex::verify(std::atomic<bool>& isVerified, std::uint64_t checksum, std::size_t pieces,
                        const PieceOf& pieceOf) const {
    if (isVerified) {
        return;
    }
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        if (!pieceOf(piece).empty()) {
            m_file->expect(pieceOf(piece));
        }
    }
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        checksum -= checksumOf(pieceOf(piece));
    }
    if (checksum != 0) {
        failAsDamaged();
    }
    isVerified = true;
}

std::span<const std::uint32_t> PlaneIndex::positions(std::size_t segment, std::size_t bucket) const {
    verify(m_verifiedPositions[bucket], m_directory.buckets[bucket].positionsChecksum, m_directory.segments.size(),
           [&](std::size_t each) { return bytesOf(m_directory.positions(*m_file, each, bucket)); });
    return m_directory.positions(*m_file, segment, bucket);
}

std::span<const RowOffset> PlaneIndex::offsets(std::size_t segment, std::size_t bucket) const {
    verify(m_verifiedOffsets[bucket], m_directory.buckets[bucket].offsetsChecksum, m_directory.segments.size(),
           [&](std::size_t each) { return bytesOf(m_directory.offsets(*m_file, each, bucket)); });
    return m_directory.offsets(*m_file, segment, bucket);
}

std::string_view PlaneIndex::tile(std::size_t node) const {
    const Directory::StoredTile& stored = m_directory.tiles[node];
    const std::string_view counts = m_file->slice(stored.offset, stored.bytes);
    verify(m_verifiedTiles[node], stored.checksum, 1, [&](std::size_t) { return counts; });
    return counts;
}

void PlaneIndex::checkIntact() const {
    try {
        m_file->checkIntact();
    } catch (const Error&) {
        failAsDamaged();
    }
}

void PlaneIndex::failAsDamaged() const {
    throw DamagedIndex(m_file->name(), m_key);
}

} // namespace milliard
