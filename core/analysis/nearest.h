#pragma once

#include "core/expr/expression.h"
#include "core/expr/frame.h"
#include "core/geometry/point.h"

namespace milliard {

/// The row nearest to `place`, within an ellipse whose radii also set the two axes' weights. Ties go to the first row.
struct NearestRequest {
    Expression x;
    Expression y;
    Point place;
    Point reach;
};

struct Nearest {
    std::optional<std::int64_t> row;
};

class NearestBuilder {
public:
    NearestBuilder(const NearestRequest& request, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    Nearest result(double scale) const;

private:
    /// The squared distance in units of the reach, and the row.
    using Candidate = std::pair<double, std::int64_t>;

    static constexpr Candidate none{1, std::numeric_limits<std::int64_t>::max()};

    StepPtr m_x;
    StepPtr m_y;
    Point m_place;
    Point m_reach;
    std::vector<Candidate> m_best;
};

} // namespace milliard
