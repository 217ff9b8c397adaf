#include "core/script/view_words.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/first_views.h"
#include "core/document/sky_columns.h"
#include "core/document/typed.h"
#include "core/sky/healpix.h"

#include <charconv>

namespace milliard::script {
namespace {

using Kind = ViewSettings::Kind;

Interval readInterval(Words& words) {
    const Interval range{words.number("a low limit"), words.number("a high limit")};
    if (!(range.size() > 0)) {
        fail("the low limit must come first");
    }
    return range;
}

Stretch readStretch(Words& words) {
    std::vector<std::string_view> names;
    while (names.size() <= static_cast<std::size_t>(Stretch::Equalised)) {
        names.push_back(stretchName(static_cast<Stretch>(names.size())));
    }
    return static_cast<Stretch>(words.choice(names));
}

/// The place of the keyword that comes next, which is then passed.
std::optional<std::size_t> takeOneOf(Words& words, std::span<const std::string_view> keywords) {
    const auto found = std::ranges::find_if(keywords, [&](std::string_view keyword) { return words.take(keyword); });
    return found != keywords.end() ? std::optional<std::size_t>(found - keywords.begin()) : std::nullopt;
}

std::uint32_t readInk(Words& words) {
    const std::string text = words.next("a colour such as ff7a1a");
    std::uint32_t colour = 0;
    if (text.size() != 6 || std::from_chars(text.data(), text.data() + 6, colour, 16).ptr != text.data() + 6) {
        fail("expected a colour such as ff7a1a, and not '{}'", shortened(text));
    }
    return colour;
}

class ViewReader {
public:
    ViewReader(Words& words, Kind kind, const Scope& scope) : m_words(words), m_scope(scope), m_view{.kind = kind} {}

    ViewSettings read(const TableReader& readTable) {
        m_view.isSky() ? readPosition() : readAxes();
        for (;;) {
            if (m_words.take("title")) {
                m_view.title = m_words.next("a title");
            } else if (m_words.take("layer")) {
                m_view.layers.push_back(readLayer(m_words, m_scope, readTable));
            } else if (m_view.isHistogram() ? !takeBars() : !takeColouring() && !takeLook() && !takeOwn()) {
                break;
            }
        }
        // What is said outweighs what the colouring brings with it, in whichever order they come.
        DensitySettings& density = m_view.density;
        density.stretch = m_stretch.value_or(density.stretch);
        density.colourMap = m_colourMap.value_or(density.colourMap);
        density.colourLimits = m_limits;
        m_view.sky.shown = m_shownFrame.value_or(m_view.sky.given);
        // An all-sky chart would shear an image.
        m_view.sky.projection = m_projection.value_or(m_view.sky.image ? SkyProjection::Globe : m_view.sky.projection);
        return m_view;
    }

private:
    Expression expression() { return readTyped(m_scope, m_words.next("an expression")); }

    AxisSettings axis() {
        AxisSettings axis{expression()};
        for (;;) {
            if (m_words.take("log")) {
                axis.isLog = true;
            } else if (m_words.take("flip")) {
                axis.isFlipped = true;
            } else if (m_words.take("wrap")) {
                axis.wrapPoint = m_words.number("an angle");
            } else if (m_words.take("label")) {
                axis.label = m_words.next("a label");
            } else {
                return axis;
            }
        }
    }

    void readAxes() {
        m_view.more.resize(m_view.isVolume() || m_view.kind == Kind::Multiples ? 1 : 0);
        const bool isList = m_view.isList();
        for (const Direction direction : m_view.directions()) {
            if (!isList || direction != Direction::X) {
                m_words.expect(isList ? "," : directionName(direction));
            }
            m_view.axis(direction) = axis();
        }
        while (isList && m_view.more.size() < limits::cornerColumns && m_words.take(",")) {
            m_view.more.push_back(axis());
        }
    }

