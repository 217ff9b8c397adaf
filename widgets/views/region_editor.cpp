#include "widgets/views/region_editor.h"

namespace milliard {
namespace {

/// In pixels.
constexpr double gripReach = 6;
constexpr double lassoStep = 3;

double distance(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

double distanceToEdges(QPointF pixel, const QPolygonF& polygon) {
    double nearest = HUGE_VAL;
    for (qsizetype index = 0; index < polygon.size(); ++index) {
        const QPointF from = polygon[index];
        const QPointF along = polygon[(index + 1) % polygon.size()] - from;
        const double share =
            QPointF::dotProduct(pixel - from, along) / std::max(QPointF::dotProduct(along, along), 1e-9);
        nearest = std::min(nearest, distance(pixel, from + std::clamp(share, 0.0, 1.0) * along));
    }
    return nearest;
}

Combine combineFor(Qt::KeyboardModifiers modifiers, Combine otherwise) {
    const bool adds = modifiers.testFlag(Qt::ShiftModifier);
    const bool subtracts = modifiers.testFlag(Qt::ControlModifier);
    return adds && subtracts ? Combine::Intersect : adds ? Combine::Add : subtracts ? Combine::Subtract : otherwise;
}

/// The parts of the polygon's edges that lie in `area`.
QList<QLineF> edgesWithin(const QPolygonF& polygon, const QRectF& area) {
    QList<QLineF> edges;
    for (qsizetype index = 0; index < polygon.size(); ++index) {
        const QLineF edge(polygon[index], polygon[(index + 1) % polygon.size()]);
        const auto sharesIn = [](Interval range, double start, double step) {
            return step != 0               ? Interval::between((range.low - start) / step, (range.high - start) / step)
                   : range.contains(start) ? Interval{0, 1}
                                           : Interval{1, 0};
        };
        const Interval shares = sharesIn({area.left(), area.right()}, edge.x1(), edge.dx())
                                    .clippedTo(sharesIn({area.top(), area.bottom()}, edge.y1(), edge.dy()))
                                    .clippedTo({0, 1});
        if (!shares.isEmpty()) {
            edges << QLineF(edge.pointAt(shares.low), edge.pointAt(shares.high));
        }
    }
    return edges;
}

void paintOutline(QPainter& painter, const QPolygonF& polygon, const QColor& colour, const Inks& inks) {
    // At a deep zoom, Qt would take tenths of a second over the parts that are out of view.
    const QRectF area = painter.clipBoundingRect().adjusted(-4, -4, 4, 4);
    const bool isInView = area.contains(polygon.boundingRect());
    painter.setBrush(Qt::NoBrush);
    for (const auto& [ink, width] : {std::pair(translucent(inks.paper, 0.85), 3.4), std::pair(colour, 1.4)}) {
        painter.setPen(QPen(ink, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        isInView ? painter.drawPolygon(polygon) : painter.drawLines(edgesWithin(polygon, area));
    }
}

} // namespace

std::vector<RegionEditor::Outline> RegionEditor::outlines() const {
    const ViewSettings& view = m_view.settings();
    const Expression x = view.x.coordinate();
    const Expression y = view.y.coordinate();
    std::vector<Outline> found;
    for (const NamedSelection& named : m_view.table().selections) {
        const std::vector<Region> regions = named.isVisible ? named.selection.regions() : std::vector<Region>();
        for (std::size_t index = 0; index < regions.size(); ++index) {
            const Region& region = regions[index];
            const bool isPlanar = region.shape() != Region::Shape::Range;
            if (region.x() == x && (!isPlanar || (view.isDensity() && region.y() == y))) {
                found.push_back({named, index, region, false});
            } else if (isPlanar && view.isDensity() && region.x() == y && region.y() == x) {
                found.push_back({named, index, region.transposed(), true});
            }
        }
    }
    return found;
}

QPolygonF RegionEditor::pixelsOf(const Region& region) const {
    const Projection projection = m_view.projection();
    if (region.shape() == Region::Shape::Range) {
        const auto xOf = [&](double x) { return std::clamp(projection.pixelOf({x, 0}).x(), -1e4, 1e5); };
        return QRectF(QPointF(xOf(region.bounds().x.low), projection.area.top() - 20),
                      QPointF(xOf(region.bounds().x.high), projection.area.bottom() + 20));
    }
    QPolygonF polygon;
    for (const Point point : region.outline()) {
        polygon << projection.pixelOf(point);
    }
    return polygon;
}

std::vector<QPointF> RegionEditor::handlesOf(const Region& region) const {
    const Projection projection = m_view.projection();
    std::vector<QPointF> pixels;
    for (const Point handle : region.handles()) {
        const QPointF pixel = projection.pixelOf(handle);
        pixels.push_back(region.shape() == Region::Shape::Range ? QPointF(pixel.x(), projection.area.center().y())
                                                                : pixel);
    }
    return pixels;
}

std::optional<RegionEditor::Grip> RegionEditor::gripAt(QPointF pixel, Qt::KeyboardModifiers modifiers) const {
    const QRectF area = m_view.projection().area;
    const NamedSelection* current = m_view.session().selection();
    if (!area.contains(pixel) || isBuildingPolygon() || combineFor(modifiers, Combine::Replace) != Combine::Replace) {
        return std::nullopt;
    }
    // A tool that adds to a selection, or starts another, must be able to draw anywhere.
    const bool isDrawing = m_view.session().tool() != Tool::Pan;
    std::optional<Grip> whole;
    for (const Outline& outline : outlines()) {
        const bool isCurrent = current != nullptr && current->name == outline.owner.name;
        if (isDrawing && (!isCurrent || m_view.session().combine() != Combine::Replace)) {
            continue;
        }
        const bool isRange = outline.region.shape() == Region::Shape::Range;
        const std::vector<QPointF> handles = handlesOf(outline.region);
        const auto distanceTo = [&](QPointF handle) {
            return isRange ? std::abs(handle.x() - pixel.x()) : distance(handle, pixel);
        };
        const auto nearest = std::ranges::min_element(handles, {}, distanceTo);
        if (isCurrent && distanceTo(*nearest) <= gripReach) {
            return Grip{outline, nearest - handles.begin()};
        }
        // The inside of a large outline is left for panning and drawing.
        const QPolygonF polygon = pixelsOf(outline.region);
        const QRectF bounds = polygon.boundingRect();
        const bool isSmall = isRange ? !m_view.settings().isDensity() && bounds.width() < 0.8 * area.width()
                                     : std::max(bounds.width() / area.width(), bounds.height() / area.height()) < 0.5;
        if (distanceToEdges(pixel, polygon) <= gripReach ||
            (isSmall && polygon.containsPoint(pixel, Qt::WindingFill))) {
            whole = Grip{outline};
        }
    }
    return whole;
}

Qt::CursorShape RegionEditor::cursorAt(QPointF pixel, Qt::KeyboardModifiers modifiers) const {
    if (const std::optional<Grip> grip = gripAt(pixel, modifiers)) {
        const bool isRange = grip->outline.region.shape() == Region::Shape::Range;
        return !grip->handle ? Qt::SizeAllCursor : isRange ? Qt::SizeHorCursor : Qt::PointingHandCursor;
    }
    const bool draws = m_view.session().tool() != Tool::Pan && m_view.projection().area.contains(pixel);
    return draws ? Qt::CrossCursor : Qt::ArrowCursor;
}

std::optional<Drag> RegionEditor::grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    if (const std::optional<Grip> grip = gripAt(pixel, modifiers)) {
        return reshape(*grip, pixel);
    }
    if (m_view.session().tool() == Tool::Pan || !m_view.projection().area.contains(pixel)) {
        return std::nullopt;
    }
    if (takesClicks()) {
        // A hand that slips during a click still meant a vertex.
        return Drag{[](QPointF) {}, [this, pixel, modifiers] { addVertex(pixel, modifiers); }};
    }
    return draw(pixel, modifiers);
}

Region RegionEditor::tidied(const Region& region) const {
    if (region.shape() == Region::Shape::Range && !m_view.settings().isDensity()) {
        return Region::range(region.x(), m_view.snapped(region.bounds().x.low), m_view.snapped(region.bounds().x.high));
    }
    const Point pixel = m_view.projection().pixelSize();
    return region.rounded({pixel.x / 2, pixel.y / 2});
}

Drag RegionEditor::reshape(const Grip& grip, QPointF pixel) {
    Session& session = m_view.session();
    const auto latest = std::make_shared<std::optional<Command>>();
    const auto move = [this, &session, grip, latest, from = m_view.projection().pointAt(pixel)](QPointF toPixel) {
        const Outline& outline = grip.outline;
        const Point to = m_view.projection().pointAt(toPixel);
        const Region region = tidied(grip.handle ? outline.region.withHandleAt(*grip.handle, to)
                                                 : outline.region.movedBy({to.x - from.x, to.y - from.y}));
        *latest = commands::setSelection(
            m_view.table().id, outline.owner.name,
            outline.owner.selection.withRegion(outline.index, outline.isTransposed ? region.transposed() : region),
            grip.handle ? "Reshape Selection" : "Move Selection");
        session.document().preview(**latest);
    };
    return {move, [&session, latest] { session.run(**latest); }, [&session] { session.document().dropPreview(); }};
}

Drag RegionEditor::draw(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    const Point from = m_view.projection().pointAt(pixel);
    m_vertices = {from};
    Session& session = m_view.session();
    const auto select = session.selector(combineFor(modifiers, session.combine()), "Select");
    // A lasso keeps every move of the hand, however long a frame takes, and the views follow only the last of them.
    QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, false);
    m_previewSoon.setSingleShot(true);
    m_previewSoon.callOnTimeout([this, &session, select] {
        if (const std::optional<Selection> drawn = draftedSelection()) {
            session.attempt([&] { session.document().preview(select(*drawn)); });
        }
    });
    const auto move = [this, from, tool = session.tool()](QPointF toPixel) {
        const Expression x = m_view.settings().x.coordinate();
        const Expression y = m_view.settings().y.coordinate();
        const Point to = m_view.projection().pointAt(toPixel);
        if (!m_view.settings().isDensity()) {
            const Interval range = m_view.brushed(from.x, to.x);
            setDraft(Region::range(x, range.low, range.high));
        } else if (tool == Tool::Box) {
            setDraft(Region::box(x, y, from, to));
        } else if (tool == Tool::Ellipse) {
            setDraft(Region::ellipse(x, y, {(from.x + to.x) / 2, (from.y + to.y) / 2},
                                     {(to.x - from.x) / 2, (to.y - from.y) / 2}));
        } else if (distance(m_view.projection().pixelOf(m_vertices.back()), toPixel) >= lassoStep) {
            m_vertices.push_back(to);
            setDraft(Region::polygon(x, y, m_vertices));
        }
        m_previewSoon.start(0);
    };
    const auto cancel = [this, &session] {
        dropDraft();
        session.document().dropPreview();
    };
    return {move, [this, select] { applyDraft(select); }, cancel};
}

bool RegionEditor::takesClicks() const {
    return m_view.session().tool() == Tool::Polygon && m_view.settings().isDensity();
}

void RegionEditor::addVertex(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    const Projection projection = m_view.projection();
    m_polygonModifiers = (m_vertices.empty() ? Qt::NoModifier : m_polygonModifiers) | modifiers;
    if (m_vertices.size() >= 3 && distance(projection.pixelOf(m_vertices.front()), pixel) <= gripReach) {
        closePolygon();
        return;
    }
    m_vertices.push_back(projection.pointAt(pixel));
    aimAt(pixel);
}

void RegionEditor::aimAt(QPointF pixel) {
    std::vector<Point> vertices = m_vertices;
    vertices.push_back(m_view.projection().pointAt(pixel));
    setDraft(Region::polygon(m_view.settings().x.coordinate(), m_view.settings().y.coordinate(), std::move(vertices)));
}

void RegionEditor::removeVertex() {
    m_vertices.pop_back();
    setDraft(m_vertices.empty() ? std::nullopt
                                : std::optional(Region::polygon(m_draft->x(), m_draft->y(), m_vertices)));
}

void RegionEditor::closePolygon() {
    m_draft = Region::polygon(m_draft->x(), m_draft->y(), m_vertices);
    applyDraft(m_view.session().selector(combineFor(m_polygonModifiers, m_view.session().combine()), "Select"));
}

void RegionEditor::setDraft(std::optional<Region> draft) {
    m_draft = std::move(draft);
    m_view.canvas().redrawAbove();
}

void RegionEditor::dropDraft() {
    QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents);
    m_previewSoon.stop();
    m_previewSoon.disconnect();
    m_vertices.clear();
    if (m_draft) {
        setDraft(std::nullopt);
    }
}

std::optional<Selection> RegionEditor::draftedSelection() const {
    return m_draft && m_draft->outline().size() >= 3 ? std::optional(m_view.selectionOf(tidied(*m_draft)))
                                                     : std::nullopt;
}

void RegionEditor::applyDraft(const std::function<Command(const Selection&)>& select) {
    const std::optional<Selection> drawn = draftedSelection();
    dropDraft();
    if (drawn) {
        m_view.session().run(select(*drawn));
    }
}

void RegionEditor::paint(QPainter& painter, bool withHandles) const {
    const Inks inks(m_view.palette());
    const NamedSelection* current = m_view.session().selection();
    for (const Outline& outline : outlines()) {
        const QColor colour(outline.owner.colour);
        paintOutline(painter, pixelsOf(outline.region), mixed(colour, inks.text, 0.25), inks);
        if (withHandles && !m_draft && current != nullptr && current->name == outline.owner.name) {
            painter.setPen(QPen(inks.paper, 1));
            painter.setBrush(mixed(colour, inks.text, 0.5));
            for (const QPointF handle : handlesOf(outline.region)) {
                painter.drawRect(QRectF(handle - QPointF(2.5, 2.5), QSizeF(5, 5)));
            }
        }
    }
    if (m_draft) {
        const QPolygonF polygon = pixelsOf(*m_draft);
        painter.setPen(Qt::NoPen);
        painter.setBrush(translucent(inks.text, 0.12));
        painter.drawPolygon(polygon, Qt::WindingFill);
        paintOutline(painter, polygon, inks.text, inks);
    }
}

} // namespace milliard
