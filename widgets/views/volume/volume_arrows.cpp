#include "widgets/views/volume/volume_arrows.h"

#include "widgets/drawing/strokes.h"
#include "widgets/look/wording.h"

namespace milliard {
namespace {

struct Arrow {
    Vector3 place;
    Vector3 velocity;
    QColor colour;
};

} // namespace

LayerPlan planVolumeArrows(const LayerSettings& layer, const LayerSetting& setting,
                           const std::array<Interval, 3>& ranges) {
    std::vector<LayerSetting::Group> groups = setting.groupsOf(layer, setting.table);
    const bool showsAll = groups.size() == 1 && !layer.part(LayerSettings::Part::Where);
    groups.erase(groups.begin(), groups.begin() + (groups.size() > 1 ? 1 : 0));
    const int cells = layer.detail > 0 ? std::min(layer.detail, 40) : showsAll ? 6 : 14;

    GridRequest request;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Expression coordinate = setting.resolved(setting.view.axis(static_cast<Direction>(axis)).binned());
        request.axes.push_back({coordinate, EvenBins{ranges.at(axis).low, ranges.at(axis).high, cells}});
        request.statistics.push_back({Statistic::Kind::Mean, {coordinate}});
        request.statistics.push_back({Statistic::Kind::Mean, {setting.resolved(layer.arguments[axis])}});
    }
    LayerPlan plan;
    for (const LayerSetting::Group& group : groups) {
        plan.queries.push_back(
            {.table = setting.table.table, .where = group.where, .request = request, .wantsEstimates = true});
    }

    const QString unit = unitText(setting.table.scope().describe(layer.arguments[0]).unit);
    const QString subject = qt(fmt::format("mean {}, {}, {}", layer.arguments[0].text(), layer.arguments[1].text(),
                                           layer.arguments[2].text()));
    plan.draw = [=, inks = setting.inks, least = std::max(setting.view.density.minimumCount, showsAll ? 20 : 5)](
                    std::span<const Answer> answers) {
        std::vector<Arrow> arrows;
        std::vector<double> speeds;
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const std::vector<GridLayer>& layers = answers[index].as<Grid>()->layers;
            for (std::size_t cell = 0; cell < layers[0].values.size(); ++cell) {
                const auto vectorFrom = [&](std::size_t first) {
                    return Vector3{layers[first].values[cell], layers[first + 2].values[cell],
                                   layers[first + 4].values[cell]};
                };
                if (layers[0].values[cell] * answers[index].share >= least) {
                    arrows.push_back({vectorFrom(1), vectorFrom(2), *groups[index].colour});
                    speeds.push_back(length(vectorFrom(2)));
                }
            }
        }
        const double typical = percentileOf(speeds, 0.9);
        const auto paint = [=](QPainter& painter, const Placement& placement) {
            for (const auto& [place, velocity, colour] : arrows) {
                const Vector3 half = 0.5 / cells / typical *
                                     Vector3{velocity.x * ranges[0].size(), velocity.y * ranges[1].size(),
                                             velocity.z * ranges[2].size()};
                paintLines(painter, arrowBetween(placement.pixelOf(place - half), placement.pixelOf(place + half)),
                           colour, 1.1, inks);
            }
        };
        const QString scale = typical > 0 ? ", mostly below " + (numberText(typical, 3) + " " + unit).trimmed()
                                          : ": no cell has " + rowsText(least) + " that move";
        return LayerDrawing{paint, {{subject + scale, plainRamp(*groups.back().colour), 20}}};
    };
    return plan;
}

} // namespace milliard
