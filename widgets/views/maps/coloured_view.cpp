#include "widgets/views/maps/coloured_view.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

namespace milliard {

Interval limitsFor(std::span<const double> spread, bool isCount) {
    if (spread.empty()) {
        return {1, 10};
    }
    const Interval limits{spread[spread.size() / 100],
                          spread[spread.size() - 1 - spread.size() / (isCount ? 2000 : 100)]};
    if (isCount) {
        return limits.including(5 * limits.low);
    }
    return viewable(limits.size() > 0 ? limits : padded(limits));
}

ColouredView::ColouredView(Session& session, ViewId id)
    : View(session, id), m_padlock(iconButton("lock", "Lock the colour limits", [this] { toggleColourLock(); })) {

    m_padlock->setParent(&canvas());
    m_padlock->setCheckable(true);
    m_padlock->setIconSize({12, 12});
    m_padlock->setCursor(Qt::ArrowCursor);
    m_padlock->hide();
}

ColourScale ColouredView::baseScale(std::span<const double> spread, Shading shading) const {
    const Inks inks(palette());
    const DensitySettings& density = settings().density;
    const ColourMap& map = colourMapNamed(density.colourMap);
    Ramp ramp;
    if (shading.isMuted) {
        ramp = rampThrough({mixed(inks.paper, inks.text,
                                  shading.isMarkers ? 0.36
                                  : inks.isDark     ? 0.17
                                                    : 0.11),
                            mixed(inks.paper, inks.text, 0.62)});
    } else if (map.isDiverging) {
        ramp = map.ramp();
    } else if (shading.isCount) {
        // The denser a bin, the more it stands out from the paper, and even a bin of one row does.
        const double faintest = shading.isMarkers ? 0.55 : inks.isDark ? 0.22 : 0.13;
        ramp = map.ramp(inks.isDark ? Interval{faintest, 1} : Interval{std::min(1.04 - faintest, 0.85), 0});
    } else {
        ramp = map.ramp(inks.isDark ? Interval{0.18, 1} : Interval{0, 0.92});
    }

    Interval limits = limitsFor(spread, shading.isCount);
    if (shading.middle == 1) {
        const double factor = std::max({limits.high, limits.low > 0 ? 1 / limits.low : 0, 1.1});
        limits = {1 / factor, factor};
    } else if (shading.middle || (map.isDiverging && limits.contains(0))) {
        // What stands out is rare, and must not be cut off.
        const double reach = shading.middle && !spread.empty() ? 0.6 * std::max(-spread.front(), spread.back()) : 0;
        limits = limits.including(-limits.low).including(-limits.high).including(reach).including(-reach);
    }
    return ColourScale::make(density.colourLimits.value_or(limits), density.stretch, ramp, spread);
}

ColourScale ColouredView::selectionScale(std::span<const double> spread, const QColor& colour) const {
    const QColor densest = Inks(palette()).isDark ? mixed(colour, Qt::white, 0.72) : mixed(colour, Qt::black, 0.6);
    return ColourScale::make(limitsFor(spread, true), Stretch::Log, rampThrough({colour, densest}), {});
}

void ColouredView::showColourBar(const ColourScale& scale, const QString& title, bool isWhole) {
    const DensitySettings& density = settings().density;
    m_colourBar = {canvas().plotArea(), scale, density.colourLabel.empty() ? title : qt(density.colourLabel), isWhole};
    m_padlock->setGeometry(m_colourBar.padlock().adjusted(-2, -2, 2, 2));
    m_padlock->setChecked(density.colourLimits.has_value());
    m_padlock->setIcon(themedIcon(m_padlock->isChecked() ? "lock" : "unlock"));
    m_padlock->setVisible(!scale.ramp.empty());
    m_key.clear();
}

void ColouredView::showColourKey(std::vector<LegendEntry> key) {
    showColourBar({}, {}, false);
    m_key = std::move(key);
}

void ColouredView::paintBesideData(QPainter& painter, bool isFigure) const {
    if (!m_colourBar.scale.ramp.empty()) {
        ColourBar bar = m_colourBar;
        bar.hasPadlock = !isFigure;
        bar.paint(painter, Inks(palette()));
    }
    const QRect area = canvas().plotArea();
    paintKey(painter, QRect(QPoint(area.right() + 9, area.top()), QPoint(width() - 2, height() - 2)), m_key,
             Inks(palette()));
}

QString ColouredView::coordinateText(Direction direction, double coordinate, double pixelSize) const {
    const AxisSettings& axis = settings().axis(direction);
    const double value = axis.valueAt(coordinate);
    const ColumnInfo& column = facts(direction).column;
    if (column.type == DataType::Time && std::abs(value) < 0x1p62) {
        return qt(column.name + " " + timeText(std::llround(value), column.timeUnit));
    }
    return qt(column.name) + " " + resolvedText(value, axis.valueAt(coordinate + pixelSize) - value);
}

QString ColouredView::countsText(const std::string& selection, double count) {
    const std::int64_t rows = std::llround(count);
    return selection.empty() ? "    " + rowsText(rows) + " here"
           : rows > 0        ? "    " + countText(rows) + " in " + qt(selection)
                             : QString();
}

void ColouredView::listPatch(BinList& list, std::span<const MapLayer> layers, std::size_t patch,
                             const ViewSettings& view) {
    for (const MapLayer& layer : layers) {
        Grid grid = layer.patches[patch].coarsened(layers[0].style.levels);
        list.appendCounts(layer.selection, grid.layers[0].values);
        if (grid.layers.size() == 1) {
            continue;
        }
        const DensitySettings& density = view.density;
        std::vector<double>& values = grid.layers[1].values;
        for (std::size_t cell = 0; cell < values.size(); ++cell) {
            values[cell] = grid.layers[0].values[cell] < density.minimumCount ? nullNumber
                           : density.category                                 ? std::floor(values[cell])
                                                                              : values[cell];
        }
        list.append({.name = std::string(density.category ? "category"
                                         : density.comparison
                                             ? contrastNames.at(static_cast<std::size_t>(density.comparison->contrast))
                                             : Statistic::nameOf(density.statistic.kind))},
                    values);
    }
}

Command ColouredView::withColourLimits(std::optional<Interval> limits) const {
    ViewSettings changed = settings();
    changed.density.colourLimits = limits;
    return commands::changeView(changed, "Change Colour Limits");
}

void ColouredView::toggleColourLock() {
    session().run(withColourLimits(settings().density.colourLimits ? std::nullopt : std::optional(colourLimits())));
}

std::optional<Drag> ColouredView::grabAt(QPointF pixel, Qt::KeyboardModifiers /*modifiers*/) {
    if (m_colourBar.scale.ramp.empty() || !m_colourBar.strip().adjusted(-4, 0, 24, 0).contains(pixel.toPoint())) {
        return std::nullopt;
    }
    return Drag{[this, bar = m_colourBar, pixel](QPointF to) {
                    session().document().preview(withColourLimits(bar.dragged(pixel.y(), to.y())));
                },
                [this] { session().run(withColourLimits(settings().density.colourLimits)); },
                [this] { session().document().dropPreview(); }};
}

} // namespace milliard
