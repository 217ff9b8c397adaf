#include "core/insight/clumps/terrain.h"

#include "core/document/healpix_map.h"
#include "core/document/navigation.h"
#include "core/expr/compile.h"
#include "core/geometry/polygon.h"
#include "core/sky/healpix.h"

namespace milliard::clumps {
namespace {

/// In radians: a chart out to here holds a face of the cube, and is still nearly true to shape.
constexpr double faceRadius = std::numbers::pi / 4;
/// In degrees on the chart. Even its corners lie within a hemisphere, as a polygon's inside must.
constexpr double chartReach = 56;

Profile profileOf(Engine& engine, const Scene& scene, const Expression& expression, const Progress& progress) {
    const Query query{scene.table.table, scene.table.where(), ProfileRequest{scene.table.scope().resolve(expression)}};
    return *engine.await(query, progress.part(0, 0)).as<Profile>();
}

Expression timesNumber(const Expression& value, double factor) {
    return Expression::call("*", {value, Expression::literal(factor)});
}

std::array<Expression, 3> unitVectorOf(const ViewSettings& view) {
    const auto of = [](const char* function, const AxisSettings& angle) {
        return Expression::call(function, {timesNumber(angle.expression, degree)});
    };
    return {Expression::call("*", {of("cos", view.y), of("cos", view.x)}),
            Expression::call("*", {of("cos", view.y), of("sin", view.x)}), of("sin", view.y)};
}

Cap capOfRows(Engine& engine, const Scene& scene, const Progress& progress) {
    std::vector<Interval> bulks;
    for (const Expression& component : unitVectorOf(scene.view)) {
        bulks.push_back(profileOf(engine, scene, component, progress).bulk);
    }
    const Vector3 middle{bulks[0].centre(), bulks[1].centre(), bulks[2].centre()};
    const double radius = std::hypot(bulks[0].size(), bulks[1].size(), bulks[2].size()) / 2;
    return length(middle) < 0.6 ? Cap() : Cap{normalised(middle), std::max(radius, degree / 3600)};
}

} // namespace

void checkScene(const Scene& scene) {
    if (!scene.view.isMap()) {
        fail("clumps are found in density maps and sky views");
    }
    if (scene.table.table->abilities().answersOnRequest) {
        fail("finding clumps would ask an archive many times over; copy the rows that you need");
    }
    const Scope scope = scene.table.scope();
    if (scene.view.isSky() && givenOrderOf(scene.view, scope)) {
        fail("clumps are found among positions, and this view has only cells");
    }
    for (const AxisSettings& axis : {scene.view.x, scene.view.y}) {
        compileNumber(scope.resolve(axis.coordinate()), scope.table());
    }
}

Terrain::Terrain(Engine& engine, const Scene& scene, Point centre, const Progress& progress)
    : m_engine(&engine), m_scene(scene) {
    checkScene(scene);
    if (scene.view.isSky()) {
        if (!isOnSky(onSky(centre))) {
            fail("a latitude lies between -90 and 90");
        }
        m_scene.cap = scene.cap ? *scene.cap : capOfRows(engine, scene, progress);
        face(unitVector(onSky(centre)), std::min(m_scene.cap->radius, faceRadius));
        return;
    }
    const Profile x = profileOf(engine, scene, scene.view.x.coordinate(), progress);
    const Profile y = profileOf(engine, scene, scene.view.y.coordinate(), progress);
    m_axes = {scene.table.scope().resolve(scene.view.x.binned()), scene.table.scope().resolve(scene.view.y.binned())};
    m_quanta = {x.quantum, y.quantum};
    m_box = {viewable(scene.x.value_or(x.firstRange())), viewable(scene.y.value_or(y.firstRange()))};
}

void Terrain::face(const Vector3& centre, double radius) {
    const std::array<Expression, 3> row = unitVectorOf(m_scene.view);
    const auto along = [&row](const Vector3& direction) {
        return Expression::call(
            "+", {Expression::call("+", {timesNumber(row[0], direction.x), timesNumber(row[1], direction.y)}),
                  timesNumber(row[2], direction.z)});
    };
    const Expression divisor =
        Expression::call("sqrt", {Expression::call("+", {along(centre), Expression::literal(1.0)})});
    const auto axis = [&](const Vector3& direction) {
        return m_scene.table.scope().resolve(
            Expression::call("/", {along(std::numbers::sqrt2 / degree * direction), divisor}));
    };
    m_axes = {axis(tangentPlane(centre).east), axis(tangentPlane(centre).north)};
    m_centre = centre;
    m_box = {{-radius / degree, radius / degree}, {-radius / degree, radius / degree}};
}

std::vector<Terrain> Terrain::covering(Engine& engine, const Scene& scene, const Progress& progress) {
    Terrain terrain(engine, scene, {}, progress);
    if (!scene.view.isSky()) {
        return {terrain};
    }
    const Cap cap = *terrain.m_scene.cap;
    if (cap.radius <= faceRadius) {
        terrain.face(cap.centre, cap.radius);
        return {terrain};
    }
    constexpr double toCorner = 55 * degree;
    std::vector<Terrain> faces;
    terrain.m_isCubeFace = true;
    for (const Vector3& centre : {Vector3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
        if (angleBetween(centre, cap.centre) < cap.radius + toCorner) {
            faces.emplace_back(terrain).face(centre, faceRadius);
        }
    }
    return faces;
}

bool Terrain::owns(Point point) const {
    if (!m_scene.view.isSky()) {
        return true;
    }
    // Two faces place a clump on their border a little differently, so both reach over it.
    constexpr double overlap = 0.01;
    const Vector3 direction = unitVector(onSky(placeOf(point)));
    const double nearest = std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)});
    return angleBetween(direction, m_scene.cap->centre) <= m_scene.cap->radius &&
           (!m_isCubeFace || dot(direction, m_centre) >= nearest - overlap);
}

