#pragma once

#include "core/index/index_file.h"
#include "core/index/plane.h"

#include <atomic>

namespace milliard {

/// The index's file cannot be trusted. Whatever was asked of it can be had from a scan.
class DamagedIndex : public Error {
public:
    DamagedIndex(const std::string& name, const Digest& key) : Error(name + " is damaged"), key(key) {}

    Digest key;
};

/// A plane's rows, sorted by place in a file of the cache. Each part is checked when it is first read, and all that
/// reads throws DamagedIndex. For any number of threads.
class PlaneIndex {
public:
    /// Null if there is none, or if it is damaged.
    static std::shared_ptr<const PlaneIndex> load(const Plane& plane);

    /// Throws Error.
    PlaneIndex(const Plane& plane, MappedFilePtr file);

    const Digest& key() const { return m_key; }
    const Directory& directory() const { return m_directory; }
    std::uint64_t bytes() const { return m_file->bytes().size(); }
    Totals totals() const { return m_totals; }

    /// Whether it holds every row of `table` where `condition` is true.
    bool holdsRowsOf(const Table& table, const std::optional<Expression>& condition) const;
    /// 0 for x and 1 for y.
    std::optional<std::size_t> axisOf(const Step& coordinate) const;

    std::span<const std::uint32_t> positions(std::size_t segment, std::size_t bucket) const;
    std::span<const RowOffset> offsets(std::size_t segment, std::size_t bucket) const;
    std::string_view tile(std::size_t node) const;

    /// Call it after reading, and before any result is kept.
    void checkIntact() const;
    [[noreturn]] void failAsDamaged() const;

private:
    using Flags = std::vector<std::atomic<bool>>;

    template <class PieceOf>
    void verify(std::atomic<bool>& isVerified, std::uint64_t checksum, std::size_t pieces,
                const PieceOf& pieceOf) const;

    // It does not hold its table, which may be closed and opened again.
    Digest m_key;
    Digest m_tableFingerprint;
    std::int64_t m_tableRows;
    /// The place and the revision of each column that the filter uses.
    std::vector<std::pair<std::size_t, std::uint64_t>> m_filterRevisions;
    std::array<Digest, 2> m_coordinates;
    std::optional<Expression> m_where;

    MappedFilePtr m_file;
    Directory m_directory;
    Totals m_totals;
    mutable Flags m_verifiedPositions;
    mutable Flags m_verifiedOffsets;
    mutable Flags m_verifiedTiles;
};

} // namespace milliard
