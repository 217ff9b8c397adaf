#include "core/remote/federation/footprint.h"

#include "core/base/text.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace milliard::remote {

std::optional<Footprint> Footprint::read(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream words(spaced);
    std::vector<healpix::CellRange> listed;
    std::optional<unsigned> order;
    for (std::string word; words >> word;) {
        std::string_view cells = word;
        if (cells.find('/') != std::string_view::npos) {
            order = numberIn<unsigned>(takeUntil(cells, '/'));
        }
        if (!order || *order > healpix::finestOrder) {
            return std::nullopt;
        }
        if (cells.empty()) {
            continue;
        }
        const std::optional<std::uint64_t> first = numberIn<std::uint64_t>(takeUntil(cells, '-'));
        const std::optional<std::uint64_t> last = cells.empty() ? first : numberIn<std::uint64_t>(cells);
        if (!first || !last || *first > *last ||
            std::cmp_greater_equal(*last, healpix::cellCount(static_cast<int>(*order)))) {
            return std::nullopt;
        }
        const unsigned shift = 2 * (healpix::finestOrder - *order);
        listed.push_back({*first << shift, (*last + 1) << shift});
    }

    std::ranges::sort(listed, {}, &healpix::CellRange::first);
    Footprint footprint;
    for (const healpix::CellRange& range : listed) {
        if (footprint.m_ranges.empty() || range.first > footprint.m_ranges.back().end) {
            footprint.m_ranges.push_back(range);
        }
        footprint.m_ranges.back().end = std::max(footprint.m_ranges.back().end, range.end);
    }
    return order ? std::optional(footprint) : std::nullopt;
}

bool Footprint::isNear(SkyPosition position, double radius) const {
    healpix::Neighbourhood around;
    around.moveTo(healpix::cellOf(position), radius * degree);
    return std::ranges::any_of(around.ranges(), [this](const healpix::CellRange& range) {
        const auto next = std::ranges::upper_bound(m_ranges, range.first, {}, &healpix::CellRange::end);
        return next != m_ranges.end() && next->first < range.end;
    });
}

} // namespace milliard::remote
