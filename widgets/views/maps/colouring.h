#pragma once

#include "widgets/views/annotations.h"
#include "widgets/views/axis_facts.h"
#include "widgets/views/maps/map_layer.h"

namespace milliard {

/// What the colour of a map's bins stands for: a count, a statistic, a comparison or a category.
class Colouring {
public:
    /// `category` is what is known of the view's category, if it has one. Throws Error.
    Colouring(const ViewSettings& view, const TableState& table, const AxisFacts* category);

    /// Of a bin, in the widget's pixels; 0 for the finest that the screen shows.
    int leastPixels() const;
    /// What it takes to colour the bins of two axes. The first counts all rows.
    std::vector<Query> queriesFor(const std::vector<Axis>& axes) const;
    /// From the answers to those: the counts and, unless they are what is shown, a layer of values.
    GridPtr combined(std::span<const Answer> answers) const;
    /// Equal for those that give the same values.
    const Digest& key() const { return m_key; }

    bool isCount() const { return m_density.isCount(); }
    bool isCategory() const { return m_density.category.has_value(); }
    /// The value that a diverging map puts in its middle, if only one makes sense.
    std::optional<double> middle() const;
    const QString& title() const { return m_title; }
    QString describe(double value) const;
    ColourScale categoryScale(const Inks& inks) const;
    std::vector<LegendEntry> categoryLegend() const;

private:
    void listCategories(const AxisFacts& facts);
    std::vector<double> commonestCategories(const Grid& all, const Grid& byCategory) const;
    std::vector<double> contrasts(const Grid& rows, const Grid& background) const;

    /// Resolved.
    DensitySettings m_density;
    TableRef m_table;
    std::optional<Expression> m_filter;
    std::vector<std::optional<Expression>> m_compared;
    Bins m_categoryBins;
    QStringList m_categoryNames;
    QString m_title;
    Digest m_key;
};

} // namespace milliard