Point Terrain::pointOf(Point place) const {
    if (!m_scene.view.isSky()) {
        return place;
    }
    const Vector3 direction = unitVector(onSky(place));
    const double scale = std::sqrt(2 / (1 + dot(direction, m_centre))) / degree;
    return {scale * dot(direction, tangentPlane(m_centre).east), scale * dot(direction, tangentPlane(m_centre).north)};
}

Point Terrain::placeOf(Point point) const {
    if (!m_scene.view.isSky()) {
        return point;
    }
    const TangentPlane plane = tangentPlane(m_centre);
    const Vector3 offset = degree * (point.x * plane.east + point.y * plane.north);
    const double square = dot(offset, offset);
    return asPoint(skyPosition((1 - square / 2) * m_centre + std::sqrt(std::max(1 - square / 4, 0.0)) * offset));
}

Region Terrain::polygon(std::vector<Point> points, Point resolution) const {
    const ViewSettings& view = m_scene.view;
    if (!view.isSky()) {
        return Region::polygon(view.x.coordinate(), view.y.coordinate(), std::move(points)).rounded(resolution);
    }
    std::ranges::transform(points, points.begin(), [this](Point point) { return placeOf(point); });
    const double finer = std::min(resolution.x, resolution.y);
    return Region::skyPolygon(view.x.expression, view.y.expression, std::move(points)).rounded({finer, finer});
}

// By boxes on HEALPix's sheet. They cost a row far less than the chart does, and the sky view's index knows them.
Expression Terrain::mayLieIn(const Box& box, Point finest) const {
    constexpr int steps = 24;
    constexpr int spareSteps = 4;
    const double step = std::max(box.x.size() + 16 * finest.x, box.y.size() + 16 * finest.y) / (2 * steps);
    // Boxes on many faces would cost more than they leave out.
    constexpr double widestNarrowed = 40;
    if (2 * steps * step > widestNarrowed) {
        return m_scene.table.scope().resolve(
            Expression::call("<=", {Expression::call("abs", {m_scene.view.y.expression}), Expression::literal(90.0)}));
    }
    std::map<Point, std::vector<Point>> byFace;
    for (int x = -steps - spareSteps; x <= steps + spareSteps; ++x) {
        for (int y = -steps - spareSteps; y <= steps + spareSteps; ++y) {
            const Point place = healpix::sheetPlaceOf(
                unitVector(onSky(placeOf({box.x.centre() + x * step, box.y.centre() + y * step}))));
            byFace[{std::floor(place.x), std::floor(place.y)}].push_back(place);
        }
    }
    const double margin = spareSteps * step / std::sqrt(healpix::cellArea(0));
    const std::vector position{m_scene.view.x.expression, m_scene.view.y.expression};
    std::optional<Expression> any;
    for (const auto& [face, places] : byFace) {
        const Box bounds = boundsOf(places);
        const Expression one =
            Region::box(Expression::call("healpix_x", position), Expression::call("healpix_y", position),
                        {bounds.x.low - margin, bounds.y.low - margin},
                        {bounds.x.high + margin, bounds.y.high + margin})
                .condition();
        any = any ? Expression::call("or", {*any, one}) : one;
    }
    return m_scene.table.scope().resolve(*any);
}

Counts Terrain::count(const Box& box, Point finest, const Progress& progress) const {
    Query query{m_scene.table.table, m_scene.where};
    Box asked = box;
    if (m_scene.view.isSky()) {
        asked = {box.x.clippedTo({-chartReach, chartReach}), box.y.clippedTo({-chartReach, chartReach})};
        const Expression near = mayLieIn(asked, finest);
        query.where = query.where ? Expression::call("and", {*query.where, near}) : near;
    }
    // Where values are few and far between, the outermost still need cells around them.
    const auto binsFor = [](Interval range, double narrowest, Quantum quantum) {
        constexpr int margin = 3;
        LatticeBins bins = LatticeBins::covering(range, narrowest, quantum);
        bins.first -= margin;
        bins.count += 2 * margin;
        return bins;
    };
    const LatticeBins x = binsFor(asked.x, finest.x, m_quanta[0]);
    const LatticeBins y = binsFor(asked.y, finest.y, m_quanta[1]);
    query.request = GridRequest{{{m_axes[0], x}, {m_axes[1], y}}};
    query.isUnderHand = true;
    const Interval firstX{x.edge(0), x.edge(1)};
    const Interval firstY{y.edge(0), y.edge(1)};
    return {{static_cast<int>(x.count), static_cast<int>(y.count),
             m_engine->await(query, progress).as<Grid>()->layers[0].values},
            {firstX.centre(), firstY.centre()},
            {firstX.size(), firstY.size()}};
}

} // namespace milliard::clumps
