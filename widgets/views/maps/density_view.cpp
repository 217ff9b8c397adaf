#include "widgets/views/maps/density_view.h"

#include "core/document/reports.h"
#include "widgets/look/wording.h"
#include "widgets/views/layers/plane_plans.h"

namespace milliard {

DensityView::DensityView(Session& session, ViewId id) : MapView(session, id) {
    // A layer may show another table, whose changes the view itself would not follow.
    connect(&session, &Session::changed, this, [this] {
        const ViewSettings* view = this->session().workspace().findView(settings().id);
        if (view != nullptr &&
            std::ranges::any_of(view->layers, [](const LayerSettings& layer) { return layer.table.has_value(); })) {
            refresh();
        }
    });
}

Interval DensityView::range(Direction direction) const {
    const Interval own = View::range(direction);
    // A decade and a unit have no common measure.
    if (!settings().density.hasEqualAspect || settings().x.isLog != settings().y.isLog) {
        return own;
    }
    const QSizeF pixels = canvas().plotArea().size();
    const double excess =
        View::range(Direction::X).size() / pixels.width() / (View::range(Direction::Y).size() / pixels.height());
    return own.scaled(std::max(1.0, direction == Direction::X ? 1 / excess : excess), own.centre());
}

std::vector<std::vector<Axis>> DensityView::patchAxes(double pixelsPerBin) const {
    const auto axisFor = [&](Direction direction, int pixels) {
        return Axis{resolved(settings().axis(direction).binned()),
                    LatticeBins::forView(range(direction), std::max(pixels / pixelsPerBin, 1.0),
                                         facts(direction).profile.quantum)};
    };
    const QRect area = canvas().plotArea();
    return {{axisFor(Direction::X, area.width()), axisFor(Direction::Y, area.height())}};
}

void DensityView::ask() {
    askForMap();

    LayerSetting setting{settings(), table(), Inks(palette())};
    std::vector<std::string> names;
    for (const Layer& layer : layers()) {
        names.push_back(layer.name);
        setting.groups.push_back({layer.name, layer.where, colourOf(layer.name)});
    }
    m_fits.ask(settings(), table(), names);

    const PlaneSetting plane{setting, viewport(), canvas().plotArea().size()};
    m_overlays.ask(setting,
                   [&](const LayerSettings& layer) { return planOnPlane(layer, plane, session().workspace()); });
}

void DensityView::hideEvent(QHideEvent* event) {
    m_overlays.stop();
    MapView::hideEvent(event);
}

void DensityView::draw() {
    if (awaitsNewAxes()) {
        return;
    }
    canvas().setAxes(axisLook(Direction::X), axisLook(Direction::Y));
    Scenery scenery;
    addMap(scenery);
    for (const FitCurves::Curve& curve : m_fits.curves()) {
        const QColor colour = colourOf(curve.selection).value_or(Inks(palette()).text);
        scenery.legend.push_back({qt(equationText(*curve.fit)), rampThrough({colour, colour})});
    }
    if (!m_fits.error().empty()) {
        scenery.legend.push_back(
            {"no fit: " + qt(m_fits.error()), rampThrough({Inks(palette()).error, Inks(palette()).error})});
    }
    clumpMarks().explain(scenery.legend, scenery.problems);
    m_overlays.explain(scenery.legend, scenery.problems);
    setScene(std::move(scenery));
}

void DensityView::paintOnData(QPainter& painter, bool /*isFigure*/) const {
    paintMarkers(painter);
    m_overlays.paint(painter, {projection()});
    const Inks inks(palette());
    for (const FitCurves::Curve& curve : m_fits.curves()) {
        FitCurves::paint(painter, *curve.fit, projection(), colourOf(curve.selection).value_or(inks.text), inks);
    }
    clumpMarks().paint(painter);
}

QString DensityView::readoutAt(QPointF pixel) const {
    const Point place = projection().pointAt(pixel);
    const Point size = projection().pixelSize();
    return coordinateText(Direction::X, place.x, size.x) + "    " + coordinateText(Direction::Y, place.y, size.y) +
           binsTextAt(place);
}

void DensityView::listBins(BinList& list) const {
    const MapLayer& base = mapLayers()[0];
    list.appendEdges(base.patches[0].coarsened(base.style.levels), std::array{settings().x, settings().y});
    listPatch(list, mapLayers(), 0, settings());
}

} // namespace milliard
