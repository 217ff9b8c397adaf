#include "widgets/views/hand/region_editor.h"
#include "widgets/drawing/strokes.h"

namespace milliard {
namespace {

/// In pixels.
constexpr double gripReach = 6;
constexpr double lassoStep = 3;

double distance(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

double distanceToLines(QPointF pixel, const QList<QPolygonF>& lines) {
    double nearest = HUGE_VAL;
    for (const QPolygonF& line : lines) {
        for (qsizetype index = 1; index < line.size(); ++index) {
            const QPointF from = line[index - 1];
            const QPointF along = line[index] - from;
            const double share =
                QPointF::dotProduct(pixel - from, along) / std::max(QPointF::dotProduct(along, along), 1e-9);
            nearest = std::min(nearest, distance(pixel, from + std::clamp(share, 0.0, 1.0) * along));
        }
    }
    return nearest;
}

bool isClosed(const QList<QPolygonF>& lines) {
    return lines.size() == 1 && distance(lines[0].front(), lines[0].back()) < 2;
}

/// Where a place that cannot be seen is put.
constexpr QPointF farAway(-1e6, -1e6);

/// None while they would hide the outline, and leave nothing to move it by.
std::vector<QPointF> handlesOf(const Region& region, const Pane& pane) {
    std::vector<QPointF> pixels;
    for (const Point handle : region.handles()) {
        const QPointF pixel = pane.pixelOf(handle).value_or(farAway);
        pixels.push_back(region.shape() == Region::Shape::Range ? QPointF(pixel.x(), pane.area().center().y()) : pixel);
    }
    const QRectF bounds = QPolygonF(QList<QPointF>(pixels.begin(), pixels.end())).boundingRect();
    const bool isCrowded = pixels.size() > 8 && bounds.width() + bounds.height() < 64;
    return isCrowded ? std::vector<QPointF>() : pixels;
}

} // namespace

Combine combineFor(Qt::KeyboardModifiers modifiers, Combine otherwise) {
    const bool adds = modifiers.testFlag(Qt::ShiftModifier);
    const bool subtracts = modifiers.testFlag(Qt::ControlModifier);
    return adds && subtracts ? Combine::Intersect : adds ? Combine::Add : subtracts ? Combine::Subtract : otherwise;
}

std::vector<RegionEditor::Outline> RegionEditor::outlinesIn(const Pane& pane) const {
    std::vector<Outline> found;
    for (const NamedSelection& named : m_view.table().selections) {
        const std::vector<Region> regions = named.isVisible ? named.selection.regions() : std::vector<Region>();
        for (std::size_t index = 0; index < regions.size(); ++index) {
            if (const std::optional<Region> here = pane.adopted(regions[index])) {
                found.push_back({named, index, *here, here->x() != regions[index].x()});
            }
        }
    }
    return found;
}

std::optional<RegionEditor::Grip> RegionEditor::gripAt(QPointF pixel, Qt::KeyboardModifiers modifiers) const {
    const PanePtr under = m_view.paneAt(pixel);
    const QRectF area = under->area();
    const NamedSelection* current = m_view.session().selection();
    if (!area.contains(pixel) || isBuildingPolygon() || combineFor(modifiers, Combine::Replace) != Combine::Replace) {
        return std::nullopt;
    }
    // A tool that adds to a selection, or starts another, must be able to draw anywhere.
    const bool isDrawing = m_view.session().tool() != Tool::Pan;
    std::optional<Grip> whole;
    for (const Outline& outline : outlinesIn(*under)) {
        const bool isCurrent = current != nullptr && current->name == outline.owner.name;
        if (isDrawing && (!isCurrent || m_view.session().combine() != Combine::Replace)) {
            continue;
        }
        const bool isRange = outline.region.shape() == Region::Shape::Range;
        const std::vector<QPointF> handles = handlesOf(outline.region, *under);
        const auto distanceTo = [&](QPointF handle) {
            return isRange ? std::abs(handle.x() - pixel.x()) : distance(handle, pixel);
        };
        const auto nearest = std::ranges::min_element(handles, {}, distanceTo);
        if (isCurrent && nearest != handles.end() && distanceTo(*nearest) <= gripReach) {
            return Grip{outline, nearest - handles.begin()};
        }
        // The inside of a large outline is left for panning and drawing.
        const QList<QPolygonF> lines = under->linesOf(outline.region);
        const QPolygonF polygon = isClosed(lines) ? lines[0] : QPolygonF();
        const QRectF bounds = polygon.boundingRect();
        const bool isSmall = isRange ? !under->isPlanar() && bounds.width() < 0.8 * area.width()
                                     : std::max(bounds.width() / area.width(), bounds.height() / area.height()) < 0.5;
        if (distanceToLines(pixel, lines) <= gripReach || (isSmall && polygon.containsPoint(pixel, Qt::WindingFill))) {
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
    const bool draws = m_view.session().tool() != Tool::Pan && m_view.paneAt(pixel)->area().contains(pixel);
    return draws ? Qt::CrossCursor : Qt::ArrowCursor;
}

std::optional<Drag> RegionEditor::grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    if (const std::optional<Grip> grip = gripAt(pixel, modifiers)) {
        return reshape(*grip, pixel);
    }
    const Tool tool = m_view.session().tool();
    const PanePtr under = m_view.paneAt(pixel);
    if (tool == Tool::Pan || (tool == Tool::Wand && under->isPlanar()) || !under->area().contains(pixel)) {
        return std::nullopt;
    }
    if (takesClicksAt(pixel)) {
        // A hand that slips during a click still meant a vertex.
        return Drag{[](QPointF) {}, [this, pixel, modifiers] { addVertex(pixel, modifiers); }};
    }
    return draw(pixel, modifiers);
}

Drag RegionEditor::reshape(const Grip& grip, QPointF pixel) {
    Session& session = m_view.session();
    const auto latest = std::make_shared<std::optional<Command>>();
    m_anchor = pixel;
    const auto move = [this, &session, grip, latest, from = pane()->placeAt(pixel)](QPointF toPixel) {
        const Outline& outline = grip.outline;
        const Point to = pane()->placeAt(toPixel);
        const Region region = pane()->tidied(grip.handle ? outline.region.withHandleAt(*grip.handle, to)
                                                         : outline.region.dragged(from, to));
        *latest = commands::setSelection(
            m_view.table().id, outline.owner.name,
            outline.owner.selection.withRegion(outline.index, outline.isTransposed ? region.transposed() : region),
            grip.handle ? "Reshape Selection" : "Move Selection");
        session.document().preview(**latest);
    };
    return {move, [&session, latest] { session.run(**latest); }, [&session] { session.document().dropPreview(); }};
}

Drag RegionEditor::draw(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    m_anchor = pixel;
    const Point from = pane()->placeAt(pixel);
    m_vertices = {from};
    Session& session = m_view.session();
    const auto select = session.selector(combineFor(modifiers, session.combine()), "Select");
    // A lasso keeps every move of the hand, however long a frame takes, and the views follow only the last of them.
    m_previewSoon.setSingleShot(true);
    m_previewSoon.callOnTimeout([this, &session, select] {
        if (const std::optional<Selection> drawn = draftedSelection()) {
            session.attempt([&] { session.document().preview(select(*drawn)); });
        }
    });
    const auto move = [this, from, tool = session.tool()](QPointF toPixel) {
        const PanePtr here = pane();
        const Point to = here->placeAt(toPixel);
        if (!here->isPlanar() || tool != Tool::Lasso) {
            setDraft(here->spanned(tool, from, to));
        } else if (distance(here->pixelOf(m_vertices.back()).value_or(farAway), toPixel) >= lassoStep) {
            m_vertices.push_back(to);
            setDraft(here->polygon(m_vertices));
        }
        m_previewSoon.start(0);
    };
    const auto cancel = [this, &session] {
        dropDraft();
        session.document().dropPreview();
    };
    return {move, [this, select] { applyDraft(select); }, cancel, true};
}

bool RegionEditor::takesClicksAt(QPointF pixel) const {
    return m_view.session().tool() == Tool::Polygon && m_view.paneAt(pixel)->isPlanar();
}

void RegionEditor::addVertex(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    m_anchor = m_vertices.empty() ? pixel : m_anchor;
    m_polygonModifiers = (m_vertices.empty() ? Qt::NoModifier : m_polygonModifiers) | modifiers;
    if (m_vertices.size() >= 3 && distance(pane()->pixelOf(m_vertices.front()).value_or(farAway), pixel) <= gripReach) {
        closePolygon();
        return;
    }
    m_vertices.push_back(pane()->placeAt(pixel));
    aimAt(pixel);
}

void RegionEditor::aimAt(QPointF pixel) {
    std::vector<Point> vertices = m_vertices;
    vertices.push_back(pane()->placeAt(pixel));
    setDraft(pane()->polygon(std::move(vertices)));
}

void RegionEditor::removeVertex() {
    m_vertices.pop_back();
    setDraft(m_vertices.empty() ? std::nullopt : std::optional(pane()->polygon(m_vertices)));
}

void RegionEditor::closePolygon() {
    m_draft = pane()->polygon(m_vertices);
    applyDraft(m_view.session().selector(combineFor(m_polygonModifiers, m_view.session().combine()), "Select"));
}

void RegionEditor::setDraft(std::optional<Region> draft) {
    m_draft = std::move(draft);
    m_view.canvas().redrawAbove();
}

void RegionEditor::dropDraft() {
    m_previewSoon.stop();
    m_previewSoon.disconnect();
    m_vertices.clear();
    if (m_draft) {
        setDraft(std::nullopt);
    }
}

std::optional<Selection> RegionEditor::draftedSelection() const {
    return m_draft && m_draft->outline().size() >= 3 ? std::optional(pane()->selectionOf(pane()->tidied(*m_draft)))
                                                     : std::nullopt;
}

void RegionEditor::applyDraft(const std::function<Command(const Selection&)>& select) {
    const std::optional<Selection> drawn = draftedSelection();
    dropDraft();
    if (drawn) {
        m_view.session().run(select(*drawn));
    }
}

void RegionEditor::paint(QPainter& painter, const Pane& pane, bool withHandles) const {
    const Inks inks(m_view.palette());
    constexpr double lineWidth = 1.4;
    const NamedSelection* current = m_view.session().selection();
    for (const Outline& outline : outlinesIn(pane)) {
        const QColor colour(outline.owner.colour);
        paintLines(painter, pane.linesOf(outline.region), mixed(colour, inks.text, 0.25), lineWidth, inks);
        if (withHandles && !m_draft && current != nullptr && current->name == outline.owner.name) {
            painter.setPen(QPen(inks.paper, 1));
            painter.setBrush(mixed(colour, inks.text, 0.5));
            for (const QPointF handle : handlesOf(outline.region, pane)) {
                painter.drawRect(QRectF(handle - QPointF(2.5, 2.5), QSizeF(5, 5)));
            }
        }
    }
    if (const std::optional<Region> draft = m_draft ? pane.adopted(*m_draft) : std::nullopt) {
        const QList<QPolygonF> lines = pane.linesOf(*draft);
        painter.setPen(Qt::NoPen);
        painter.setBrush(translucent(inks.text, 0.12));
        painter.drawPolygon(isClosed(lines) ? lines[0] : QPolygonF(), Qt::WindingFill);
        paintLines(painter, lines, inks.text, lineWidth, inks);
    }
    if (withHandles) {
        m_wand.paint(painter, pane);
    }
}

} // namespace milliard
