#pragma once

#include "core/expr/step.h"
#include "core/table/table.h"

#include <unordered_map>

namespace milliard {

/// One thread's window on a chunk of a table. It computes each step once a chunk, whoever asks for it.
///
/// A filter is a subset: a frame of its own that holds only the chosen rows. So no kernel needs a mask, and a small
/// selection costs little beyond its test.
class Frame {
public:
    explicit Frame(const Table& table) : m_table(table) {}

    /// At most maxChunkRows. Ends the life of every chunk and subset that was handed out.
    void moveTo(RowRange rows);

    const RowRange& range() const { return m_range; }
    std::size_t size() const { return m_parent != nullptr ? m_chosenCount : m_range.count; }

    /// The table's row number for one of this frame's rows.
    std::int64_t rowAt(std::size_t index) const;

    Chunk evaluate(const Step& step);

    /// The subset named `key`. If this chunk has none yet, `choose` fills in a bit for each row.
    Frame& subset(const Digest& key, const std::function<void(std::span<std::uint64_t> bits)>& choose);

private:
    struct Slot {
        /// The value of m_visit when `chunk` was computed.
        std::uint64_t visit = 0;
        Chunk chunk;
        ChunkBuffer buffer;
        std::vector<Chunk> inputs;
    };

    Chunk compute(const Step& step, Slot& slot);
    bool has(const Step& step) const;
    /// Of a subset's rows in its parent.
    const std::vector<std::uint32_t>& places() const;

    const Table& m_table;
    RowRange m_range;
    std::uint64_t m_visit = 0;
    std::unordered_map<Digest, Slot> m_slots;
    std::unordered_map<Digest, std::unique_ptr<Frame>> m_subsets;

    Frame* m_parent = nullptr;
    std::vector<std::uint64_t> m_chosen;
    std::size_t m_chosenCount = 0;
    /// Empty until it is needed.
    mutable std::vector<std::uint32_t> m_places;
};

} // namespace milliard
