#pragma once

#include "core/engine/request.h"

#include <set>

namespace milliard {

struct Brush;
struct Workshop;

/// Keeps the JointCounts of a brushed histogram with each view that follows its brush, once they pay. They are filled
/// in the background. For the scheduler's thread.
class BrushPhantoms {
public:
    explicit BrushPhantoms(Workshop& shop) : m_shop(shop) {}

    /// Takes any query, and learns from it which bars are on show.
    std::optional<Result> answer(const Query& query);

    /// For a query that it could not answer, and that will cost about `rowsToRead`.
    void noteMiss(const Query& query, std::int64_t rowsToRead);

private:
    void noteBars(const Query& query);
    std::optional<Bins> barsFor(const Query& query, const Brush& brush) const;
    void build(const Query& query, const Brush& brush, const Bins& bars, const Digest& key);

    Workshop& m_shop;
    std::set<Digest> m_running;
};

} // namespace milliard
