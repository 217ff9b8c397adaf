#include "core/engine/sorted_index.h"

#include <algorithm>

namespace milliard {

SortedIndex::Rank SortedIndex::rankOf(std::int64_t row, Frame& frame) const {
    frame.moveTo({row, 1});
    Value value = valueAt(frame.evaluate(*m_key), 0);
    const bool isNull = value == Value();
    return {isNull, std::move(value), row};
}

template <class IsAtOrPast>
std::int64_t SortedIndex::bisect(const IsAtOrPast& isAtOrPast) const {
    Frame frame(*m_table);
    std::int64_t low = 0;
    for (std::int64_t high = size(); low < high;) {
        const std::int64_t middle = (low + high) / 2;
        if (isAtOrPast(rankOf(rowAt(middle), frame), frame)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

std::int64_t SortedIndex::rowAt(std::int64_t place) const {
    const auto inserted = std::ranges::lower_bound(m_inserted, std::pair(place, std::int64_t{0}));
    if (inserted != m_inserted.end() && inserted->first == place) {
        return inserted->second;
    }
    const std::int64_t kept = place - (inserted - m_inserted.begin());
    return static_cast<std::int64_t>(
        m_rows[static_cast<std::size_t>(kept + (std::ranges::upper_bound(m_removed, kept) - m_removed.begin()))]);
}

std::int64_t SortedIndex::placeOf(std::int64_t row) const {
    Frame own(*m_table);
    return bisect([wanted = rankOf(row, own)](const Rank& rank, Frame&) { return !(rank < wanted); });
}

std::int64_t SortedIndex::firstWhere(const Step& condition) const {
    return bisect([&](const Rank& rank, Frame& frame) {
        return std::get<0>(rank) || valueAt(frame.evaluate(condition), 0) == Value(true);
    });
}

std::int64_t SortedIndex::firstNull() const {
    return bisect([](const Rank& rank, Frame&) { return std::get<0>(rank); });
}

SortedIndex SortedIndex::following(std::shared_ptr<const Table> edited, StepPtr key,
                                   const std::vector<std::int64_t>& rows) const {
    SortedIndex later(m_rows, std::move(edited), std::move(key));
    Frame frame(*later.m_table);
    std::vector<Rank> ranks;
    for (const std::int64_t row : rows) {
        if (row < m_table->info.rows) {
            later.m_removed.push_back(placeOf(row));
        }
        ranks.push_back(later.rankOf(row, frame));
    }
    std::ranges::sort(later.m_removed);
    for (std::int64_t earlier = 0; std::int64_t& place : later.m_removed) {
        place -= earlier++;
    }
    std::ranges::sort(ranks);
    std::vector<std::pair<std::int64_t, std::int64_t>> inserted;
    inserted.reserve(ranks.size());
    for (const Rank& rank : ranks) {
        inserted.emplace_back(later.placeOf(std::get<2>(rank)) + std::ssize(inserted), std::get<2>(rank));
    }
    later.m_inserted = std::move(inserted);
    return later;
}

} // namespace milliard
