#pragma once

#include "widgets/views/clumps/wand.h"

namespace milliard {

/// Shows the outlines that lie in a view's panes, and turns gestures into new and changed regions.
class RegionEditor {
public:
    explicit RegionEditor(View& view) : m_view(view), m_wand(view) {}

    Wand& wand() { return m_wand; }

    /// What a drag of the left button from here would do; empty if it is free to pan.
    std::optional<Drag> grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers);
    Qt::CursorShape cursorAt(QPointF pixel, Qt::KeyboardModifiers modifiers) const;

    // A polygon is built from clicks.
    bool takesClicksAt(QPointF pixel) const;
    bool isBuildingPolygon() const { return !m_vertices.empty() && takesClicksAt(m_anchor); }
    void addVertex(QPointF pixel, Qt::KeyboardModifiers modifiers);
    void aimAt(QPointF pixel);
    void removeVertex();
    void closePolygon();

    void dropDraft();
    void paint(QPainter& painter, const Pane& pane, bool withHandles) const;

private:
    /// One region of a selection, turned to match a pane.
    struct Outline {
        NamedSelection owner;
        std::size_t index;
        Region region;
        bool isTransposed;
    };

    struct Grip {
        Outline outline;
        /// Without one, the whole outline is held.
        std::optional<std::size_t> handle;
    };

    std::vector<Outline> outlinesIn(const Pane& pane) const;
    /// The one that is being drawn in, as it is now.
    PanePtr pane() const { return m_view.paneAt(m_anchor); }
    std::optional<Grip> gripAt(QPointF pixel, Qt::KeyboardModifiers modifiers) const;

    Drag reshape(const Grip& grip, QPointF pixel);
    Drag draw(QPointF pixel, Qt::KeyboardModifiers modifiers);

    void setDraft(std::optional<Region> draft);
    /// Nothing until the draft has an inside.
    std::optional<Selection> draftedSelection() const;
    void applyDraft(const std::function<Command(const Selection&)>& select);

    View& m_view;
    Wand m_wand;
    /// Where the drawing began.
    QPointF m_anchor;
    /// The region that is being drawn, and the vertices so far if it is a lasso or a polygon.
    std::optional<Region> m_draft;
    std::vector<Point> m_vertices;
    Qt::KeyboardModifiers m_polygonModifiers;
    QTimer m_previewSoon;
};

/// How the keys that are held join a new region to the selection.
Combine combineFor(Qt::KeyboardModifiers modifiers, Combine otherwise);

} // namespace milliard
