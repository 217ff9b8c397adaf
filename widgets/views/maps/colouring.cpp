#include "widgets/views/maps/colouring.h"

#include "core/base/limits.h"
#include "widgets/look/wording.h"

#include <numeric>

namespace milliard {
namespace {

QString titleOf(const Comparison& comparison) {
    const QString rows = qt(comparison.rows.text());
    const QString background =
        comparison.background == Comparison::restOf(comparison.rows) ? "the rest" : qt(comparison.background.text());
    constexpr std::array forms{"%1 less %2, scaled", "%1 over %2, scaled", "%1 against %2 [σ]"};
    return QString(forms.at(static_cast<std::size_t>(comparison.contrast))).arg(rows, background);
}

QColor categoryColour(int category) {
    // Orange comes last, since the first selection has it.
    constexpr std::array<QRgb, 8> first{0x3f8fe0, 0x35b06b, 0x9b72e0, 0xe0485a, 0xd9bd1c, 0x22bfcf, 0xe86fc0, 0xf08a24};
    // Steps of the golden angle keep neighbours apart.
    return category < std::ssize(first)
               ? QColor(first.at(category))
               : QColor::fromHsl(category * 137 % 360, category % 2 == 0 ? 110 : 170, category % 3 == 0 ? 100 : 150);
}

} // namespace

Colouring::Colouring(const ViewSettings& view, const TableState& table, const AxisFacts* category)
    : m_density(view.density), m_table(table.table), m_filter(table.where()) {
    const Scope scope = table.scope();
    m_title = titleOf({.name = m_density.statistic.text(), .unit = unitOf(scope, m_density.statistic)});
    m_density.statistic = resolvedIn(scope, m_density.statistic);
    if (const std::optional<Comparison>& comparison = m_density.comparison) {
        m_compared = {table.where(comparison->rows), table.where(comparison->background)};
        m_title = titleOf(*comparison);
    }
    if (m_density.category) {
        m_title = qt(m_density.category->text());
        m_density.category = scope.resolve(*m_density.category);
        listCategories(*category);
    }
    m_key = Digest().with(std::string_view(m_title.toStdString()));
    for (const Query& query : queriesFor({})) {
        m_key = m_key.with(query.key());
    }
}

void Colouring::listCategories(const AxisFacts& facts) {
    if (facts.isText()) {
        std::vector<std::size_t> places(facts.categories.size());
        std::iota(places.begin(), places.end(), 0);
        std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) { return facts.categoryRows[place]; });
        places.resize(std::min(places.size(), limits::colourCategories));
        CategoryBins bins;
        for (const std::size_t place : places) {
            m_categoryNames << qt(bins.names.emplace_back(facts.categories[place]));
        }
        m_categoryBins = places.empty() ? CategoryBins{{""}} : bins;
        m_categoryNames.resize(binCount(m_categoryBins));
        return;
    }
    const Interval values = facts.profile.extremes;
    if (isFloat(facts.column.type) || std::abs(values.low) > 0x1p53) {
        fail("a category is text, a condition, or small whole numbers; {} is none of these", facts.column.name);
    }
    const IntegerBins bins{std::llround(values.low), 1,
                           std::llround(std::min<double>(values.size() + 1, limits::colourCategories))};
    for (std::int64_t value = bins.first; value < bins.first + bins.count; ++value) {
        m_categoryNames << (facts.column.type != DataType::Bool ? QString::number(value)
                            : value != 0                        ? "true"
                                                                : "false");
    }
    m_categoryBins = bins;
}

int Colouring::leastPixels() const {
    // These need several rows in a bin, and cannot be coarsened afterwards.
    const bool needsMany = m_density.comparison || m_density.statistic.kind == Statistic::Kind::Correlation;
    return m_density.binPixels > 0 ? m_density.binPixels : needsMany ? 6 : isCount() ? 0 : 2;
}

