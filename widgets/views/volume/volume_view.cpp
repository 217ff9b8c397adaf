#include "widgets/views/volume/volume_view.h"

#include "widgets/look/wording.h"
#include "widgets/views/volume/cube_axes.h"
#include "widgets/views/volume/volume_arrows.h"
#include "widgets/views/volume/volume_pane.h"

namespace milliard {

VolumeView::VolumeView(Session& session, ViewId id) : ColouredView(session, id) {
    canvas().room().hasLabels = false;
    m_moving.setSingleShot(true);
    m_moving.setInterval(180);
    m_moving.callOnTimeout(this, &VolumeView::refresh);
}

Interval VolumeView::range(Direction direction) const {
    const Interval own = View::range(direction);
    if (!isReady() || session().navigation().range(settings(), direction)) {
        return own;
    }
    // Axes of one unit start at one scale, so that shapes are true.
    double size = own.size();
    for (const Direction other : settings().directions()) {
        const std::string& unit = facts(direction).column.unit;
        if (!unit.empty() && facts(other).column.unit == unit &&
            settings().axis(other).isLog == settings().axis(direction).isLog) {
            size = std::max(size, facts(other).firstRange().size());
        }
    }
    return own.scaled(size / own.size(), own.centre());
}

Camera VolumeView::camera() const {
    std::array<Interval, 3> shown = ranges();
    for (const Direction direction : settings().directions()) {
        Interval& range = shown.at(static_cast<std::size_t>(direction));
        range = settings().axis(direction).isFlipped ? Interval{range.high, range.low} : range;
    }
    return {pose(), shown, canvas().plotArea()};
}

std::vector<PanePtr> VolumeView::panes() {
    return {std::make_shared<VolumePane>(*this, pose(), camera(), [this] { m_moving.start(); })};
}

void VolumeView::ask() {
    const double pixels = 1 / camera().projection.pixelSize().x;
    const double forRows = 2.5 * std::cbrt(static_cast<double>(facts(Direction::X).profile.values));
    const int binPixels = settings().density.binPixels;
    const auto side =
        static_cast<std::int64_t>(binPixels > 0 ? std::clamp(pixels / binPixels, 4.0, 192.0)
                                                : std::clamp(std::min(pixels / 2.5, forRows), 48.0, 128.0));
    GridRequest request;
    for (const Direction direction : settings().directions()) {
        request.axes.push_back({resolved(settings().axis(direction).binned()),
                                EvenBins{range(direction).low, range(direction).high, side}});
    }
    const std::vector<Layer> shown = layers();
    LayerSetting setting{settings(), table(), Inks(palette())};
    std::vector<Query> queries;
    for (const Layer& layer : shown) {
        queries.push_back({table().table, layer.where, request});
        setting.groups.push_back({layer.name, layer.where, colourOf(layer.name)});
    }
    m_overlays.ask(setting, [&](const LayerSettings& layer) { return planVolumeArrows(layer, setting, ranges()); });

    askForGrids(std::move(queries), shown, [this, shown, axes = axesKey()](const Answers& answers) {
        m_axes = axes;
        m_voxelsKey = {};
        m_bodies.clear();
        for (std::size_t index = 0; index < shown.size(); ++index) {
            Body& body = m_bodies.emplace_back(Body{shown[index].name, answers.each[index].as<Grid>()});
            const std::vector<double>& counts = body.grid->layers[0].values;
            const std::int64_t stride =
                std::ranges::count_if(counts, [](double count) { return count > 0; }) / 20'000 + 1;
            for (const double count : counts) {
                if (count > 0 && body.occupied++ % stride == 0) {
                    body.spread.push_back(count);
                }
            }
            std::ranges::sort(body.spread);
        }
        // Small selections go on top, where they can be seen.
        std::ranges::stable_sort(std::span(m_bodies).subspan(1), std::greater(),
                                 [](const Body& body) { return body.grid->inside; });
        account(*m_bodies[0].grid, m_bodies[0].grid->inside);
    });
}

void VolumeView::hideEvent(QHideEvent* event) {
    m_overlays.stop();
    ColouredView::hideEvent(event);
}

std::shared_ptr<const Voxels> VolumeView::voxelsOf(std::span<const std::optional<ColourScale>> scales) const {
    const Grid& base = *m_bodies[0].grid;
    Voxels voxels{static_cast<int>(binCount(base.axes[0])),
                  std::vector(base.layers[0].values.size(), QRgba64::fromRgba64(0))};
    const std::optional<Slab>& slab = settings().volume.slab;
    const auto slabAxis = static_cast<std::size_t>(slab ? slab->direction : Direction::X);
    const auto side = static_cast<std::size_t>(voxels.side);
    const std::size_t slabStride = std::array{side * side, side, std::size_t{1}}.at(slabAxis);
    const bool isMuted = std::ranges::any_of(scales.subspan(1), &std::optional<ColourScale>::has_value);

    for (std::size_t index = 0; index < m_bodies.size(); ++index) {
        if (!scales[index]) {
            continue;
        }
        const Body& body = m_bodies[index];
        // Of a voxel at the lower and at the upper limit. The fewer there are, the more each must show.
        const double faintest =
            std::clamp((index == 0 ? 6.0 : 12.0) * voxels.side / static_cast<double>(body.occupied + 1), 0.0008, 0.6);
        const Interval opacities{faintest, std::max(faintest, index == 0 ? 40.0 / voxels.side : 0.9)};
        const double strength =
            std::exp2(8 * (settings().volume.opacity - 0.5) * (index == 0 ? 1 : 0)) * (index == 0 && isMuted ? 0.6 : 1);
        const double least = index == 0 ? std::max<double>(settings().density.minimumCount,
                                                           settings().density.colourLimits.value_or(Interval()).low)
                                        : 0;
        for (std::size_t cell = 0; cell < voxels.colours.size(); ++cell) {
            const double count = body.grid->layers[0].values[cell];
            if (count == 0 || count < least) {
                continue;
            }
            const double position = scales[index]->positionOf(count);
            const bool isCut = slab && !slab->range.contains(centreOf(
                                           base.axes[slabAxis], static_cast<std::int64_t>(cell / slabStride % side)));
            QRgba64 colour =
                QRgba64::fromArgb32(scales[index]->ramp[static_cast<std::size_t>(position * (rampSize - 1))]);
            colour.setAlpha(static_cast<quint16>(65535 * std::min(strength * opacities.at(position * position), 1.0) *
                                                 (isCut ? 0.04 : 1)));
            voxels.colours[cell] = colour.premultiplied();
        }
    }
    return std::make_shared<const Voxels>(std::move(voxels));
}

void VolumeView::renderRays() {
    const Camera seen = camera();
    const bool isCoarse =
        m_moving.isActive() || session().document().isProvisional() || status().state != ViewStatus::State::Exact;
    Digest key = m_voxelsKey.with(isCoarse).with(pixelRatio());
    for (const double number : {pose().centre.longitude, pose().centre.latitude, seen.projection.area.width(),
                                seen.projection.area.height()}) {
        key = key.with(number);
    }
    for (const Interval range : seen.ranges) {
        key = key.with(range.low).with(range.high);
    }
    if (std::exchange(m_imageKey, key) == key) {
        return;
    }

    // The grid may be that of an earlier zoom.
    const Grid& grid = *m_bodies[0].grid;
    const auto inTexture = [&](const Vector3& inCube) {
        const Vector3 place = seen.placeOf(inCube);
        const auto share = [&](std::size_t axis, double coordinate) {
            return Interval{edgeOf(grid.axes[axis], 0), edgeOf(grid.axes[axis], m_voxels->side)}.fractionOf(coordinate);
        };
        return Vector3{share(0, place.x), share(1, place.y), share(2, place.z)};
    };
    const auto halfExtent = [](const Vector3& v) { return (std::abs(v.x) + std::abs(v.y) + std::abs(v.z)) / 2; };
    const Point half{halfExtent(seen.right), halfExtent(seen.up)};
    m_imagePlace = {seen.projection.pixelOf({-half.x, half.y}), seen.projection.pixelOf({half.x, -half.y})};

    // More than a few rays to a voxel would add nothing.
    const double raysPerSide =
        std::min(pixelRatio() / seen.projection.pixelSize().x, m_voxels->side * (isCoarse ? 0.8 : 3.0));
    VolumeScene scene{.voxels = m_voxels,
                      .pixels = {qRound(2 * half.x * raysPerSide), qRound(2 * half.y * raysPerSide)},
                      .stride = isCoarse ? 2.0 : 1.0};
    const Point step{2 * half.x / scene.pixels.width(), 2 * half.y / scene.pixels.height()};
    const Vector3 middle = inTexture({});
    scene.start = inTexture((step.x / 2 - half.x) * seen.right + (half.y - step.y / 2) * seen.up);
    scene.across = inTexture(step.x * seen.right) - middle;
    scene.down = inTexture(-step.y * seen.up) - middle;
    scene.ahead = inTexture(-1.0 / m_voxels->side * seen.towardsEye) - middle;
    const std::array ends{inTexture({-0.5, -0.5, -0.5}), inTexture({0.5, 0.5, 0.5})};
    for (const auto axis : Camera::components) {
        const Interval shown = Interval::between(ends[0].*axis, ends[1].*axis).clippedTo({0, 1});
        scene.low.*axis = shown.low;
        scene.high.*axis = std::max(shown.low, shown.high);
        scene.ahead.*axis = std::abs(scene.ahead.*axis) < 1e-12 ? 1e-12 : scene.ahead.*axis;
    }
    m_image = m_renderer.render(scene);
}

void VolumeView::draw() {
    if (!m_bodies.empty() && m_axes != axesKey()) {
        return;
    }
    canvas().setPanels({});
    const CubeAxes axes(camera());
    m_looks.clear();
    for (const Direction direction : settings().directions()) {
        m_looks.push_back(
            axisLook(direction, range(direction), Qt::Horizontal, std::max(axes.edgeOf(direction).length(), 100.0)));
    }

    Scenery scenery{.hasPaper = false};
    std::vector<std::optional<ColourScale>> scales(m_bodies.size());
    Digest key = Digest().with(std::string_view(settings().script())).with(Inks(palette()).paper.rgb());
    for (std::size_t index = 1; index < m_bodies.size(); ++index) {
        const Body& body = m_bodies[index];
        if (const std::optional<QColor> colour = colourOf(body.selection)) {
            scales[index] = selectionScale(body.spread, *colour);
            scenery.legend.push_back({qt(body.selection) + "  " + countText(body.grid->inside), scales[index]->ramp});
            key = key.with(index).with(colour->rgb());
        }
    }
    if (!m_bodies.empty()) {
        const ColourScale scale = baseScale(
            m_bodies[0].spread, {.isMuted = !scenery.legend.empty(), .isMarkers = m_bodies[0].occupied < 5000});
        scales[0] = settings().density.showsBins ? std::optional(scale) : std::nullopt;
        showColourBar(scales[0].value_or(ColourScale()), "rows per voxel", true);
        if (m_voxelsKey != key) {
            m_voxels = voxelsOf(scales);
            m_voxelsKey = key;
            m_imageKey = {};
        }
        renderRays();
    }
    m_overlays.explain(scenery.legend, scenery.problems);
    setScene(std::move(scenery));
}

void VolumeView::paintOnData(QPainter& painter, bool isFigure) const {
    if (m_looks.empty()) {
        return;
    }
    const Inks inks(palette());
    const Camera seen = camera();
    const CubeAxes axes(seen);
    axes.paintWalls(painter, inks);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(m_imagePlace, m_image);
    m_overlays.paint(painter,
                     {seen.projection, [&seen](const Vector3& place) { return seen.pixelOf(seen.inCube(place)); }});
    for (const Direction direction : settings().directions()) {
        axes.paintAxis(painter, direction, m_looks[static_cast<std::size_t>(direction)], inks);
    }
    if (settings().volume.slab) {
        axes.paintSlab(painter, *settings().volume.slab, !isFigure, inks);
    }
    if (!isFigure && !m_renderer.usesOpenGl()) {
        painter.setFont(smallFont(painter.font()));
        paintChip(painter, seen.projection.area, Qt::AlignBottom | Qt::AlignRight, "no OpenGL 3.3, so it turns slowly",
                  inks.faint, inks);
    }
}

std::optional<Drag> VolumeView::grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    const std::optional<Slab> slab = settings().volume.slab;
    const CubeAxes axes(camera());
    const auto distanceTo = [&](double end) { return QLineF(axes.pixelOn(slab->direction, end), pixel).length(); };
    if (!slab || std::min(distanceTo(slab->range.low), distanceTo(slab->range.high)) > 8) {
        return ColouredView::grabAt(pixel, modifiers);
    }
    const auto withSlab = [this](const std::optional<Slab>& moved) {
        ViewSettings changed = settings();
        changed.volume.slab = moved;
        return commands::changeView(changed, "Move Slab");
    };
    const double fixedEnd =
        distanceTo(slab->range.low) < distanceTo(slab->range.high) ? slab->range.high : slab->range.low;
    const Interval range = camera().ranges.at(static_cast<std::size_t>(slab->direction));
    const auto move = [=, this, edge = axes.edgeOf(slab->direction)](QPointF to) {
        const double share =
            QPointF::dotProduct(to - edge.p1(), edge.p2() - edge.p1()) / std::max(edge.length() * edge.length(), 1.0);
        const double perUnit = std::pow(10.0, std::ceil(std::log10(200 / std::abs(range.size()))));
        const Interval moved =
            Interval::between(fixedEnd, std::round(range.at(std::clamp(share, 0.0, 1.0)) * perUnit) / perUnit);
        if (moved.size() > 0) {
            session().document().preview(withSlab(Slab{slab->direction, moved}));
        }
    };
    return Drag{move, [this, withSlab] { session().run(withSlab(settings().volume.slab)); },
                [this] { session().document().dropPreview(); }};
}

