#pragma once

#include "core/index/plane_index.h"
#include "core/scan/progress.h"
#include "core/select/row_set.h"

#include <bitset>

namespace milliard {

/// The parts of an index in which a condition may be true. They hold all its rows, and some that lie close by.
class RowSearch {
public:
    /// Reads only the directory. Nothing if there would be more than about `mostRows`.
    static std::optional<RowSearch> plan(std::shared_ptr<const PlaneIndex> index, const Expression& condition,
                                         const TableInfo& table, std::int64_t mostRows);

    const PlaneIndex& index() const { return *m_index; }
    std::int64_t expectedRows() const { return m_expectedRows; }

    /// Every block is listed. Throws DamagedIndex and Cancelled.
    std::shared_ptr<RowSet> rows(std::int64_t tableRows, ScanShape shape, const Executor& executor,
                                 const Progress& progress) const;

private:
    /// A leaf on the condition's outline is cut into 2^rasterBits cells a side.
    static constexpr int rasterBits = 4;
    using Raster = std::bitset<1 << (2 * rasterBits)>;

    struct Part {
        std::size_t bucket = 0;
        Raster cells = ~Raster();
    };

    class Planner;

    void mark(std::size_t segment, const Part& part, std::span<std::uint64_t> bits) const;

    std::shared_ptr<const PlaneIndex> m_index;
    std::vector<Part> m_parts;
    std::int64_t m_expectedRows = 0;
};

} // namespace milliard
