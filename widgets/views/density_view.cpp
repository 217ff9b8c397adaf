#include "widgets/views/density_view.h"

#include "core/document/reports.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

namespace milliard {
namespace {

bool covers(const Box& outer, const Box& inner) {
    return outer.contains({inner.x.low, inner.y.low}) && outer.contains({inner.x.high, inner.y.high});
}

double areaOf(const Box& box) {
    return box.x.size() * box.y.size();
}

/// A few extreme bins must not use up the colours.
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

Ramp selectionRamp(const QColor& colour, const Inks& inks) {
    return rampThrough({colour, inks.isDark ? mixed(colour, Qt::white, 0.72) : mixed(colour, Qt::black, 0.6)});
}

} // namespace

DensityView::DensityView(Session& session, ViewId id)
    : View(session, id), m_padlock(iconButton("lock", "Lock the colour limits", [this] { toggleColourLock(); })) {
    canvas().setRoom(ColourBar::room, 0);
    m_padlock->setParent(&canvas());
    m_padlock->setCheckable(true);
    m_padlock->setIconSize({12, 12});
    m_padlock->setCursor(Qt::ArrowCursor);
    m_padlock->hide();
}

Digest DensityView::plane() const {
    return resolved(settings().x.binned()).digest().with(resolved(settings().y.binned()).digest());
}

void DensityView::ask(const Box& viewport) {
    Statistic statistic = settings().density.statistic;
    std::ranges::transform(statistic.arguments, statistic.arguments.begin(),
                           [this](const Expression& argument) { return resolved(argument); });
    const bool isCount = statistic.arguments.empty();
    // A statistic needs several rows in a bin, and cannot be coarsened afterwards.
    const double pixelsPerBin = isCount || showsMarkers() ? 1 / devicePixelRatioF() : 2;
    const auto axisFor = [&](Direction direction, Interval range, int pixels) {
        return Axis{resolved(settings().axis(direction).binned()),
                    LatticeBins::forView(range, pixels / pixelsPerBin, facts(direction).profile.quantum)};
    };
    const QRect area = canvas().plotArea();
    const GridRequest counts{
        {axisFor(Direction::X, viewport.x, area.width()), axisFor(Direction::Y, viewport.y, area.height())}};

    const std::vector<Layer> shown = layers();
    std::vector<Query> queries;
    queries.reserve(shown.size());
    for (const Layer& layer : shown) {
        queries.push_back({table().table, layer.where, counts});
    }
    if (!isCount) {
        std::get<GridRequest>(queries[0].request).statistics.push_back(statistic);
    }
    std::vector<std::string> names(shown.size());
    std::ranges::transform(shown, names.begin(), &Layer::name);
    m_fits.ask(settings(), table(), names);
    const Digest subject =
        plane().with(std::string_view(statistic.text())).with(shown[0].where.value_or(Expression()).digest());
    askForGrids(std::move(queries), shown,
                [=, this](const Answers& answers) { receive(answers, shown, viewport, subject); });
}

void DensityView::receive(const Answers& answers, const std::vector<Layer>& layers, const Box& viewport,
                          const Digest& subject) {
    const QRect area = canvas().plotArea();
    const std::int64_t mostMarkers = std::min(area.width() * area.height() / 12, 15'000);
    const Grid& base = *answers.each[0].as<Grid>();
    const bool isSameSubject = m_picture && m_picture->subject == subject && m_plane == plane();
    // A deep zoom has few of the sample's rows, and the last picture, enlarged, tells more than they would.
    const double share = answers.each[0].share;
    const bool isPoor = share < 0.05 && static_cast<double>(base.inside) * share < 20'000;
    if (isPoor && isSameSubject && m_backdrop->isExact && covers(m_backdrop->sheets[0].map.cells()->extent, viewport)) {
        account(base, DensityMap::rowsIn(base, viewport));
        return;
    }

    Picture picture{subject, base.layers.size() == 1, answers.each[0].isFinal(), settings().density.minimumCount};
    // While a lasso is drawn, only its own layer changes.
    const auto earlierSheet = [&](const std::shared_ptr<const Grid>& grid) -> const Sheet* {
        if (!isSameSubject || m_picture->minimumCount != picture.minimumCount) {
            return nullptr;
        }
        const auto found =
            std::ranges::find(m_picture->sheets, grid, [](const Sheet& sheet) { return sheet.map.grid(); });
        return found == m_picture->sheets.end() ? nullptr : &*found;
    };
    int levels = 0;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const auto grid = answers.each[index].as<Grid>();
        const Sheet* earlier = earlierSheet(grid);
        const std::int64_t rows = DensityMap::rowsIn(*grid, viewport);
        const bool isFew = rows <= mostMarkers;
        if (index == 0 && picture.isCount && !isFew) {
            levels = earlier != nullptr && !earlier->spots
                         ? earlier->map.levels()
                         : DensityMap::levelsForSparseness(
                               base, share, LatticeBins::mostCoarsening - (devicePixelRatioF() > 1 ? 0 : 1));
        }
        const bool isUnchanged = earlier != nullptr && earlier->selection == layers[index].name &&
                                 earlier->map.levels() == (isFew ? 0 : levels);
        Sheet& sheet = picture.sheets.emplace_back(Sheet{
            layers[index].name,
            isUnchanged ? earlier->map : DensityMap(grid, isFew ? 0 : levels, index == 0 ? picture.minimumCount : 1),
            rows});
        if (isFew) {
            sheet.spots = sheet.map.spots();
        }
    }
    // Small selections go on top, where they can be seen.
    std::ranges::stable_sort(std::span(picture.sheets).subspan(1), std::greater(), &Sheet::rows);
    account(base, picture.sheets[0].rows);

    m_plane = plane();
    m_picture = std::make_shared<const Picture>(std::move(picture));
    const auto extentOf = [](const Picture& shown) { return areaOf(shown.sheets[0].map.cells()->extent); };
    if (!m_backdrop || m_backdrop->subject != subject || extentOf(*m_picture) >= extentOf(*m_backdrop)) {
        m_backdrop = m_picture;
    }
}

ColourScale DensityView::baseScale(const Sheet& sheet, bool isCount, bool isMuted, bool isMarkers) const {
    const Inks inks(palette());
    const DensitySettings& density = settings().density;
    const ColourMap& map = colourMapNamed(density.colourMap);
    Ramp ramp;
    if (isMuted) {
        ramp = rampThrough({mixed(inks.paper, inks.text, isMarkers ? 0.36 : 0.11), mixed(inks.paper, inks.text, 0.62)});
    } else if (map.isDiverging) {
        ramp = map.ramp();
    } else if (isCount) {
        // The denser a bin, the more it stands out from the paper, and even a bin of one row does.
        const double faintest = isMarkers ? 0.55 : 0.13;
        ramp = map.ramp(inks.isDark ? Interval{faintest, 1} : Interval{std::min(1.04 - faintest, 0.85), 0});
    } else {
        ramp = map.ramp(inks.isDark ? Interval{0.13, 1} : Interval{0, 0.92});
    }
    Interval limits = limitsFor(sheet.map.spread(), isCount);
    if (map.isDiverging && limits.contains(0)) {
        limits = limits.including(-limits.low).including(-limits.high);
    }
    return ColourScale::make(density.colourLimits.value_or(limits), density.stretch, ramp, sheet.map.spread());
}

void DensityView::addSheet(const Sheet& sheet, const ColourScale& scale, std::vector<DensityLayer>& layers) {
    const bool isBase = sheet.selection.empty();
    if (!sheet.spots) {
        layers.push_back({sheet.map.cells(), scale, isBase});
        return;
    }
    if (isBase) {
        layers.push_back({std::make_shared<Cells>(Cells{sheet.map.cells()->extent}), scale, true});
    }
    // Over markers, a selection's are of the same size.
    const QRect area = canvas().plotArea();
    const auto rows = static_cast<double>((showsMarkers() ? m_picture->sheets[0] : sheet).rows);
    Markers& markers = m_markers.emplace_back();
    markers.radius =
        std::clamp(0.11 * std::sqrt(area.width() * area.height() / (rows + 1)), 1.2, showsMarkers() ? 3.0 : 2.0);
    for (const DensityMap::Spot& spot : *sheet.spots) {
        markers.each.push_back({spot.place, scale.colourOf(spot.value)});
    }
}

void DensityView::draw(const Box& viewport) {
    if (m_picture && m_plane != plane()) {
        // The last picture stays, with its axes, until there is a new one.
        return;
    }
    canvas().setAxes(axisLook(Direction::X, viewport.x), axisLook(Direction::Y, viewport.y));
    m_markers.clear();
    if (!m_picture) {
        setScene({}, {});
        return;
    }
    const Sheet& base = m_picture->sheets[0];
    const bool isMuted = std::ranges::any_of(
        m_picture->sheets, [this](const Sheet& sheet) { return colourOf(sheet.selection).has_value(); });
    std::vector<DensityLayer> layers;
    if (!covers(base.map.cells()->extent, viewport)) {
        const Sheet& wide = m_backdrop->sheets[0];
        layers.push_back({wide.map.cells(), baseScale(wide, m_backdrop->isCount, isMuted, wide.spots.has_value())});
    }
    m_colourBar = {canvas().plotArea(), baseScale(base, m_picture->isCount, isMuted, showsMarkers()), statisticTitle(),
                   m_picture->isCount};
    addSheet(base, m_colourBar.scale, layers);

    std::vector<LegendEntry> legend;
    for (const Sheet& sheet : m_picture->sheets) {
        if (const std::optional<QColor> colour = colourOf(sheet.selection)) {
            const Ramp ramp = selectionRamp(*colour, Inks(palette()));
            addSheet(sheet, ColourScale::make(limitsFor(sheet.map.spread(), true), Stretch::Log, ramp, {}), layers);
            legend.push_back({qt(sheet.selection) + "  " + countText(sheet.rows), ramp});
        }
    }
    if (base.rows > 0 && base.map.spread().empty()) {
        legend.push_back({settings().density.minimumCount > 1
                              ? "no bin holds " + rowsText(settings().density.minimumCount)
                              : "the statistic is null in every bin",
                          m_colourBar.scale.ramp});
    }
    for (const FitCurves::Curve& curve : m_fits.curves()) {
        const QColor colour = colourOf(curve.selection).value_or(Inks(palette()).text);
        legend.push_back({qt(equationText(*curve.fit)), rampThrough({colour, colour})});
    }
    if (!m_fits.error().empty()) {
        legend.push_back({"no fit: " + qt(m_fits.error()), m_colourBar.scale.ramp});
    }
    setScene(std::move(layers), std::move(legend));
    m_padlock->setGeometry(m_colourBar.padlock().adjusted(-2, -2, 2, 2));
    m_padlock->setChecked(settings().density.colourLimits.has_value());
    m_padlock->setIcon(themedIcon(m_padlock->isChecked() ? "lock" : "unlock"));
    m_padlock->show();
}

QString DensityView::statisticTitle() const {
    const Statistic& statistic = settings().density.statistic;
    if (statistic.arguments.empty()) {
        return "rows per bin";
    }
    return titleOf({.name = statistic.text(), .unit = table().scope().describe(statistic.arguments[0]).unit});
}

void DensityView::paintOnData(QPainter& painter) const {
    for (const Markers& markers : m_markers) {
        markers.paint(painter, projection());
    }
    const Inks inks(palette());
    for (const FitCurves::Curve& curve : m_fits.curves()) {
        FitCurves::paint(painter, *curve.fit, projection(), colourOf(curve.selection).value_or(inks.text), inks);
    }
}

void DensityView::paintBesideData(QPainter& painter) const {
    if (!m_colourBar.scale.ramp.empty()) {
        m_colourBar.paint(painter, Inks(palette()));
    }
}

QString DensityView::readoutAt(Point place) const {
    const auto coordinateText = [this](Direction direction, double coordinate, double pixel) {
        const AxisSettings& axis = settings().axis(direction);
        const double value = axis.valueAt(coordinate);
        const ColumnInfo& column = facts(direction).column;
        if (column.type == DataType::Time && std::abs(value) < 0x1p62) {
            return qt(column.name + " " + timeText(std::llround(value), column.timeUnit));
        }
        return qt(column.name) + " " + resolvedText(value, axis.valueAt(coordinate + pixel) - value);
    };
    const Point pixel = projection().pixelSize();
    QStringList parts{coordinateText(Direction::X, place.x, pixel.x), coordinateText(Direction::Y, place.y, pixel.y)};
    for (std::size_t index = 0; m_picture && m_plane == plane() && index < m_picture->sheets.size(); ++index) {
        const Sheet& sheet = m_picture->sheets[index];
        const std::int64_t count = std::llround(sheet.map.countAt(place));
        if (index == 0 || count > 0) {
            parts << (index == 0 ? rowsText(count) + " here" : countText(count) + " in " + qt(sheet.selection));
        }
        if (const double value = sheet.map.statisticAt(place); !std::isnan(value)) {
            parts << qt(settings().density.statistic.text()) + " " + numberText(value, 6);
        }
    }
    return parts.join("    ");
}

void DensityView::pickAt(QPointF pixel) {
    constexpr double reach = 12;
    const Point size = projection().pixelSize();
    const NearestRequest request{resolved(settings().x.coordinate()),
                                 resolved(settings().y.coordinate()),
                                 projection().pointAt(pixel),
                                 {reach * size.x, reach * size.y}};
    m_nearestAsker.stop();
    m_nearestAsker.ask({{.table = table().table, .where = table().where(), .request = request, .isUnderHand = true}},
                       [this](const Answers& answers) {
                           if (answers.error.empty() && session().table() != nullptr &&
                               session().table()->id == table().id) {
                               session().pick(answers.each[0].as<Nearest>()->row);
                           }
                       });
}

Command DensityView::withColourLimits(std::optional<Interval> limits) const {
    ViewSettings changed = settings();
    changed.density.colourLimits = limits;
    return commands::changeView(changed, "Change Colour Limits");
}

void DensityView::toggleColourLock() {
    session().run(withColourLimits(settings().density.colourLimits ? std::nullopt : std::optional(colourLimits())));
}

std::optional<Drag> DensityView::grabAt(QPointF pixel) {
    if (!m_picture || !m_colourBar.strip().adjusted(-4, 0, 24, 0).contains(pixel.toPoint())) {
        return std::nullopt;
    }
    return Drag{[this, bar = m_colourBar, pixel](QPointF to) {
                    session().document().preview(withColourLimits(bar.dragged(pixel.y(), to.y())));
                },
                [this] { session().run(withColourLimits(settings().density.colourLimits)); },
                [this] { session().document().dropPreview(); }};
}

} // namespace milliard