    void readPosition() {
        if (m_words.take("x")) {
            m_view.x = axis();
            m_words.expect("y");
            m_view.y = axis();
        } else if (m_words.take("cells")) {
            const Expression numbers = expression();
            m_words.expect("order");
            const Expression order = Expression::literal(m_words.whole("an order", 0, healpix::finestOrder));
            const Expression cells =
                m_words.take("ring") ? Expression::call("ring_to_nested", {order, numbers}) : numbers;
            m_view.x = {Expression::call("healpix_lon", {order, cells})};
            m_view.y = {Expression::call("healpix_lat", {order, cells})};
        } else {
            const std::optional<ViewSettings> usual = usualSkyView(m_scope);
            m_view = usual
                         ? *usual
                         : throw Error(
                               "the table has no columns that look like a position; name them, as in: sky x ra y dec");
        }
        m_view.x.expression = inDegrees(m_scope, m_view.x.expression);
        m_view.y.expression = inDegrees(m_scope, m_view.y.expression);
        m_view.sky.given = frameOf(m_scope, m_view.x.expression);
    }

    bool takeColouring() {
        DensitySettings& density = m_view.density;
        if (m_words.take("stat")) {
            density.colourBy(readStatistic(m_scope, m_words.next("a statistic")));
        } else if (m_words.take("category")) {
            density.colourBy({}, expression());
        } else if (const std::optional<std::size_t> contrast = takeOneOf(m_words, contrastNames)) {
            const Expression rows = expression();
            density.colourBy({}, {},
                             Comparison{static_cast<Contrast>(*contrast), rows,
                                        m_words.take(",") ? expression() : Comparison::restOf(rows)});
        } else if (m_words.take("minimum")) {
            density.minimumCount = static_cast<int>(m_words.whole("a number of rows", 1, 999'999));
        } else if (m_words.take("bin")) {
            density.binPixels =
                static_cast<int>(m_words.whole("a number of pixels", 1, DensitySettings::mostBinPixels));
        } else {
            return false;
        }
        return true;
    }

    bool takeLook() {
        DensitySettings& density = m_view.density;
        if (m_words.take("colours")) {
            m_colourMap = colourMapNames.at(m_words.choice(colourMapNames));
        } else if (m_words.take("stretch")) {
            m_stretch = readStretch(m_words);
        } else if (m_words.take("limits")) {
            m_limits = readInterval(m_words);
        } else if (m_words.take("colour-label")) {
            density.colourLabel = m_words.next("a label");
        } else if (m_words.take("no-bins")) {
            density.showsBins = false;
        } else if (m_words.take("equal-aspect")) {
            density.hasEqualAspect = true;
        } else if (m_words.take("fit")) {
            density.fitDegree = static_cast<int>(m_words.whole("a degree", 0, limits::fitDegree));
        } else if (m_words.take("error")) {
            density.fitError = expression();
        } else {
            return false;
        }
        return true;
    }

    bool takeOwn() {
        if (m_view.kind == Kind::Multiples && m_words.take("panels")) {
            m_view.panels = static_cast<int>(m_words.whole("a number of panels", 2, limits::panels));
        } else if (m_view.isVolume() && m_words.take("opacity")) {
            m_view.volume.opacity = std::clamp(m_words.number("an opacity from 0 to 1"), 0.0, 1.0);
        } else if (m_view.isVolume() && m_words.take("slab")) {
            m_view.volume.slab = {
                static_cast<Direction>(m_words.choice(std::array<std::string_view, 3>{"x", "y", "z"})),
                readInterval(m_words)};
        } else {
            return m_view.isSky() && takeSky();
        }
        return true;
    }

    bool takeSky() {
        SkySettings& sky = m_view.sky;
        if (m_words.take("given")) {
            sky.given = static_cast<SkyFrame>(m_words.choice(skyFrameNames));
        } else if (m_words.take("frame")) {
            m_shownFrame = static_cast<SkyFrame>(m_words.choice(skyFrameNames));
        } else if (m_words.take("projection")) {
            m_projection = static_cast<SkyProjection>(m_words.choice(skyProjectionNames));
        } else if (m_words.take("no-grid")) {
            sky.hasGrid = false;
        } else if (m_words.take("image")) {
            sky.image = {m_words.next("a FITS file")};
        } else if (sky.image && m_words.take("image-stretch")) {
            sky.image->stretch = readStretch(m_words);
        } else if (sky.image && m_words.take("image-limits")) {
            sky.image->limits = readInterval(m_words);
        } else {
            return false;
        }
        return true;
    }

    bool takeBars() {
        HistogramSettings& histogram = m_view.histogram;
        if (m_words.take("width")) {
            histogram.widthSteps = static_cast<int>(m_words.whole("a number of steps", -6, 6));
        } else if (m_words.take("log-counts")) {
            histogram.hasLogCounts = true;
        } else if (m_words.take("cumulative")) {
            histogram.isCumulative = true;
        } else if (m_words.take("normalised")) {
            histogram.isNormalised = true;
        } else if (m_words.take("weight")) {
            histogram.weight = expression();
        } else if (m_words.take("height-label")) {
            m_view.y.label = m_words.next("a label");
        } else {
            return false;
        }
        return true;
    }

    Words& m_words;
    const Scope& m_scope;
    ViewSettings m_view;
    std::optional<Stretch> m_stretch;
    std::optional<std::string> m_colourMap;
    std::optional<Interval> m_limits;
    std::optional<SkyFrame> m_shownFrame;
    std::optional<SkyProjection> m_projection;
};

} // namespace

ViewSettings readView(Words& words, Kind kind, const Scope& scope, const TableReader& readTable) {
    return ViewReader(words, kind, scope).read(readTable);
}

LayerSettings readLayer(Words& words, const Scope& scope, const TableReader& readTable) {
    LayerSettings layer{static_cast<LayerSettings::Kind>(words.choice(LayerSettings::kindNames))};
    if (layer.kind == LayerSettings::Kind::Function) {
        layer.arguments = {readTyped(functionScope(), words.next("a function of x"))};
    } else if (layer.showsVelocities()) {
        for (const std::string& text : words.list("a velocity")) {
            layer.arguments.push_back(readTyped(scope, text));
        }
    }
    const TableState* other = layer.showsRows() && words.take("from") ? &readTable() : nullptr;
    layer.table = other != nullptr ? std::optional(other->id) : std::nullopt;
    for (;;) {
        if (const std::optional<std::size_t> place = takeOneOf(words, LayerSettings::partNames)) {
            const auto part = static_cast<LayerSettings::Part>(*place);
            if (!layer.takes(part)) {
                fail("a layer of {} takes no '{}'", layer.name(), LayerSettings::partNames.at(*place));
            }
            layer.parts[part] = readTyped(other != nullptr ? other->scope() : scope, words.next("an expression"));
        } else if (words.take("detail")) {
            layer.detail = static_cast<int>(words.whole("a number of levels or cells", 1, LayerSettings::mostDetail));
        } else if (words.take("ink")) {
            layer.ink = readInk(words);
        } else {
            return layer;
        }
    }
}

void readRanges(Words& words, const ViewSettings& view, Navigation& navigation) {
    navigation.goHome(view.id);
    for (const Direction direction : view.directions()) {
        if (!view.isSky() && words.take(directionName(direction))) {
            navigation.setRange(view, direction, readInterval(words));
        }
    }
    if ((view.isSky() || view.isVolume()) && words.take("at")) {
        const std::string longitude = words.next("a longitude");
        words.take(",");
        const TypedPosition typed = readPosition(longitude + " " + words.next("a latitude"));
        Pose pose{typed.position, 1};
        if (typed.isEquatorial) {
            pose.centre = skyPosition(Rotation::between(SkyFrame::Equatorial, view.sky.given)(unitVector(pose.centre)));
        }
        if (view.isSky() && words.take("field")) {
            pose.field = readAngle(words.next("an angle such as 2deg"), "field") / 3600;
        }
        navigation.setPose(view.id, pose);
    }
}

} // namespace milliard::script
