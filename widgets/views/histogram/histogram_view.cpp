#include "widgets/views/histogram/histogram_view.h"

#include "core/binning/fine_histogram.h"
#include "core/binning/histogram_bins.h"
#include "widgets/look/wording.h"

namespace milliard {
namespace {

/// The series of a match's shifted copy. The line's end keeps it apart from any selection's name.
constexpr std::string_view chanceName = "chance pairs of a shifted copy\n";

} // namespace

Bins HistogramView::binsFor(Interval range) const {
    const AxisFacts& axis = facts(Direction::X);
    if (axis.isText()) {
        return CategoryBins{axis.categories.empty() ? std::vector<std::string>(1) : axis.categories};
    }
    const double barsForRows = 1.5 * std::sqrt(static_cast<double>(axis.profile.values));
    return histogramBins({.range = range,
                          .bars = std::max(std::min(barsForRows, canvas().plotArea().width() / 4.0), 10.0),
                          .widthSteps = settings().histogram.widthSteps,
                          .quantum = axis.profile.quantum,
                          .isInteger = !isFloat(table().scope().describe(settings().x.binned()).type)});
}

void HistogramView::ask() {
    const HistogramSettings& histogram = settings().histogram;
    const Statistic count{.weight = histogram.weight ? std::optional(resolved(*histogram.weight)) : std::nullopt};
    const Expression x = resolved(settings().x.binned());
    const Bins bins = binsFor(range(Direction::X));
    std::vector<Layer> shown = layers();
    // A filter or a weight has nothing to act on in the shifted copy.
    if (table().chance && settings().x.expression == Expression::named("separation") && !table().filter &&
        !histogram.weight) {
        shown.push_back({std::string(chanceName)});
    }
    const auto tableOf = [this](const Layer& layer) {
        return layer.name == chanceName ? table().chance : table().table;
    };
    std::vector<Query> queries;
    queries.reserve(2 * shown.size());
    for (const Layer& layer : shown) {
        queries.push_back({tableOf(layer), layer.where, GridRequest{{{x, bins}}, {count}}});
    }
    // Sums and shares must not depend on where the view looks, so they take in the rows beyond it.
    const bool needsTotals = (histogram.isCumulative || histogram.isNormalised) && !facts(Direction::X).isText();
    for (const Layer& layer : std::span(shown).first(needsTotals ? shown.size() : 0)) {
        const Axis sides = FineHistogram::sidesAxis(x, edgeOf(bins, 0));
        queries.push_back({tableOf(layer), layer.where, GridRequest{{sides}, {count}}});
    }

    askForGrids(std::move(queries), shown, [this, shown, needsTotals](const Answers& answers) {
        m_subject = axesKey();
        m_series.clear();
        for (std::size_t index = 0; index < shown.size(); ++index) {
            const std::vector<double>& sides =
                answers.each[needsTotals ? shown.size() + index : index].as<Grid>()->layers[0].values;
            m_series.push_back({shown[index].name, answers.each[index].as<Grid>(), needsTotals ? sides[1] : 0,
                                std::accumulate(sides.begin(), sides.end(), 0.0)});
        }
        // Small selections go on top, where they can be seen.
        std::ranges::stable_sort(std::span(m_series).subspan(1), std::greater(),
                                 [](const Series& series) { return series.grid->inside; });
        account(*m_series[0].grid, m_series[0].grid->inside);
    });
}

std::vector<double> HistogramView::heightsOf(const Series& series) const {
    std::vector<double> heights = series.grid->layers[0].values;
    double sum = series.before;
    for (double& height : heights) {
        sum += height;
        height = (settings().histogram.isCumulative ? sum : height) /
                 (settings().histogram.isNormalised && series.total != 0 ? series.total : 1);
    }
    return heights;
}

Interval HistogramView::heightRange(const std::vector<std::vector<double>>& heights) const {
    const bool isLog = settings().histogram.hasLogCounts;
    std::optional<Interval> extremes;
    for (const std::vector<double>& series : heights) {
        for (const double height : series) {
            if (const double scaled = isLog ? std::log10(height) : height; std::isfinite(scaled)) {
                extremes = extremes.value_or(Interval{scaled, scaled}).including(scaled);
            }
        }
    }
    Interval range = extremes.value_or(Interval{0, 1});
    if (!isLog) {
        range = range.including(0);
    } else if (settings().histogram.isNormalised || settings().histogram.weight) {
        range.low -= 0.3;
    } else {
        range.low = -0.3;
    }
    return viewable(range.size() > 0 ? range.scaled(1.08 / m_magnification, isLog ? range.low : 0) : Interval{0, 1});
}

void HistogramView::trace(QCPCurve& curve, std::span<const double> heights, double floor) const {
    const auto* whole = std::get_if<IntegerBins>(bins());
    const bool isDiscrete =
        facts(Direction::X).isText() || (whole != nullptr && whole->width == 1 && whole->count <= 40);
    const double gap = isDiscrete ? 0.1 : 0;
    QList<double> xs;
    QList<double> ys;
    for (std::int64_t bar = 0; bar < std::ssize(heights); ++bar) {
        const double scaled = settings().histogram.hasLogCounts ? std::log10(heights[bar]) : heights[bar];
        const double top = std::isfinite(scaled) ? scaled : floor;
        const Interval sides{edgeOf(*bins(), bar) + gap, edgeOf(*bins(), bar + 1) - gap};
        if (gap > 0 || bar == 0) {
            xs << sides.low;
            ys << floor;
        }
        xs << sides.low << sides.high;
        ys << top << top;
        if (gap > 0 || bar + 1 == std::ssize(heights)) {
            xs << sides.high;
            ys << floor;
        }
    }
    curve.setData(xs, ys);
    curve.setAntialiased(false);
    curve.setAntialiasedFill(false);
}

QString HistogramView::heightTitle() const {
    const HistogramSettings& histogram = settings().histogram;
    if (!settings().y.label.empty()) {
        return qt(settings().y.label);
    }
    return QString(histogram.isCumulative ? "cumulative " : "") + (histogram.isNormalised ? "share of " : "") +
           (histogram.weight ? qt(histogram.weight->text()) : "rows");
}

bool HistogramView::peaksAtLeft(std::span<const double> heights) const {
    const double peak = edgeOf(*bins(), std::ranges::max_element(heights) - heights.begin());
    return (range(Direction::X).fractionOf(peak) < 0.45) != settings().x.isFlipped;
}

void HistogramView::draw() {
    if (!m_series.empty() && m_subject != axesKey()) {
        // The last picture stays, with its axes, until there is a new one.
        return;
    }
    const Inks inks(palette());
    std::vector<std::vector<double>> heights;
    std::vector<QColor> colours;
    std::vector<LegendEntry> legend;
    for (const Series& series : m_series) {
        const std::optional<QColor> colour = series.selection == chanceName ? inks.text : colourOf(series.selection);
        if (colour) {
            legend.push_back({qt(series.selection).trimmed() + "  " + countText(series.grid->inside),
                              rampThrough({*colour, *colour})});
        }
        if (colour || series.selection.empty()) {
            heights.push_back(heightsOf(series));
            colours.push_back(colour.value_or(QColor()));
        }
    }

    const HistogramSettings& histogram = settings().histogram;
    const Interval range = heightRange(heights);
    canvas().room().extraBelow = facts(Direction::X).isText() ? 2.5 : 0;
    const double room = canvas().plotArea().height() / (2.0 * fontMetrics().height());
    const bool isWhole = !histogram.isNormalised && !histogram.weight;
    canvas().setAxes(axisLook(Direction::X),
                     {range, histogram.hasLogCounts ? logTicks(range, room) : linearTicks(range, room, isWhole ? 1 : 0),
                      heightTitle()});

    const std::vector<QCPCurve*> curves = canvas().resetCurves(heights.size());
    const QColor baseColour =
        legend.empty() ? mixed(colourMapNamed("magma").stops[9], inks.text, 0.1) : mixed(inks.paper, inks.text, 0.45);
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const QColor colour = index == 0 ? baseColour : colours[index];
        trace(*curves[index], heights[index], histogram.hasLogCounts ? range.low - range.size() : 0);
        curves[index]->setPen(QPen(colour, 1));
        curves[index]->setBrush(translucent(colour, index == 0 ? 0.45 : colour == inks.text ? 0.15 : 0.7));
    }
    setScene({.legend = std::move(legend), .hasLegendAtRight = !heights.empty() && peaksAtLeft(heights[0])});
}