QString VolumeView::readoutAt(QPointF pixel) const {
    if (m_bodies.empty() || m_axes != axesKey()) {
        return {};
    }
    // The fullest voxel along the ray.
    const Camera seen = camera();
    const Grid& grid = *m_bodies[0].grid;
    const std::int64_t side = binCount(grid.axes[0]);
    std::optional<std::pair<std::int64_t, Vector3>> fullest;
    for (std::int64_t step = -side; step <= side; ++step) {
        const Vector3 place = seen.placeOf(seen.inCubeAt(pixel) +
                                           static_cast<double>(step) / static_cast<double>(side) * seen.towardsEye);
        const std::array bins{binAt(grid.axes[0], place.x), binAt(grid.axes[1], place.y), binAt(grid.axes[2], place.z)};
        const std::int64_t cell = (bins[0] * side + bins[1]) * side + bins[2];
        if (std::ranges::min(bins) >= 0 && std::ranges::max(bins) < side &&
            grid.layers[0].values[cell] > (fullest ? grid.layers[0].values[fullest->first] : 0)) {
            fullest = {cell, place};
        }
    }
    if (!fullest) {
        return {};
    }
    QString text = "fullest on this line:";
    for (const Direction direction : settings().directions()) {
        text += "    " + coordinateText(direction,
                                        fullest->second.*Camera::components.at(static_cast<std::size_t>(direction)),
                                        range(direction).size() / static_cast<double>(side));
    }
    for (const Body& body : m_bodies) {
        text += countsText(body.selection, body.grid->layers[0].values[fullest->first]);
    }
    return text;
}

void VolumeView::listBins(BinList& list) const {
    list.appendEdges(*m_bodies[0].grid, std::array{settings().x, settings().y, settings().more[0]});
    for (const Body& body : m_bodies) {
        list.appendCounts(body.selection, body.grid->layers[0].values);
    }
}

} // namespace milliard
