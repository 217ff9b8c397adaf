#pragma once

#include "core/expr/frame.h"
#include "core/select/row_set.h"

namespace milliard {

/// The rows where a condition is true, and what is known of where they are. The default keeps every row.
struct RowFilter {
    StepPtr condition;
    /// Those rows, as far as they have been found. Reading a block adds to them.
    std::shared_ptr<RowSet> members;

    /// No row matters but these, which are all listed.
    std::shared_ptr<const RowSet> candidates;
    /// They leave out members too, such as those beyond a view.
    bool areCandidatesWindowed = false;
    /// For each block, whether no row of it matters. May be empty.
    std::vector<bool> skips;

    /// Evaluates the condition.
    Frame& apply(Frame& frame) const;
};

/// Takes one worker through one block, in the cheapest way that a filter allows.
class BlockWalk {
public:
    using Taker = std::function<void(Frame&)>;

    BlockWalk(const RowFilter& filter, ScanShape shape, RowRange block);

    /// Then several walks can share each chunk: call takeFrom() with each in turn, and then finish().
    bool needsEveryChunk() const { return m_picks == nullptr; }
    void takeFrom(Frame& chunk, const Taker& take);
    void finish();

    /// Does it all, whichever the way. `take` gets no empty frames.
    void run(Frame& frame, const Taker& take);

    std::size_t rowsToRead() const { return needsEveryChunk() ? m_block.count : m_picks->size(); }

private:
    void runOverPicks(Frame& frame, const Taker& take);

    const RowFilter& m_filter;
    ScanShape m_shape;
    RowRange m_block;
    const RowSet::Block* m_members;
    const std::vector<std::uint32_t>* m_picks = nullptr;
    RowSet::Block m_found;
    std::size_t m_rowsTested = 0;
};

} // namespace milliard
