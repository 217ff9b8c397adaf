#pragma once

#include "core/engine/derivation.h"
#include "core/expr/frame.h"
#include "core/learn/points.h"

namespace milliard {

/// Turns rows into points to learn from.
class Features {
public:
    /// Throws Error unless there are some, and all are numbers.
    Features(const std::vector<Expression>& expressions, const TableInfo& table);

    std::size_t size() const { return m_steps.size(); }

    /// Lists the rows of the frame in which all are finite.
    void findComplete(Frame& frame, std::vector<std::uint32_t>& places) const;

    /// Centres each on the median of these rows, and perhaps divides it by their interquartile range. Returns the
    /// places of those that have one value only.
    std::vector<std::size_t> fitScales(const Table& table, std::span<const std::uint64_t> rows, bool isScaled,
                                       const Resources& resources, const Progress& progress);

    /// Of some complete rows. `values` has room for all their coordinates.
    void read(Frame& frame, std::span<const std::uint32_t> places, std::span<float> values) const;
    /// The same for rising rows of a table.
    std::vector<float> read(const Table& table, std::span<const std::uint64_t> rows, const Resources& resources,
                            const Progress& progress) const;

private:
    struct Scale {
        double centre = 0;
        double factor = 1;
    };

    std::vector<StepPtr> m_steps;
    std::vector<Scale> m_scales;
};

} // namespace milliard
