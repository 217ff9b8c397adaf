#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"
#include "core/insight/clumps/counts.h"

namespace milliard::clumps {

/// The rows of a density or sky view, and the part that is looked at. A *place* is a pair of the view's coordinates,
/// or a longitude and a latitude.
struct Scene {
    TableState table;
    ViewSettings view;
    /// Resolved.
    std::optional<Expression> where;
    /// What is left out is as the view would first show it.
    std::optional<Interval> x;
    std::optional<Interval> y;
    std::optional<Cap> cap;
};

/// Throws Error unless clumps can be sought there.
void checkScene(const Scene& scene);

/// A scene laid flat, so that equal areas are equal: its own plane, or Lambert's chart of a part of the sky, in
/// degrees. All of it blocks, and throws Error and Cancelled.
class Terrain {
public:
    /// For the sky it is centred on a place.
    Terrain(Engine& engine, const Scene& scene, Point centre, const Progress& progress);
    /// One, or for much of the sky up to six. Each answers for the places that it owns.
    static std::vector<Terrain> covering(Engine& engine, const Scene& scene, const Progress& progress);

    /// The part that is looked at.
    const Box& box() const { return m_box; }
    bool owns(Point point) const;
    Point pointOf(Point place) const;
    Point placeOf(Point point) const;
    /// With no more digits than `resolution` calls for.
    Region polygon(std::vector<Point> points, Point resolution) const;

    /// In cells that are once to twice as large as `finest`, unless the values are coarser.
    Counts count(const Box& box, Point finest, const Progress& progress) const;

private:
    void face(const Vector3& centre, double radius);
    /// On the sky: a resolved condition that holds in a box and some cells beyond.
    Expression mayLieIn(const Box& box, Point finest) const;

    Engine* m_engine;
    Scene m_scene;
    /// Resolved.
    std::array<Expression, 2> m_axes;
    std::array<Quantum, 2> m_quanta;
    Box m_box;
    Vector3 m_centre;
    bool m_isCubeFace = false;
};

} // namespace milliard::clumps
