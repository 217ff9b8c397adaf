#include "core/document/first_views.h"

#include "core/document/column_roles.h"
#include "core/formats/source.h"

#include "core/document/sky_columns.h"
#include <set>

namespace milliard {
namespace {

/// A whole sky is best seen along the Galaxy's plane.
constexpr std::array skyRoles{std::pair(Role::GalacticLongitude, Role::GalacticLatitude),
                              std::pair(Role::RightAscension, Role::Declination)};

class Planner {
public:
    Planner(Engine& engine, const TableRef& table, const std::vector<Definition>& virtualColumns,
            const Progress& progress)
        : m_engine(engine), m_table(table), m_scope(table->info(), virtualColumns), m_all(table->info()),
          m_progress(progress) {
        for (const Definition& column : virtualColumns) {
            m_all.columns.push_back(m_scope.describe(Expression::named(column.name)));
        }
    }

    std::vector<ViewSettings> plan() {
        addSky();
        addPair(Role::MotionInRightAscension, Role::MotionInDeclination);
        addPair(Role::Colour, Role::Magnitude);
        if (m_views.empty()) {
            addPair(Role::PositionX, Role::PositionY);
        }
        const ColumnInfo* parallax = findColumn(m_all, Role::Parallax);
        const bool hasParallax = hasValues(parallax);
        if (hasParallax) {
            m_used.insert(parallax);
        }
        const std::size_t sparePairs = m_views.size() < 2 ? 2 - m_views.size() : 0;
        const std::vector<const ColumnInfo*> spare = spareColumns(2 * sparePairs + (hasParallax ? 0 : 1));
        for (std::size_t index = 0; index + 1 < spare.size(); index += 2) {
            m_views.push_back(densityView(m_scope, nameOf(spare[index]), nameOf(spare[index + 1])));
        }
        if (hasParallax || !spare.empty()) {
            m_views.push_back(histogramView(m_scope, nameOf(hasParallax ? parallax : spare.back())));
        }
        return m_views;
    }

private:
    static Expression nameOf(const ColumnInfo* column) { return Expression::named(column->name); }

    Profile profileOf(const Expression& expression) const {
        return *m_engine.await({m_table, {}, ProfileRequest{m_scope.resolve(expression)}}, m_progress).as<Profile>();
    }

    bool hasValues(const ColumnInfo* column) const { return column != nullptr && profileOf(nameOf(column)).values > 0; }

    bool addPair(Role xRole, Role yRole) {
        const ColumnInfo* x = findColumn(m_all, xRole);
        const ColumnInfo* y = findColumn(m_all, yRole);
        if (y == nullptr || !hasValues(x) || !hasValues(y)) {
            return false;
        }
        m_used.insert({x, y});
        m_views.push_back(densityView(m_scope, nameOf(x), nameOf(y)));
        return true;
    }

    /// A small field goes on a globe, where nothing is sheared.
    void addSky() {
        for (const auto& [first, second] : skyRoles) {
            const ColumnInfo* longitude = findColumn(m_all, first);
            const ColumnInfo* latitude = findColumn(m_all, second);
            if (latitude == nullptr || !hasValues(longitude) || !hasValues(latitude)) {
                continue;
            }
            ViewSettings view = skyView(m_scope, nameOf(longitude), nameOf(latitude));
            const Interval heights = profileOf(view.y.expression).bulk;
            if (heights.clippedTo({-90, 90}).size() < heights.size() / 2) {
                continue;
            }
            const AxisSettings wrapped{.expression = view.x.expression, .wrapPoint = 180};
            const double width =
                std::min(profileOf(view.x.expression).bulk.size(), profileOf(wrapped.coordinate()).bulk.size());
            if (heights.size() < 80 && (width < 80 || heights.low > 45 || heights.high < -45)) {
                view.sky.projection = SkyProjection::Globe;
            }
            m_used.insert({longitude, latitude});
            m_views.push_back(std::move(view));
            return;
        }
    }

