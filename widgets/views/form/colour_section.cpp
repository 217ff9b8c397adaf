// What the colours of a view's bins stand for, and which they are.

#include "widgets/look/wording.h"
#include "widgets/views/form/sections.h"
#include "widgets/views/maps/coloured_view.h"

namespace milliard {
namespace {

using Kind = Statistic::Kind;

/// The first entries of the list. A category and the contrasts follow.
constexpr std::array offeredKinds{Kind::Count, Kind::Mean,   Kind::Sum, Kind::Deviation,  Kind::Min,
                                  Kind::Max,   Kind::Median, Kind::Mad, Kind::Correlation};
constexpr int categoryEntry = offeredKinds.size();

QIcon swatchOf(const ColourMap& map) {
    const Ramp ramp = map.ramp();
    return QPixmap::fromImage(
        QImage(reinterpret_cast<const uchar*>(ramp.data()), rampSize, 1, QImage::Format_RGB32).scaled(36, 24));
}

int entryOf(const ViewSettings& view) {
    const DensitySettings& density = view.density;
    if (density.category || density.comparison) {
        return categoryEntry + (density.comparison ? 1 + static_cast<int>(density.comparison->contrast) : 0);
    }
    const auto* const found = std::ranges::find(offeredKinds, density.statistic.kind);
    return found != offeredKinds.end() ? static_cast<int>(found - offeredKinds.begin()) : -1;
}

std::optional<Expression> subjectOf(const ViewSettings& view) {
    const DensitySettings& density = view.density;
    return density.comparison                    ? density.comparison->rows
           : density.statistic.arguments.empty() ? density.category
                                                 : density.statistic.arguments[0];
}

std::optional<Expression> secondOf(const ViewSettings& view) {
    const DensitySettings& density = view.density;
    if (const std::optional<Comparison>& comparison = density.comparison) {
        return comparison->background != Comparison::restOf(comparison->rows) ? std::optional(comparison->background)
                                                                              : std::nullopt;
    }
    return density.statistic.arguments.size() > 1 ? std::optional(density.statistic.arguments[1]) : std::nullopt;
}

void colourBy(ViewSettings& view, int entry, const Expression& subject, const std::optional<Expression>& second) {
    if (entry > categoryEntry) {
        view.density.colourBy({}, {},
                              Comparison{static_cast<Contrast>(entry - categoryEntry - 1), subject,
                                         second.value_or(Comparison::restOf(subject))});
    } else if (entry == categoryEntry) {
        view.density.colourBy({}, subject);
    } else {
        const Kind kind = offeredKinds.at(entry);
        std::vector arguments{subject, second.value_or(view.x.expression)};
        arguments.resize(kind == Kind::Count ? 0 : kind == Kind::Correlation ? 2 : 1);
        view.density.colourBy({kind, arguments});
    }
}

/// What a newly chosen entry starts with.
Expression likelySubject(const Session& session, const ViewSettings& view, int entry) {
    if (entry < categoryEntry) {
        return view.density.statistic.arguments.empty() ? view.y.expression : view.density.statistic.arguments[0];
    }
    if (entry == categoryEntry) {
        const std::vector<ColumnInfo>& columns = session.table()->info().columns;
        for (const DataType type : {DataType::String, DataType::Int8, DataType::UInt8, DataType::Bool}) {
            if (const auto found = std::ranges::find(columns, type, &ColumnInfo::type);
                found != columns.end() && !found->isArray()) {
                return Expression::named(found->name);
            }
        }
    } else if (view.density.comparison) {
        return view.density.comparison->rows;
    }
    return session.selection() != nullptr
               ? Expression::named(session.selection()->name)
               : Expression::call(">", {view.y.expression, Expression::literal(std::int64_t{0})});
}

void addSubject(ViewForm& form) {
    const auto canVary = [](const ViewSettings& view) {
        return view.kind->colouring >= ViewKind::Colouring::Statistics;
    };
    form.addRow("Show",
                form.choice("Statistic",
                            {"count", "mean", "sum", "deviation", "minimum", "maximum", "median", "MAD", "correlation",
                             "category", "difference", "ratio", "significance"},
                            entryOf,
                            [&form](ViewSettings& view, int entry) {
                                colourBy(view, entry, likelySubject(form.session(), view, entry),
                                         view.density.comparison && entry > categoryEntry ? secondOf(view)
                                                                                          : std::nullopt);
                            }),
                canVary);
    form.addRow("Of",
                form.expression("The statistic's expression", "rows", subjectOf,
                                [](ViewSettings& view, const std::optional<Expression>& typed) {
                                    colourBy(view, typed ? std::max(entryOf(view), 1) : 0, typed.value_or(Expression()),
                                             secondOf(view));
                                }),
                canVary);
    form.addRow("Against",
                form.expression("What it is set against", "the rest", secondOf,
                                [](ViewSettings& view, const std::optional<Expression>& typed) {
                                    colourBy(view, entryOf(view), *subjectOf(view), typed);
                                }),
                [](const ViewSettings& view) {
                    return entryOf(view) > categoryEntry || view.density.statistic.kind == Kind::Correlation;
                });
}

} // namespace

void addColourSection(ViewForm& form) {
    form.addSection("Colour", &ViewSettings::hasColours);
    addSubject(form);

    QSpinBox* minimum =
        form.count("Minimum Count", 1, 999'999, [](ViewSettings& view) -> int& { return view.density.minimumCount; });
    minimum->setToolTip("Bins with fewer rows stay empty");
    form.addRow("Min. rows", minimum);
    QSpinBox* width = form.count("Bin Width", 0, DensitySettings::mostBinPixels,
                                 [](ViewSettings& view) -> int& { return view.density.binPixels; });
    width->setSpecialValueText("automatic");
    width->setSuffix(" px");
    form.addRow("Bins", width);

    const auto hasScale = [](const ViewSettings& view) { return !view.density.category; };
    QComboBox* map = form.choice(
        "Colour Map", {},
        [](const ViewSettings& view) {
            return static_cast<int>(&colourMapNamed(view.density.colourMap) - colourMaps().data());
        },
        [](ViewSettings& view, int index) { view.density.colourMap = colourMaps()[index].name; });
    map->setIconSize({18, 12});
    for (const ColourMap& each : colourMaps()) {
        map->addItem(swatchOf(each), qt(each.name));
    }
    form.addRow("Map", map, hasScale);
    form.addRow("Stretch",
                form.choice(
                    "Stretch", stretchNames(),
                    [](const ViewSettings& view) { return static_cast<int>(view.density.stretch); },
                    [](ViewSettings& view, int index) { view.density.stretch = static_cast<Stretch>(index); }),
                hasScale);
    form.addRow("Limits",
                form.limits(
                    "Colour limits",
                    [](const View& view) { return dynamic_cast<const ColouredView&>(view).colourLimits(); },
                    [](ViewSettings& view, Interval typed) { view.density.colourLimits = typed; }),
                hasScale);
    form.addRow({}, form.switches({{"view.lock-colours", "Lock"}, {"view.bins", "Show"}}));
}

} // namespace milliard