std::vector<Query> Colouring::queriesFor(const std::vector<Axis>& axes) const {
    GridRequest request{axes};
    if (!m_density.statistic.arguments.empty()) {
        request.statistics.push_back(m_density.statistic);
    }
    std::vector<Query> queries{{m_table, m_filter, request}};
    for (const std::optional<Expression>& where : m_compared) {
        queries.push_back({m_table, where, request});
    }
    if (isCategory()) {
        request.axes.insert(request.axes.begin(), {*m_density.category, m_categoryBins});
        queries.push_back({m_table, m_filter, request});
    }
    return queries;
}

GridPtr Colouring::combined(std::span<const Answer> answers) const {
    if (answers.size() == 1) {
        return answers[0].as<Grid>();
    }
    auto grid = std::make_shared<Grid>(*answers[0].as<Grid>());
    grid->layers.push_back({isCategory() ? commonestCategories(*grid, *answers[1].as<Grid>())
                                         : contrasts(*answers[1].as<Grid>(), *answers[2].as<Grid>())});
    return grid;
}

std::vector<double> Colouring::contrasts(const Grid& rows, const Grid& background) const {
    // The totals take in the rows beyond the view, so a pan changes no value.
    const double scale =
        static_cast<double>(rows.inside + rows.outside) / static_cast<double>(background.inside + background.outside);
    std::vector<double> values(rows.layers[0].values.size());
    std::ranges::transform(
        rows.layers[0].values, background.layers[0].values, values.begin(),
        [&](double count, double other) { return contrastOf(m_density.comparison->contrast, count, other, scale); });
    return values;
}

// A value's whole part is the category, with one more for all others. Its fraction grows with the bin's rows.
std::vector<double> Colouring::commonestCategories(const Grid& all, const Grid& byCategory) const {
    const std::vector<double>& counts = all.layers[0].values;
    const double fullest = std::log(std::ranges::max(counts) + 1);
    const auto listed = static_cast<std::size_t>(m_categoryNames.size());
    std::vector<double> values(counts.size());
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
        double most = 0;
        double unlisted = counts[cell];
        std::size_t commonest = listed;
        for (std::size_t category = 0; category < listed && counts[cell] > 0; ++category) {
            const double rows = byCategory.layers[0].values[category * counts.size() + cell];
            unlisted -= rows;
            commonest = rows > most ? category : commonest;
            most = std::max(most, rows);
        }
        // Among numbers, the others are mostly nulls, such as the noise around clusters, which must not hide them.
        const bool isText = std::holds_alternative<CategoryBins>(m_categoryBins);
        values[cell] = static_cast<double>(isText && unlisted > most ? listed : commonest) + 0.1 +
                       0.8 * std::log(std::max(counts[cell], 1.0)) / fullest;
    }
    return values;
}

std::optional<double> Colouring::middle() const {
    if (m_density.comparison) {
        return m_density.comparison->contrast == Contrast::Ratio ? 1 : 0;
    }
    return m_density.statistic.kind == Statistic::Kind::Correlation ? std::optional(0.0) : std::nullopt;
}

QString Colouring::describe(double value) const {
    return isCategory() ? "mostly " + m_categoryNames.value(static_cast<qsizetype>(value), "others")
                        : m_title + " " + numberText(value, 6);
}

ColourScale Colouring::categoryScale(const Inks& inks) const {
    ColourScale scale{.limits = {0, static_cast<double>(m_categoryNames.size() + 1)}, .ramp = Ramp(rampSize)};
    for (int index = 0; index < rampSize; ++index) {
        const double value = scale.limits.at((index + 0.5) / rampSize);
        const auto category = static_cast<int>(value);
        const QColor colour = category < m_categoryNames.size() ? categoryColour(category) : inks.faint;
        const double fullness = value - category;
        scale.ramp[index] = (fullness < 0.5 ? mixed(colour, inks.paper, 0.7 * (0.5 - fullness))
                                            : mixed(colour, inks.text, 0.8 * (fullness - 0.5)))
                                .rgb();
    }
    return scale;
}

std::vector<LegendEntry> Colouring::categoryLegend() const {
    std::vector<LegendEntry> legend;
    legend.reserve(m_categoryNames.size());
    for (int category = 0; category < m_categoryNames.size(); ++category) {
        legend.push_back(
            {m_categoryNames[category], rampThrough({categoryColour(category), categoryColour(category)})});
    }
    return legend;
}

} // namespace milliard