    /// The first that vary and are no ids. A table without any gets its constant ones, so that something shows.
    std::vector<const ColumnInfo*> spareColumns(std::size_t wanted) const {
        constexpr std::size_t mostConstants = 20;
        std::vector<const ColumnInfo*> varying;
        std::vector<const ColumnInfo*> constant;
        for (const ColumnInfo& column : m_all.columns) {
            if (varying.size() < wanted && constant.size() < mostConstants && column.isNumeric() &&
                !isIdentifier(column) && !m_used.contains(&column)) {
                (profileOf(nameOf(&column)).varies() ? varying : constant).push_back(&column);
            }
        }
        constant.resize(std::min<std::size_t>(constant.size(), 2));
        return varying.empty() && m_views.empty() ? constant : varying;
    }

    Engine& m_engine;
    const TableRef& m_table;
    Scope m_scope;
    /// With the virtual columns too.
    TableInfo m_all;
    const Progress& m_progress;
    std::vector<ViewSettings> m_views;
    std::set<const ColumnInfo*> m_used;
};

} // namespace

std::vector<ViewSettings> firstViews(Engine& engine, const TableRef& table, const Progress& progress,
                                     const std::vector<Definition>& virtualColumns) {
    return Planner(engine, table, virtualColumns, progress).plan();
}

std::string titleFor(const TableRef& table) {
    const Source source = Source::parse(table->source());
    const std::string& name = table->info().name;
    return source.isDatabase() || source.isFar() ? name : source.table ? source.stem() + "#" + name : source.stem();
}

AxisSettings customaryAxis(const Scope& scope, const Expression& expression, const ViewKind& kind) {
    const ColumnInfo column = scope.describe(expression);
    const bool runsBackwards = playsRole(column, Role::Magnitude) || playsRole(column, Role::GalacticLongitude) ||
                               playsRole(column, Role::RightAscension);
    return {.expression = &kind == &kinds::sky ? inDegrees(scope, expression) : expression,
            .isFlipped = kind.flipsByCustom && expression.kind() == Expression::Kind::Name && runsBackwards};
}

ViewSettings densityView(const Scope& scope, const Expression& x, const Expression& y) {
    return customaryView(scope, kinds::density, std::array{x, y});
}

ViewSettings histogramView(const Scope& scope, const Expression& x) {
    // On a linear scale, a cluster among this many rows would not reach one pixel.
    constexpr std::int64_t manyRows = 100'000;
    return {.kind = &kinds::histogram, .x = {x}, .histogram = {.hasLogCounts = scope.table().rows > manyRows}};
}

ViewSettings skyView(const Scope& scope, const Expression& longitude, const Expression& latitude) {
    const SkyFrame frame = frameOf(scope, longitude);
    const SkyColumns position = inIcrs(scope, {longitude, latitude});
    return {.kind = &kinds::sky,
            .x = {inDegrees(scope, position.longitude)},
            .y = {inDegrees(scope, position.latitude)},
            .sky = {.given = frame, .shown = frame}};
}

std::optional<ViewSettings> usualSkyView(const Scope& scope) {
    const TableInfo all = withDefinitions(scope);
    for (const auto& [first, second] : skyRoles) {
        const ColumnInfo* longitude = findColumn(all, first);
        const ColumnInfo* latitude = findColumn(all, second);
        if (longitude != nullptr && latitude != nullptr) {
            return skyView(scope, Expression::named(longitude->name), Expression::named(latitude->name));
        }
    }
    return std::nullopt;
}

ViewSettings customaryView(const Scope& scope, const ViewKind& kind, std::span<const Expression> axes) {
    const std::size_t count = kind.isList() ? axes.size() : kind.namedAxes();
    ViewSettings view{.kind = &kind, .x = customaryAxis(scope, axes[0], kind)};
    if (count > 1) {
        view.y = customaryAxis(scope, axes[1], kind);
    }
    for (std::size_t place = 2; place < count; ++place) {
        view.more.push_back({axes[place]});
    }
    return view;
}

} // namespace milliard
