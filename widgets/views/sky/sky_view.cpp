#include "widgets/views/sky/sky_view.h"

#include "core/document/healpix_map.h"
#include "core/document/sky_columns.h"
#include "core/sky/healpix.h"
#include "core/sky/sexagesimal.h"
#include "widgets/look/wording.h"
#include "widgets/views/sky/sky_pane.h"

namespace milliard {
namespace {

/// The side of a square of a face's area.
const double faceDegrees = std::sqrt(healpix::cellArea(0));
/// Its cells are 13 mas wide, and doubles still hold their numbers.
constexpr int finestShown = 24;
/// The order of the warp's squares.
constexpr int squareBits = 28;
constexpr double faceSquares = 1 << squareBits;

int orderOf(const Grid& patch) {
    return -std::get<LatticeBins>(patch.axes[0]).level;
}

/// Four times its column, and its row.
std::size_t faceOf(Warp::Square square) {
    return 4 * static_cast<std::size_t>(square.x >> squareBits & 3) +
           static_cast<std::size_t>(square.y >> squareBits & 3);
}

std::vector<Box> boxesAround(std::span<const Warp::Square> squares, double margin) {
    std::array<Warp::Square, 16> lows;
    std::array<Warp::Square, 16> highs;
    lows.fill({INT32_MAX, INT32_MAX});
    // The margin makes up for the pixels that are left out.
    for (std::size_t index = 0; index < squares.size(); index += 2) {
        if (const Warp::Square square = squares[index]; square.x != Warp::nowhere) {
            Warp::Square& low = lows[faceOf(square)];
            Warp::Square& high = highs[faceOf(square)];
            low = {std::min(low.x, square.x), std::min(low.y, square.y)};
            high = {std::max(high.x, square.x), std::max(high.y, square.y)};
        }
    }
    const auto within = [margin](std::int32_t low, std::int32_t high) {
        const double face = low >> squareBits;
        return Interval{low / faceSquares - margin, high / faceSquares + margin}.clippedTo({face, face + 1});
    };
    std::vector<Box> boxes;
    for (std::size_t face = 0; face < lows.size(); ++face) {
        if (highs.at(face).x != Warp::nowhere && face % 4 < 3) {
            boxes.push_back({within(lows.at(face).x, highs.at(face).x), within(lows.at(face).y, highs.at(face).y)});
        }
    }
    return boxes.empty() ? std::vector<Box>{{{0, margin}, {0, margin}}} : boxes;
}

} // namespace

std::vector<AxisSettings> SkyView::studiedAxes() const {
    const auto of = [](const char* function, const Expression& angle) {
        return Expression::call(function, {Expression::call("*", {angle, Expression::literal(degree)})});
    };
    const Expression& longitude = settings().x.expression;
    const Expression& latitude = settings().y.expression;
    return withCategory({{Expression::call("*", {of("cos", latitude), of("cos", longitude)})},
                         {Expression::call("*", {of("cos", latitude), of("sin", longitude)})},
                         {of("sin", latitude)}});
}

Pose SkyView::poseOver(std::span<const Interval> extremes) const {
    const Vector3 middle{extremes[0].centre(), extremes[1].centre(), extremes[2].centre()};
    const QSizeF pixels = canvas().plotArea().size();
    if (length(middle) < 0.6) {
        return SkyWindow::whole(settings().sky, pixels,
                                length(middle) > 0.1 ? std::optional(normalised(middle)) : std::nullopt);
    }
    // Along an axis, a disc's extent shrinks with the sine of the axis's angle to its centre.
    const Vector3 centre = normalised(middle);
    double radius = 0;
    for (const auto& [extent, cosine] :
         {std::pair(extremes[0], centre.x), {extremes[1], centre.y}, {extremes[2], centre.z}}) {
        radius = std::max(radius, extent.size() / 2 / std::sqrt(std::max(1 - cosine * cosine, 0.4)));
    }
    return SkyWindow::over(settings().sky, pixels,
                           {centre, radius > 0 ? 1.12 * std::asin(std::min(radius, 1.0)) : degree / 60});
}

Pose SkyView::firstPose() const {
    const QSizeF pixels = canvas().plotArea().size();
    if (const SkyImage* image = m_underlay.image()) {
        const Vector3 centre = Rotation::between(SkyFrame::Equatorial, settings().sky.given)(image->cap.centre);
        return SkyWindow::over(settings().sky, pixels, {centre, 0.72 * image->cap.radius});
    }
    if (!isReady() || allFacts()[0].profile.values == 0) {
        return SkyWindow::whole(settings().sky, pixels);
    }
    const auto extentOf = [](const Profile& profile) {
        return profile.extremes.size() < 1.3 * profile.bulk.size() ? profile.extremes : profile.bulk;
    };
    return poseOver(
        std::array{extentOf(allFacts()[0].profile), extentOf(allFacts()[1].profile), extentOf(allFacts()[2].profile)});
}

SkyWindow SkyView::skyWindow() const {
    const std::optional<Pose> pose = session().navigation().pose(settings().id);
    return {settings().sky, pose ? *pose : firstPose(), canvas().plotArea()};
}

void SkyView::lookAtExtremes(const std::vector<Interval>& extremes) {
    session().navigate(settings().id,
                       [&](Navigation& navigation) { navigation.setPose(settings().id, poseOver(extremes)); });
}

void SkyView::goTo(std::string_view text) {
    const TypedPosition typed = readPosition(text);
    const SkySettings& sky = settings().sky;
    const Vector3 centre =
        Rotation::between(typed.isEquatorial ? SkyFrame::Equatorial : sky.shown, sky.given)(unitVector(typed.position));
    const double field = std::min(skyWindow().pose.field, 5.0);
    markHistory();
    session().navigate(settings().id, [&](Navigation& navigation) {
        navigation.setPose(settings().id, {skyPosition(centre), field});
    });
}

std::vector<PanePtr> SkyView::panes() {
    return {std::make_shared<SkyPane>(session(), settings(), skyWindow())};
}

std::optional<Interval> SkyView::imageLimits() const {
    return m_underlay.image() != nullptr && settings().sky.image
               ? std::optional(m_underlay.limits(*settings().sky.image))
               : std::nullopt;
}

std::optional<View::Unplottable> SkyView::unplottable() const {
    if (const std::optional<int> order = givenOrder()) {
        const Expression longitude = resolved(settings().x.expression);
        const Expression& cells = longitude.arguments()[1];
        const Expression& numbers = cells.isCallOf("ring_to_nested", 2) ? cells.arguments()[1] : cells;
        return Unplottable{
            Expression::call("!=", {Expression::call("is null", {longitude}), Expression::call("is null", {numbers})}),
            QString("with no cell of order %1, counted as null").arg(*order)};
    }
    return Unplottable{
        Expression::call(">", {Expression::call("abs", {settings().y.expression}), Expression::literal(90.0)}),
        "with a latitude beyond ±90°, counted as null"};
}

std::optional<int> SkyView::givenOrder() const {
    return givenOrderOf(settings(), table().scope());
}

void SkyView::followWindow() {
    const SkyWindow window = skyWindow();
    const SkySettings& sky = window.settings;
    const QRectF& area = window.projection.area;
    Digest key = Digest()
                     .with(static_cast<int>(sky.projection))
                     .with(static_cast<int>(sky.given))
                     .with(static_cast<int>(sky.shown));
    for (const double number : {window.pose.centre.longitude, window.pose.centre.latitude, window.pose.field,
                                area.width(), area.height(), pixelRatio()}) {
        key = key.with(number);
    }
    m_window = window;
    if (std::exchange(m_windowKey, key) == key) {
        return;
    }

    const double pixelSize = window.degreesPerPixel() / faceDegrees;
    const auto squareAt = [](const Vector3& direction) {
        const Point place = healpix::sheetPlaceOf(direction);
        return Point{place.x * faceSquares, place.y * faceSquares};
    };
    m_warp.update(window, pixelRatio(), squareAt, pixelSize * faceSquares / pixelRatio());
    m_warped.clear();
    m_paper = m_warp.sampled(0, [](Warp::Square) { return Cells::empty; });
    // Near the limb a pixel spans many cells.
    m_boxes = boxesAround(m_warp.squares(), (window.isFilled() ? 4 : 24) * pixelSize);
}

std::vector<std::vector<Axis>> SkyView::patchAxes(double pixelsPerBin) const {
    // Markers must sit on an image's stars.
    const double side =
        pixelsPerBin * m_window->degreesPerPixel() * (settings().sky.image && showsMarkers() ? 0.5 : 0.8);
    const int order = std::clamp(static_cast<int>(std::floor(std::log2(faceDegrees / side))), 0,
                                 std::min(givenOrder().value_or(finestShown), finestShown));

    // One patch costs a row less than several, unless it is mostly out of view.
    Box all = m_boxes[0];
    double area = 0;
    for (const Box& box : m_boxes) {
        all = {all.x.including(box.x.low).including(box.x.high), all.y.including(box.y.low).including(box.y.high)};
        area += box.x.size() * box.y.size();
    }
    std::vector<std::vector<Axis>> patches;
    for (const Box& box : all.x.size() * all.y.size() < 2.5 * area ? std::vector{all} : m_boxes) {
        for (Axis& axis : patches.emplace_back(sheetAxes(settings(), table().scope(), order, box))) {
            axis.bins = std::get<LatticeBins>(axis.bins).alignedTo(std::min(order, LatticeBins::mostCoarsening));
        }
    }
    return patches;
}

void SkyView::restyle(MapLayer::Style& style, const Grid& patch) const {
    const int order = orderOf(patch);
    // A cell that stands for its rows' positions is drawn whole.
    style.isFew &= givenOrder() != order;
    style.levels = givenOrder() == order ? 0 : std::min(style.levels, order);
    style.binArea = style.isFew ? 0 : healpix::cellArea(order);
}

std::int64_t SkyView::rowsInView(const Grid& patch) const {
    const SkyWindow& window = *m_window;
    const Box viewport = window.projection.viewport();
    const Point limb = window.chart.limb();
    if (!window.chart.isGlobe() && viewport.contains(limb) && viewport.contains({-limb.x, -limb.y})) {
        return patch.inside;
    }
    const auto& across = std::get<LatticeBins>(patch.axes[0]);
    const auto& upwards = std::get<LatticeBins>(patch.axes[1]);
    const double cellSide = std::ldexp(1.0, across.level);
    const auto isShown = [&](std::int64_t x, std::int64_t y) {
        return window.shows(healpix::directionAt({(static_cast<double>(across.first + x) + 0.5) * cellSide,
                                                  (static_cast<double>(upwards.first + y) + 0.5) * cellSide}));
    };
    // By the centres of the cells, in blocks whose corners mostly settle it for all.
    const std::int64_t side = orderOf(patch) > 5 ? 8 : 1;
    double rows = 0;
    for (std::int64_t block = 0; block < across.count * upwards.count / (side * side); ++block) {
        const std::int64_t left = block / (upwards.count / side) * side;
        const std::int64_t bottom = block % (upwards.count / side) * side;
        std::optional<int> corners;
        for (std::int64_t x = left; x < left + side; ++x) {
            for (std::int64_t y = bottom; y < bottom + side; ++y) {
                const double count = patch.layers[0].values[x * upwards.count + y];
                if (count > 0 && !corners) {
                    corners = static_cast<int>(std::ranges::count(
                        std::array{isShown(left, bottom), isShown(left + side - 1, bottom),
                                   isShown(left, bottom + side - 1), isShown(left + side - 1, bottom + side - 1)},
                        true));
                }
                rows += count > 0 && corners != 0 && (corners == 4 || isShown(x, y)) ? count : 0;
            }
        }
    }
    return std::llround(rows);
}

std::shared_ptr<const Cells> SkyView::cellsOf(const MapLayer& layer) const {
    std::erase_if(m_warped, [](const auto& entry) { return entry.first.use_count() == 1; });
    std::shared_ptr<const Cells>& warped = m_warped[layer.patches[0].cells()];
    if (warped) {
        return warped;
    }
    struct Source {
        const Cells* cells = nullptr;
        std::int32_t firstX = 0;
        std::int32_t firstY = 0;
        float offset = 0;
    };
    const int order = orderOf(*layer.patches[0].grid()) - layer.style.levels;
    const double origin = layer.patches[0].cells()->origin;
    std::array<Source, 16> byFace;
    for (const DensityMap& patch : layer.patches) {
        const Cells& cells = *patch.cells();
        const Source source{&cells, static_cast<std::int32_t>(std::ldexp(cells.extent.x.low, order)),
                            static_cast<std::int32_t>(std::ldexp(cells.extent.y.low, order)),
                            static_cast<float>(cells.origin - origin)};
        for (int column = static_cast<int>(cells.extent.x.low); column < cells.extent.x.high; ++column) {
            for (int row = static_cast<int>(cells.extent.y.low); row < cells.extent.y.high; ++row) {
                byFace.at(4 * column + row) = source;
            }
        }
    }
    warped = m_warp.sampled(origin, [&byFace, shift = squareBits - order](Warp::Square square) {
        const Source& source = byFace[faceOf(square)];
        const std::int32_t x = (square.x >> shift) - source.firstX;
        const std::int32_t y = (square.y >> shift) - source.firstY;
        const bool isHeld =
            source.cells != nullptr && x >= 0 && x < source.cells->columns && y >= 0 && y < source.cells->rows;
        return isHeld ? source.cells->values[static_cast<std::size_t>(x) * source.cells->rows + y] + source.offset
                      : Cells::absent;
    });
    return warped;
}

std::optional<Point> SkyView::pointOf(Point place) const {
    return m_window->chart.pointOf(healpix::directionAt(place));
}

void SkyView::ask() {
    canvas().room().hasLabels = settings().sky.projection == SkyProjection::Globe;
    m_underlay.follow(settings().sky.image);
    followWindow();
    askForMap();
}

void SkyView::draw() {
    if (awaitsNewAxes()) {
        return;
    }
    const SkyWindow& window = *m_window;
    const Inks inks(palette());
    const bool isFramed = window.chart.isGlobe() && window.isFilled();
    m_graticule.emplace(window, QFontMetricsF(smallFont(font())), isFramed);
    const auto lookOf = [&](Direction direction) {
        const std::string& label = settings().axis(direction).label;
        return PlotCanvas::AxisLook{
            {0, 1},
            m_graticule->ticks(direction),
            label.empty() ? coordinateNames(window.settings.shown).at(static_cast<std::size_t>(direction)) : qt(label)};
    };
    isFramed ? canvas().setAxes(lookOf(Direction::X), lookOf(Direction::Y)) : canvas().setPanels({});

    Scenery scenery{.layers = {{m_paper, {.ramp = Ramp(rampSize)}, true}}, .hasPaper = false};
    if (m_underlay.image() != nullptr) {
        scenery.layers.push_back(m_underlay.layer(window, m_windowKey, pixelRatio(), inks));
    } else if (!m_underlay.problem().isEmpty()) {
        scenery.problems << m_underlay.problem();
    }
    addMap(scenery, m_underlay.image() != nullptr);
    clumpMarks().explain(scenery.legend, scenery.problems);
    setScene(std::move(scenery));
}

void SkyView::paintOnData(QPainter& painter, bool /*isFigure*/) const {
    paintMarkers(painter);
    if (m_graticule) {
        m_graticule->paint(painter, Inks(palette()));
    }
    clumpMarks().paint(painter);
}

QString SkyView::readoutAt(QPointF pixel) const {
    const SkyWindow window = skyWindow();
    const std::optional<Vector3> direction = window.chart.directionAt(window.projection.pointAt(pixel));
    if (!direction) {
        return {};
    }
    const SkyPosition shown = skyPosition(window.chart.toShown()(*direction));
    const std::array<QString, 2> names = coordinateNames(window.settings.shown);
    const double resolution = window.degreesPerPixel();
    QString text = names[0] + " " + resolvedText(shown.longitude, resolution) + "    " + names[1] + " " +
                   resolvedText(shown.latitude, resolution);
    if (window.settings.shown == SkyFrame::Equatorial) {
        const int decimals = resolution * 3600 < 1 ? 1 : 0;
        text += qt("    " + hoursText(shown.longitude, decimals + 1) + " " + degreesText(shown.latitude, decimals));
    }
    text += binsTextAt(healpix::sheetPlaceOf(*direction));
    const double brightness =
        m_underlay.image() != nullptr
            ? m_underlay.valueAt(Rotation::between(window.settings.given, SkyFrame::Equatorial)(*direction))
            : NAN;
    return std::isnan(brightness) ? text : text + "    image " + numberText(brightness, 5);
}

void SkyView::listBins(BinList& list) const {
    const MapLayer& base = mapLayers()[0];
    for (std::size_t patch = 0; patch < base.patches.size(); ++patch) {
        const Cells& cells = *base.patches[patch].cells();
        const int order = orderOf(*base.patches[patch].grid()) - base.style.levels;
        std::array<std::vector<double>, 3> columns;
        for (int x = 0; x < cells.columns; ++x) {
            for (int y = 0; y < cells.rows; ++y) {
                const Point place{cells.extent.x.at((x + 0.5) / cells.columns),
                                  cells.extent.y.at((y + 0.5) / cells.rows)};
                const SkyPosition centre = skyPosition(healpix::directionAt(place));
                columns[0].push_back(static_cast<double>(healpix::cellAt(place) >> 2 * (healpix::finestOrder - order)));
                columns[1].push_back(centre.longitude);
                columns[2].push_back(centre.latitude);
            }
        }
        list.append(
            {.name = fmt::format("healpix{}", order), .type = DataType::Int64, .description = "the nested cell"},
            columns[0]);
        list.append({.name = "longitude", .unit = "deg"}, columns[1]);
        list.append({.name = "latitude", .unit = "deg"}, columns[2]);
        listPatch(list, mapLayers(), patch, settings());
    }
}

} // namespace milliard
