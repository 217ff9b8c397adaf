#include "widgets/views/volume/volume_pane.h"

namespace milliard {
namespace {

constexpr Vector3 corner{0.5, 0.5, 0.5};

/// How far a row lies in a direction of the cube.
Expression along(const ViewSettings& view, const Camera& camera, const Vector3& direction) {
    std::optional<Expression> sum;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Interval range = camera.ranges.at(axis);
        const double part = direction.*Camera::components.at(axis);
        if (std::abs(part) < 1e-9) {
            continue;
        }
        const int digits = 6 + static_cast<int>(std::log10(1 + std::abs(range.centre() / range.size())));
        const Expression offset =
            Expression::call("-", {view.axis(static_cast<Direction>(axis)).coordinate(),
                                   Expression::parse(fmt::format("{:#.{}g}", range.centre(), digits))});
        const Expression term =
            Expression::call("*", {Expression::parse(fmt::format("{:#.6g}", part / range.size())), offset});
        sum = sum ? Expression::call("+", {*sum, term}) : term;
    }
    return *sum;
}

} // namespace

VolumePane::VolumePane(View& view, const Pose& pose, const Camera& camera, std::function<void()> onMove)
    : PlanePane(view, camera.projection, along(view.settings(), camera, camera.right),
                along(view.settings(), camera, camera.up)),
      m_pose(pose), m_camera(camera), m_onMove(std::move(onMove)) {}

void VolumePane::show(const Vector3& low, const Vector3& high) const {
    const Vector3 from = m_camera.placeOf(low);
    const Vector3 to = m_camera.placeOf(high);
    m_onMove();
    view().look({{Direction::X, Interval::between(from.x, to.x)},
                 {Direction::Y, Interval::between(from.y, to.y)},
                 {Direction::Z, Interval::between(from.z, to.z)}});
}

void VolumePane::pull(const Pull& pull) const {
    if (pull.button == Qt::RightButton) {
        zoom(m_camera.pixelOf({}), pull.zoom());
    } else if (pull.button == Qt::MiddleButton) {
        const Vector3 shift = m_camera.inCubeAt(pull.from) - m_camera.inCubeAt(pull.to);
        show(shift - corner, shift + corner);
    } else {
        const QPointF degrees = 0.5 * (pull.to - pull.from);
        const Pose pose{{std::fmod(m_pose.centre.longitude - degrees.x() + 360, 360),
                         std::clamp(m_pose.centre.latitude + degrees.y(), -90.0, 90.0)},
                        1};
        const ViewId id = view().settings().id;
        m_onMove();
        view().session().navigate(id, [&](Navigation& navigation) { navigation.setPose(id, pose); });
    }
}

void VolumePane::zoom(QPointF pixel, double factor) const {
    const Vector3 centre = (1 - factor) * m_camera.inCubeAt(pixel);
    show(centre - factor * corner, centre + factor * corner);
}

std::optional<QPointF> VolumePane::pixelOfRow(std::span<const double> coordinates) const {
    return m_camera.pixelOf(m_camera.inCube({coordinates[0], coordinates[1], coordinates[2]}));
}

Selection VolumePane::seen(Selection selection) const {
    const ViewSettings& settings = view().settings();
    for (const Direction direction : settings.directions()) {
        Interval range = view().range(direction);
        const Point resolution{range.size() / 1000, 1};
        if (settings.volume.slab && settings.volume.slab->direction == direction) {
            range = range.clippedTo(settings.volume.slab->range);
        }
        selection = selection.combined(
            Combine::Intersect,
            Selection(Region::range(settings.axis(direction).coordinate(), range.low, std::max(range.low, range.high))
                          .rounded(resolution)));
    }
    return selection;
}

std::optional<Pane::Search> VolumePane::searchAt(QPointF pixel) const {
    return Search{PlanePane::searchAt(pixel)->request, seen(Selection(Expression::literal(true))).condition()};
}

Selection VolumePane::selectionOf(const Region& region) const {
    return seen(Selection(region));
}

} // namespace milliard
