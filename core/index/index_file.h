#pragma once

#include "core/index/placer.h"
#include "core/table/byte_order.h"
#include "core/table/mapped_file.h"

// An index file holds its segments, then the tiles of the tree's inner nodes, and then its Directory.
// A segment holds the rows of one stretch of the table, sorted by bucket: all their positions, then all their offsets.
namespace milliard {

/// A row's number, from the start of its segment.
struct RowOffset {
    static constexpr std::int64_t limit = 1 << 24;

    std::array<std::uint8_t, 3> bytes;

    static RowOffset of(std::uint32_t offset) { return loadUnaligned<RowOffset>(&offset); }
    std::uint32_t value() const { return bytes[0] | bytes[1] << 8 | bytes[2] << 16; }
};

template <class T>
std::string_view bytesOf(std::span<T> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Those of a bucket's pieces are added up.
inline std::uint64_t checksumOf(std::string_view bytes) {
    return Digest().with(bytes).low;
}

struct Directory {
    struct Bucket {
        std::int64_t rows = 0;
        std::uint64_t positionsChecksum = 0;
        std::uint64_t offsetsChecksum = 0;
    };

    struct StoredTile {
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
        std::uint64_t checksum = 0;
    };

    /// What ends the file.
    std::string serialised() const;
    /// Throws Error if the file is damaged.
    static Directory of(const MappedFile& file);

    /// Where a bucket starts within a segment. The bucket after the last one starts at its end.
    std::uint32_t start(std::size_t segment, std::size_t bucket) const {
        return starts[segment * (buckets.size() + 1) + bucket];
    }

    /// These read a file without checking its contents.
    std::span<const std::uint32_t> positions(const MappedFile& file, std::size_t segment, std::size_t bucket) const;
    std::span<const RowOffset> offsets(const MappedFile& file, std::size_t segment, std::size_t bucket) const;

    PlaneTree tree;
    /// Of the table, filtered or not, for each segment but the last.
    std::int64_t segmentRows = 0;
    std::vector<Bucket> buckets;
    std::vector<LooseExtents> loose;
    /// Where each begins in the file.
    std::vector<std::uint64_t> segments;
    std::vector<std::uint32_t> starts;
    /// For each node. Loose rows are in none.
    std::vector<StoredTile> tiles;
};

/// Of the cache entry for a plane's key.
std::string indexEntryName(const Digest& key);

} // namespace milliard
