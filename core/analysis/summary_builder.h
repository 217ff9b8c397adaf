#pragma once

#include "core/analysis/summary.h"
#include "core/binning/moments.h"
#include "core/expr/frame.h"

namespace milliard {

class SummaryBuilder {
public:
    SummaryBuilder(const SummaryRequest& request, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    Summary result(double scale) const;

private:
    struct Input {
        StepPtr real;
        /// For integers, whose extremes must not pass through a double.
        StepPtr exact;
    };

    struct Running {
        Moments moments;
        Value min;
        Value max;

        void merge(const Running& other);
    };

    struct alignas(64) Part {
        std::int64_t rows = 0;
        std::vector<Running> columns;
    };

    std::vector<Input> m_inputs;
    std::vector<Part> m_parts;
};

} // namespace milliard
