#include "core/document/views/view_reader.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/typed.h"

#include <charconv>

namespace milliard {
namespace {

Interval readInterval(Words& words) {
    const Interval range{words.number("a low limit"), words.number("a high limit")};
    if (!(range.size() > 0)) {
        fail("the low limit must come first");
    }
    return range;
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

} // namespace

Expression ViewReader::expression() {
    return readTyped(m_scope, m_words.next("an expression"));
}

AxisSettings ViewReader::axis() {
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

Interval ViewReader::interval() {
    return readInterval(m_words);
}

Stretch ViewReader::stretch() {
    std::vector<std::string_view> names;
    while (names.size() <= static_cast<std::size_t>(Stretch::Equalised)) {
        names.push_back(stretchName(static_cast<Stretch>(names.size())));
    }
    return static_cast<Stretch>(m_words.choice(names));
}

void ViewReader::readAxes() {
    m_view.more.resize(m_view.kind->namedAxes() > 2 ? 1 : 0);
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

void ViewReader::readOptions(const std::function<bool()>& takeOwn) {
    for (;;) {
        if (m_words.take("title")) {
            m_view.title = m_words.next("a title");
        } else if (m_words.take("layer")) {
            m_view.layers.push_back(readLayer(m_words, m_scope, m_readTable));
        } else if (const bool isTaken =
                       (m_view.hasColours() && (takeColouring() || takeLook())) || (takeOwn && takeOwn());
                   !isTaken) {
            break;
        }
    }
    // What is said outweighs what the colouring brings with it, in whichever order they come.
    DensitySettings& density = m_view.density;
    density.stretch = m_stretch.value_or(density.stretch);
    density.colourMap = m_colourMap.value_or(density.colourMap);
    density.colourLimits = m_limits;
}

bool ViewReader::takeColouring() {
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
        density.binPixels = static_cast<int>(m_words.whole("a number of pixels", 1, DensitySettings::mostBinPixels));
    } else {
        return false;
    }
    return true;
}

bool ViewReader::takeLook() {
    DensitySettings& density = m_view.density;
    if (m_words.take("colours")) {
        m_colourMap = colourMapNames.at(m_words.choice(colourMapNames));
    } else if (m_words.take("stretch")) {
        m_stretch = stretch();
    } else if (m_words.take("limits")) {
        m_limits = interval();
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

const ViewKind& readViewKind(Words& words) {
    std::array<std::string_view, kinds::all.size()> names;
    std::ranges::transform(kinds::all, names.begin(), &ViewKind::name);
    return *kinds::all.at(words.choice(names));
}

ViewSettings readView(Words& words, const ViewKind& kind, const Scope& scope, const TableReader& readTable) {
    ViewSettings view{.kind = &kind};
    ViewReader reader(words, scope, readTable, view);
    if (kind.read != nullptr) {
        kind.read(reader);
    } else {
        reader.readAxes();
        reader.readOptions();
    }
    return view;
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

} // namespace milliard
