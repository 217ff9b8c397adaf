#pragma once

#include "core/analysis/order/entry_sorter.h"
#include "core/expr/expression.h"
#include "core/sky/healpix.h"

namespace milliard {

/// Two expressions in degrees.
struct SkyColumns {
    Expression longitude;
    Expression latitude;
};

/// The rows that have a position, in the order of their finest HEALPix cells: an entry's major is the cell.
class SkyIndex {
public:
    explicit SkyIndex(LargeArray<Entry> entries) : m_entries(std::move(entries)) {}

    static SkyIndex build(const ChosenRows& rows, const SkyColumns& position, const Resources& resources,
                          const Progress& progress);

    const LargeArray<Entry>& entries() const { return m_entries; }

    /// Makes rowsIn() quicker, for whoever will call it many times.
    void addDirectory(const Resources& resources);
    std::span<const Entry> rowsIn(healpix::CellRange cells) const;

private:
    LargeArray<Entry> m_entries;
    /// Where the entries of each coarse cell start, and where the last end.
    std::vector<std::size_t> m_starts;
    int m_shift = 0;
};

} // namespace milliard
