#pragma once

#include "core/analysis/maps/contrast.h"
#include "core/binning/grid.h"
#include "core/document/layer_settings.h"
#include "core/document/script_word.h"
#include "core/document/views/view_kind.h"
#include "core/sky/sky_chart.h"
#include <array>
#include <filesystem>

namespace milliard {

enum class ViewId : int {};

/// The place of one of a view's axes. A corner plot has more than have names.
enum class Direction : std::uint8_t { X, Y, Z };

/// "x", "y", "z", "x4" and so on.
std::string directionName(Direction direction);

struct AxisSettings {
    Expression expression;
    bool isLog = false;
    bool isFlipped = false;
    /// The angle, in degrees, at which a longitude is cut.
    std::optional<double> wrapPoint;
    /// In place of the column's name and unit.
    std::string label;

    /// The value before any logarithm is taken.
    Expression unscaled() const;
    /// What the axis is linear in. Limits and regions are kept in it.
    Expression coordinate() const;
    /// The coordinate, except that what a log axis cannot show lies outside every grid instead of being null.
    Expression binned() const;

    double valueAt(double coordinate) const;
    double coordinateOf(double value) const;

    std::string script() const;
};

enum class Stretch : std::uint8_t { Log, Linear, SquareRoot, Asinh, Equalised };

std::string_view stretchName(Stretch stretch);

inline constexpr std::array<std::string_view, 6> colourMapNames{"magma",   "viridis", "plasma",
                                                                "cividis", "grey",    "cool-warm"};

Statistic resolvedIn(const Scope& scope, Statistic statistic);
/// That of its argument, if it has the same.
std::string unitOf(const Scope& scope, const Statistic& statistic);

/// Of the rows where one condition holds with those where another does, scaled to the same total.
struct Comparison {
    Contrast contrast = Contrast::Significance;
    Expression rows;
    Expression background;

    /// The usual background.
    static Expression restOf(const Expression& rows) { return Expression::call("not", {rows}); }
};

struct DensitySettings {
    static constexpr int mostBinPixels = 64;

    Statistic statistic;
    /// Bins with fewer rows are left empty.
    int minimumCount = 1;
    std::string colourMap = "magma";
    Stretch stretch = Stretch::Log;
    /// Without them, the limits follow the bins in view.
    std::optional<Interval> colourLimits;
    bool hasEqualAspect = false;
    /// Of the polynomial that is fitted to each layer and drawn over it.
    std::optional<int> fitDegree;
    /// Of y, before any logarithm.
    std::optional<Expression> fitError;

    /// Either takes the statistic's place.
    std::optional<Expression> category;
    std::optional<Comparison> comparison;
    /// The least width of a bin; 0 for one that suits the rows.
    int binPixels = 0;
    /// Without them only the layers show.
    bool showsBins = true;
    std::string colourLabel;

    bool isCount() const { return statistic.arguments.empty() && !category && !comparison; }
    /// Also puts back the stretch and the limits, and chooses a diverging map for values that have a middle.
    void colourBy(const Statistic& newStatistic, const std::optional<Expression>& newCategory = {},
                  const std::optional<Comparison>& newComparison = {});
};

struct ImageSettings {
    std::filesystem::path file;
    Stretch stretch = Stretch::Asinh;
    std::optional<Interval> limits;
};

struct SkySettings {
    SkyProjection projection = SkyProjection::Aitoff;
    /// The frame of the positions, which is also that of the HEALPix cells; and the one that is drawn.
    SkyFrame given = SkyFrame::Equatorial;
    SkyFrame shown = SkyFrame::Equatorial;
    bool hasGrid = true;
    std::optional<ImageSettings> image;
};

struct Slab {
    Direction direction = Direction::Z;
    /// In the axis's coordinate.
    Interval range;
};

struct VolumeSettings {
    /// From 0 to 1.
    double opacity = 0.5;
    std::optional<Slab> slab;
};

struct HistogramSettings {
    /// Steps along 1, 2, 5, 10 from the width that suits the range.
    int widthSteps = 0;
    bool hasLogCounts = false;
    bool isCumulative = false;
    bool isNormalised = false;
    std::optional<Expression> weight;
};

struct ViewSettings {
    ViewId id{};
    TableId table{};
    const ViewKind* kind = &kinds::density;
    AxisSettings x;
    /// A histogram has only its label.
    AxisSettings y;
    DensitySettings density;
    HistogramSettings histogram;
    /// The axes after y. That of small multiples parts the panels.
    std::vector<AxisSettings> more;
    std::vector<LayerSettings> layers;
    SkySettings sky;
    VolumeSettings volume;
    /// About how many small multiples there are.
    int panels = 6;
    std::string title;

    bool isDensity() const { return kind == &kinds::density; }
    bool isHistogram() const { return kind == &kinds::histogram; }
    bool isSky() const { return kind == &kinds::sky; }
    bool isVolume() const { return kind == &kinds::volume; }
    bool isList() const { return kind->isList(); }
    bool hasOneAxis() const { return kind->namedAxes() == 1; }
    bool hasColours() const { return kind->colouring != ViewKind::Colouring::None; }
    /// One plane of bins, which can show anything.
    bool isMap() const { return kind->colouring == ViewKind::Colouring::Anything; }

    AxisSettings& axis(Direction direction);
    const AxisSettings& axis(Direction direction) const;
    /// Those that have an expression.
    std::vector<Direction> directions() const;

    /// Those on its own table.
    void forEachExpression(const std::function<void(Expression&)>& visit);

    /// All settings as the words of a script's line.
    std::string script() const;
    bool operator==(const ViewSettings& other) const { return id == other.id && script() == other.script(); }
};

} // namespace milliard