QString HistogramView::readoutAt(QPointF pixel) const {
    const Point place = projection().pointAt(pixel);
    const std::int64_t bar = bins() != nullptr && m_subject == axesKey() ? binAt(*bins(), place.x) : -1;
    if (bar < 0 || bar >= binCount(*bins())) {
        return {};
    }
    QString text = qt(facts(Direction::X).column.name) + " ";
    if (const auto* categories = std::get_if<CategoryBins>(bins())) {
        text += qt(categories->names[bar]);
    } else if (const auto* whole = std::get_if<IntegerBins>(bins());
               whole != nullptr && whole->edge(bar + 1) < 0x1p62) {
        const std::int64_t first = whole->first + bar * whole->width;
        text += QString::number(first) + (whole->width > 1 ? " to " + QString::number(first + whole->width - 1) : "");
    } else {
        const Interval sides{settings().x.valueAt(edgeOf(*bins(), bar)),
                             settings().x.valueAt(edgeOf(*bins(), bar + 1))};
        text += resolvedText(sides.low, sides.size()) + " to " + resolvedText(sides.high, sides.size());
    }
    const HistogramSettings& histogram = settings().histogram;
    for (const Series& series : m_series) {
        const double height = heightsOf(series)[bar];
        const QString amount = histogram.isNormalised ? "a share of " + numberText(height, 5)
                               : histogram.weight     ? "a weight of " + numberText(height, 5)
                                                      : rowsText(std::llround(height));
        text += "    " + amount +
                (!series.selection.empty() ? " in " + qt(series.selection).trimmed()
                 : histogram.isCumulative  ? " up to here"
                                           : " here");
    }
    return text;
}

