#pragma once

#include "core/analysis/summary.h"
#include "core/insight/check/glance.h"

namespace milliard::checking {

/// It is one of the numbers that people and programs write for a missing value. It may be a true value all the same.
bool looksLikeSentinel(const Value& value, const ColumnInfo& column);

/// As it would be typed, so that a script gives the same expression again.
Expression typedLiteral(const Value& value);
Expression hasValue(const std::string& column, const Value& value);
/// The column, with nulls in place of these values.
Expression withoutValues(const std::string& column, std::span<const Value> values);

/// Peels suspects off both ends of a column, a layer in each pass, so that even one row in a billion is found.
class SentinelSearch {
public:
    struct Suspect {
        Value value;
        std::int64_t rows = 0;
        bool isSpike = false;
    };

    /// `whole` sums up all of the column.
    SentinelSearch(ColumnInfo column, const Glance& glance, ColumnSummary whole);

    /// What the next pass is to sum up. Nothing once the search is over.
    std::vector<Expression> questions() const;
    /// One for each question.
    void take(std::span<const ColumnSummary> answers);

    /// The suspects that are spikes, or lie far from all other values. Rising.
    std::vector<Suspect> sentinels() const;

private:
    void suspect(Value value, bool isSpike);
    void suspectEnds();

    ColumnInfo m_column;
    double m_median;
    /// The outermost first.
    std::vector<Suspect> m_suspects;
    std::size_t m_counted = 0;
    /// Without the suspects that have been counted.
    ColumnSummary m_rest;
    int m_layers = 0;
};

} // namespace milliard::checking
