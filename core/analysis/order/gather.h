#pragma once

#include "core/expr/frame.h"

namespace milliard {

/// Stands for a row that is null in every column.
inline constexpr std::uint64_t noRow = UINT64_MAX - 1;

/// Reads rows in any order. It goes through the table once from front to back, so that near rows share their pages.
class Gather {
public:
    /// At most 2^32 at once.
    void aimAt(std::span<const std::uint64_t> rows, const Table& table);
    std::size_t size() const { return m_rows; }

    /// `places` says where each of the frame's rows was in the list.
    void forEachFrame(const std::function<void(Frame& frame, std::span<const std::uint32_t> places)>& visit) const;

    /// In the order of the list, and owing nothing to the table.
    Chunk read(const Step& step, ChunkBuffer& buffer) const;

private:
    struct Piece {
        std::int64_t base;
        std::size_t first;
        std::size_t count;
    };

    const Table* m_table = nullptr;
    std::size_t m_rows = 0;
    std::vector<std::uint32_t> m_picks;
    std::vector<std::uint32_t> m_places;
    std::vector<Piece> m_pieces;
};

} // namespace milliard