void HistogramView::listBins(BinList& list) const {
    list.appendEdges(*m_series[0].grid, {&settings().x, 1});
    const HistogramSettings& histogram = settings().histogram;
    for (const Series& series : m_series) {
        const std::string name = series.selection == chanceName ? "chance" : series.selection;
        if (histogram.weight || histogram.isCumulative || histogram.isNormalised) {
            list.append(
                {.name = name.empty() ? "height" : "height_" + name, .description = heightTitle().toStdString()},
                heightsOf(series));
        } else {
            list.appendCounts(name, heightsOf(series));
        }
    }
}

void HistogramView::look(const Ranges& ranges) {
    Ranges across = ranges;
    if (const auto y = across.extract(Direction::Y)) {
        m_magnification = std::clamp(m_magnification * projection().upwards.size() / y.mapped().size(), 0.1, 1e9);
    }
    View::look(across);
}

void HistogramView::goHome() {
    m_magnification = 1;
    View::goHome();
}

double HistogramView::snapped(double x) const {
    const Interval bar = brushed(x, x);
    return x < bar.centre() ? bar.low : bar.high;
}

Interval HistogramView::brushed(double from, double to) const {
    const Interval range = Interval::between(from, to);
    // Not the bins of the last answer, which a range that is moved out of view would leave.
    const Interval shown = projection().viewport().x;
    const Bins edges = binsFor(shown);
    const Interval first{edgeOf(edges, 0), edgeOf(edges, 1)};
    const auto barAt = [&](double x) { return static_cast<std::int64_t>(std::floor(first.fractionOf(x))); };
    return {edgeOf(edges, barAt(range.low)), edgeOf(edges, barAt(range.high) + 1)};
}

Selection HistogramView::selectionOf(const Region& region) const {
    if (!facts(Direction::X).isText()) {
        return Selection(region);
    }
    std::vector<Expression> arguments{region.x()};
    double place = 0;
    for (const std::string& name : facts(Direction::X).categories) {
        if (region.bounds().x.contains(place++)) {
            arguments.push_back(Expression::literal(name));
        }
    }
    return arguments.size() > 1 ? Selection(Expression::call("in", std::move(arguments))) : Selection();
}

} // namespace milliard
