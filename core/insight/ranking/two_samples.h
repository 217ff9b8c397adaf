#pragma once

#include "core/insight/ranking/subjects.h"

namespace milliard::ranking {

/// Rows of a selection and of the rest. Where one sample of all rows holds too few of either, those get a sample of
/// their own, which has all of them unless they are many. The rows are pooled: first the few, and then the many.
class TwoSamples {
public:
    static constexpr std::int64_t mostOfFew = 2048;

    /// `condition` is not resolved. About `rows` are drawn from all that the table's filter keeps.
    TwoSamples(const Means& means, const Expression& condition, std::span<const Subject> subjects, std::int64_t rows,
               const Progress& progress);

    /// It does not depend on the selection.
    const Chunk& ofAllRows(std::size_t subject) const { return m_all->values.columns[subject]; }
    std::vector<double> numbers(std::size_t subject) const;
    std::vector<std::optional<std::string_view>> texts(std::size_t subject) const;

    std::size_t few() const { return m_fewPlaces.size(); }
    std::size_t many() const { return m_manyPlaces.size(); }
    bool areFewSelected() const { return m_areFewSelected; }
    /// The resolved condition for all the rows that the few are drawn from.
    const std::optional<Expression>& whereFew() const { return m_whereFew; }

    std::int64_t allRows() const { return m_all->total; }
    /// An estimate, unless the few have their own sample or every row was drawn.
    std::int64_t fewRows() const { return m_fewRows; }
    /// How many times as many rows each of the many stands for as each of the few.
    double weight() const;

private:
    std::shared_ptr<const Page> m_all;
    std::shared_ptr<const Page> m_few;
    std::vector<std::size_t> m_fewPlaces;
    std::vector<std::size_t> m_manyPlaces;
    bool m_areFewSelected = true;
    std::optional<Expression> m_whereFew;
    std::int64_t m_fewRows = 0;
};

} // namespace milliard::ranking
