#pragma once

#include "core/engine/reducer.h"

#include <set>

namespace milliard {

struct Workshop;

/// Keeps a few FineHistograms for each watched histogram, which are filled in the background. For the scheduler's
/// thread.
class FineHistograms {
public:
    explicit FineHistograms(Workshop& shop) : m_shop(shop) {}

    /// These take any query for a grid.
    std::optional<Grid> answer(const Query& query) const;
    void learnFrom(const Query& query, const Grid& exact);
    void prepareFor(const std::shared_ptr<const Table>& table, const Query& query);

private:
    Reducer filler(const TableInfo& table, const GridRequest& bars, const Bins& bins, const Digest& key);

    Workshop& m_shop;
    std::set<Digest> m_running;
};

} // namespace milliard
