#include "core/analysis/pairs/sky_index.h"

#include "core/analysis/order/order_words.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {

SkyIndex SkyIndex::build(const ChosenRows& rows, const SkyColumns& position, const Resources& resources,
                         const Progress& progress) {
    const StepPtr cell = compile(Expression::call("healpix", {Expression::literal(std::int64_t{healpix::finestOrder}),
                                                              position.longitude, position.latitude}),
                                 rows.info());
    EntrySorter sorter(resources);
    rows.scan(resources, progress.part(0, 0.7), [&](Frame& frame, std::size_t worker) {
        const Chunk cells = frame.evaluate(*cell);
        const std::uint8_t* nulls = nullFlags(cells);
        ChunkRoom<Entry> room;
        const std::span<Entry> entries = room.first(frame.size());
        entriesOf(frame, cells.values<std::uint64_t>(), entries);
        std::size_t count = 0;
        for (std::size_t row = 0; row < entries.size(); ++row) {
            entries[count] = entries[row];
            count += 1 - nulls[row];
        }
        sorter.add(entries.first(count), worker);
    });
    return SkyIndex(sorter.take(progress.part(0.7, 1)));
}

void SkyIndex::addDirectory(const Resources& resources) {
    constexpr std::uint64_t allCells = std::uint64_t{12} << 2 * healpix::finestOrder;
    const std::span<const Entry> all = m_entries.values();
    m_shift =
        static_cast<int>(std::bit_width(allCells / std::clamp<std::size_t>(all.size(), 16, std::size_t{1} << 23)));
    m_starts.resize((allCells >> m_shift) + 2);
    resources.forEachStretch(m_starts.size(), resources.sizes.slice, {},
                             [&](std::size_t first, std::size_t count, std::size_t) {
                                 auto next = std::ranges::lower_bound(all, first << m_shift, {}, &Entry::major);
                                 for (std::size_t cell = first; cell < first + count; ++cell) {
                                     while (next != all.end() && next->major < cell << m_shift) {
                                         ++next;
                                     }
                                     m_starts[cell] = static_cast<std::size_t>(next - all.begin());
                                 }
                             });
}

std::span<const Entry> SkyIndex::rowsIn(healpix::CellRange cells) const {
    std::span<const Entry> near = m_entries.values();
    if (!m_starts.empty()) {
        near = near.first(m_starts[((cells.end - 1) >> m_shift) + 1]).subspan(m_starts[cells.first >> m_shift]);
    }
    const auto first = std::ranges::lower_bound(near, cells.first, {}, &Entry::major);
    return {first, first == near.end() || first->major >= cells.end
                       ? first
                       : std::ranges::lower_bound(first, near.end(), cells.end, {}, &Entry::major)};
}

} // namespace milliard
