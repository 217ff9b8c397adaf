#include "core/index/row_search.h"

namespace milliard {

class RowSearch::Planner {
public:
    Planner(const Directory& directory, const Judge& judge)
        : m_directory(directory), m_tree(directory.tree), m_judge(judge) {
        visit(m_tree.nodes[0], false);
        for (std::size_t bucket = 0; bucket < directory.loose.size(); ++bucket) {
            if (rowsIn(bucket) > 0 && judge(directory.loose[bucket]).mayBeTrue) {
                add({bucket});
            }
        }
    }

    /// Cuts the leaves that are only partly wanted, unless that cannot bring the rows down to `mostRows`.
    bool refine(std::int64_t mostRows) {
        constexpr std::size_t cheapLeaves = 256;
        if (m_doubtful.size() > cheapLeaves && rows + m_doubtfulRows / 4 > mostRows) {
            return false;
        }
        for (const PlaneTree::Node* leaf : m_doubtful) {
            Part part{leaf->bucket, {}};
            fill(*leaf, 0, 0, rasterBits, part.cells);
            if (part.cells.any()) {
                add(part);
            }
        }
        return rows <= mostRows;
    }

    std::vector<Part> parts;
    std::int64_t rows = 0;

private:
    std::int64_t rowsIn(std::size_t bucket) const { return m_directory.buckets[bucket].rows; }

    void add(const Part& part) {
        parts.push_back(part);
        rows += rowsIn(part.bucket) * static_cast<std::int64_t>(part.cells.count()) >> (2 * rasterBits);
    }

    Verdict verdictOn(std::int64_t x, std::int64_t y, int bits) const {
        const std::int64_t side = std::int64_t{1} << bits;
        return m_judge(std::array{m_tree.scales[0].extentOf(x, x + side), m_tree.scales[1].extentOf(y, y + side)});
    }

    void visit(const PlaneTree::Node& node, bool isWanted) {
        const Verdict verdict = isWanted ? Verdict{true, false, false} : verdictOn(node.x, node.y, node.bits());
        isWanted = verdict.isAlwaysTrue() || m_judge.isBlind();
        if (!verdict.mayBeTrue || (node.isLeaf() && rowsIn(node.bucket) == 0)) {
            return;
        }
        if (!node.isLeaf()) {
            for (const PlaneTree::Node& child : std::span(m_tree.nodes).subspan(node.firstChild, 4)) {
                visit(child, isWanted);
            }
        } else if (isWanted) {
            add({node.bucket});
        } else {
            m_doubtful.push_back(&node);
            m_doubtfulRows += rowsIn(node.bucket);
        }
    }

    /// For the square of 2^bits cells a side that starts at `column` and `row`.
    void fill(const PlaneTree::Node& leaf, std::int64_t column, std::int64_t row, int bits, Raster& cells) const {
        const int cellBits = leaf.bits() - rasterBits;
        const Verdict verdict = verdictOn(leaf.x + (column << cellBits), leaf.y + (row << cellBits), cellBits + bits);
        if (!verdict.mayBeTrue) {
            return;
        }
        if (bits == 0 || verdict.isAlwaysTrue()) {
            for (int cell = 0; cell < 1 << (2 * bits); ++cell) {
                cells.set(((column + (cell >> bits)) << rasterBits) + row + cell % (1 << bits));
            }
            return;
        }
        for (int quarter = 0; quarter < 4; ++quarter) {
            fill(leaf, column + (quarter / 2 << (bits - 1)), row + (quarter % 2 << (bits - 1)), bits - 1, cells);
        }
    }

    const Directory& m_directory;
    const PlaneTree& m_tree;
    const Judge& m_judge;
    std::vector<const PlaneTree::Node*> m_doubtful;
    std::int64_t m_doubtfulRows = 0;
};

std::optional<RowSearch> RowSearch::plan(std::shared_ptr<const PlaneIndex> index, const Expression& condition,
                                         const TableInfo& table, std::int64_t mostRows) {
    const Judge judge(condition, table, [&](const StepPtr& subject) { return index->axisOf(*subject); });
    Planner planner(index->directory(), judge);
    if (planner.rows > mostRows || !planner.refine(mostRows)) {
        return std::nullopt;
    }
    RowSearch search;
    search.m_index = std::move(index);
    search.m_parts = std::move(planner.parts);
    search.m_expectedRows = planner.rows;
    return search;
}

void RowSearch::mark(std::size_t segment, const Part& part, std::span<std::uint64_t> bits) const {
    const std::span<const RowOffset> offsets = m_index->offsets(segment, part.bucket);
    // There is a power of two of words. The mask keeps a file that changed after it was checked from doing harm.
    const auto set = [words = bits.data(), mask = bits.size() - 1](RowOffset offset, std::uint64_t bit) {
        words[offset.value() / 64 & mask] |= bit << offset.value() % 64;
    };
    if (part.cells.all()) {
        for (const RowOffset offset : offsets) {
            set(offset, 1);
        }
        return;
    }
    const std::span<const std::uint32_t> positions = m_index->positions(segment, part.bucket);
    constexpr int shift = positionBits - rasterBits;
    for (std::size_t row = 0; row < offsets.size(); ++row) {
        const std::uint32_t cell =
            (positions[row] >> (positionBits + shift) << rasterBits) + ((positions[row] & 0xffff) >> shift);
        set(offsets[row], part.cells[cell] ? 1 : 0);
    }
}

std::shared_ptr<RowSet> RowSearch::rows(std::int64_t tableRows, ScanShape shape, const Executor& executor,
                                        const Progress& progress) const {
    const Directory& directory = m_index->directory();
    if (directory.segmentRows % shape.blockRows() != 0) {
        m_index->failAsDamaged();
    }
    // Checked beforehand, since the workers would all meet each bucket at once.
    executor.forEach(m_parts.size(), [&](std::size_t index, std::size_t /*worker*/) {
        progress.throwIfCancelled();
        m_index->offsets(0, m_parts[index].bucket);
        if (!m_parts[index].cells.all()) {
            m_index->positions(0, m_parts[index].bucket);
        }
    });

    auto found = std::make_shared<RowSet>(tableRows, shape);
    std::vector<std::vector<std::uint64_t>> bitsOfWorker(executor.workers());
    executor.forEach(directory.segments.size(), [&](std::size_t segment, std::size_t worker) {
        progress.throwIfCancelled();
        // A bit for each row puts the buckets' rows back into the table's order.
        std::vector<std::uint64_t>& bits = bitsOfWorker[worker];
        bits.assign(std::bit_ceil(wordsFor(directory.segmentRows)), 0);
        for (const Part& part : m_parts) {
            mark(segment, part, bits);
        }
        std::vector<std::uint32_t> offsets;
        listSetBits(bits, 0, offsets);

        const std::int64_t first = static_cast<std::int64_t>(segment) * directory.segmentRows;
        const std::int64_t length = std::min(directory.segmentRows, tableRows - first);
        auto next = offsets.begin();
        for (std::int64_t start = 0; start < length; start += shape.blockRows()) {
            const auto end = std::lower_bound(next, offsets.end(), std::min(start + shape.blockRows(), length));
            RowSet::Block block{{next, end}};
            for (std::uint32_t& offset : block.offsets) {
                offset -= static_cast<std::uint32_t>(start);
            }
            found->store(first + start, std::move(block));
            next = end;
        }
    });
    m_index->checkIntact();
    return found;
}

} // namespace milliard
