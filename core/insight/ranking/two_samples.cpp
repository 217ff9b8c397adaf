#include "core/insight/ranking/two_samples.h"

#include <numeric>

namespace milliard::ranking {

TwoSamples::TwoSamples(const Means& means, const Expression& condition, std::span<const Subject> subjects,
                       std::int64_t rows, const Progress& progress) {
    const Selection selection(condition);
    std::vector<Expression> expressions = resolvedOf(subjects);
    expressions.push_back(means.table.scope().resolve(selection.membership()));
    m_few = m_all = drawSample(means, means.table.where(), std::move(expressions), rows, progress.part(0, 0.5));

    const std::span<const std::uint8_t> isSelected = m_all->values.columns.back().values<std::uint8_t>();
    m_areFewSelected = 2 * std::ranges::count(isSelected, 1) <= std::ssize(isSelected);
    m_whereFew = means.table.where(m_areFewSelected ? condition : selection.inverted().condition());
    for (std::size_t place = 0; place < isSelected.size(); ++place) {
        ((isSelected[place] != 0) == m_areFewSelected ? m_fewPlaces : m_manyPlaces).push_back(place);
    }
    m_fewRows = std::ssize(m_fewPlaces);
    if (std::ssize(isSelected) == allRows()) {
        return;
    }
    m_fewRows = std::llround(static_cast<double>(few()) / static_cast<double>(isSelected.size()) *
                             static_cast<double>(allRows()));
    if (std::ssize(m_fewPlaces) < rows / 16 || m_fewRows < 2 * mostOfFew) {
        m_few = drawSample(means, m_whereFew, resolvedOf(subjects), mostOfFew, progress.part(0.5, 1));
        m_fewRows = m_few->total;
        m_fewPlaces.resize(m_few->rows.size());
        std::iota(m_fewPlaces.begin(), m_fewPlaces.end(), 0);
    }
}

std::vector<double> TwoSamples::numbers(std::size_t subject) const {
    std::vector<double> pooled(few() + many());
    auto next = pooled.begin();
    ChunkBuffer buffer;
    const auto take = [&](const Page& page, const std::vector<std::size_t>& places) {
        const std::span<const double> all = numbersOf(page.values.columns[subject], buffer);
        next = std::ranges::transform(places, next, [all](std::size_t place) { return all[place]; }).out;
    };
    take(*m_few, m_fewPlaces);
    take(*m_all, m_manyPlaces);
    return pooled;
}

std::vector<std::optional<std::string_view>> TwoSamples::texts(std::size_t subject) const {
    std::vector<std::optional<std::string_view>> pooled;
    const auto take = [&](const Page& page, const std::vector<std::size_t>& places) {
        const Chunk& all = page.values.columns[subject];
        for (const std::size_t place : places) {
            pooled.push_back(all.isNull(place) ? std::nullopt : std::optional(all.values<std::string_view>()[place]));
        }
    };
    take(*m_few, m_fewPlaces);
    take(*m_all, m_manyPlaces);
    return pooled;
}

double TwoSamples::weight() const {
    if (m_few == m_all || few() == 0 || many() == 0) {
        return 1;
    }
    return std::max(static_cast<double>(allRows() - m_fewRows) / static_cast<double>(many()) /
                        (static_cast<double>(m_fewRows) / static_cast<double>(few())),
                    1.0);
}

} // namespace milliard::ranking
