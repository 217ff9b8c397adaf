#include "widgets/views/view.h"

#include "widgets/drawing/artwork.h"
#include "widgets/drawing/colour_bar.h"
#include "widgets/drawing/density_surface.h"
#include "widgets/look/wording.h"
#include "widgets/views/hand/gestures.h"
#include "widgets/views/hand/plane_pane.h"
#include "widgets/views/hand/region_editor.h"

namespace milliard {
namespace {

Expression both(const Expression& a, const Expression& b) {
    return Expression::call("and", {a, b});
}

/// Infinities are left out too, since no range can hold them.
Expression isFinite(const Expression& value) {
    return Expression::call("<", {Expression::call("abs", {value}), Expression::literal(1e300)});
}

} // namespace

View::View(Session& session, ViewId id)
    : m_session(session), m_settings(*session.workspace().findView(id)),
      m_table(*session.workspace().findTable(m_settings.table)),
      m_surface(m_settings.isMap() && canUseOpenGl() ? new DensitySurface(this) : nullptr),
      m_canvas(new PlotCanvas([this](QCPPainter& painter) { paintCoats(painter, coatsBelow(false)); },
                              [this](QCPPainter& painter) { paintCoats(painter, coatsAbove(false)); }, this)),
      m_regionEditor(std::make_unique<RegionEditor>(*this)) {
    setMinimumSize(200, 120);
    setFocusProxy(m_canvas);
    m_canvas->setFocusPolicy(Qt::StrongFocus);
    m_canvas->setAccessibleName(qt(m_settings.kind->title));
    connect(&session, &Session::changed, this, &View::followSession);
    new Gestures(*this);
    connect(&session, &Session::navigated, this, [this](ViewId moved) {
        if (moved == m_settings.id) {
            refresh();
        }
    });
}

View::~View() = default;

void View::followSession() {
    const ViewSettings* settings = m_session.workspace().findView(m_settings.id);
    if (settings == nullptr) {
        return;
    }
    const TableState& table = *m_session.workspace().findTable(settings->table);
    const auto pickedRow = m_session.table() == &table ? m_session.pickedRow() : std::nullopt;
    const bool wasProvisional = std::exchange(m_isProvisional, m_session.document().isProvisional());
    if (*settings == m_settings && table == m_table && pickedRow == m_pickedRow && wasProvisional == m_isProvisional) {
        m_canvas->redrawAbove();
        return;
    }
    m_settings = *settings;
    m_table = table;
    m_pickedRow = pickedRow;
    refresh();
}

void View::refresh() {
    if (!isVisible()) {
        return;
    }
    try {
        m_canvas->room().above = m_settings.title.empty() ? 0 : 1.4;
        m_canvas->room().right = !m_settings.hasColours() ? 1 : m_settings.density.category ? keyRoom : ColourBar::room;
        m_isReady = learnAxes();
        if (m_isReady) {
            ask();
            askForUnplottable();
            askForPickedRow();
            draw();
        } else if (m_facts.empty()) {
            m_canvas->setPanels({});
            setScene({.hasPaper = false});
        }
    } catch (const Error& error) {
        m_gridAsker.stop();
        fail(error.what());
    }
    m_canvas->redraw();
    hover(m_hovered);
}

std::vector<AxisSettings> View::studiedAxes() const {
    std::vector<AxisSettings> axes;
    for (const Direction direction : m_settings.directions()) {
        axes.push_back(m_settings.axis(direction));
    }
    return axes;
}

bool View::learnAxes() {
    std::vector<Query> queries;
    std::vector<ColumnInfo> columns;
    Digest key;
    for (const AxisSettings& axis : studiedAxes()) {
        key = key.with(queries.emplace_back(AxisFacts::queryFor(m_table, axis)).key()).with(axis.expression.digest());
        columns.push_back(m_table.scope().describe(axis.expression));
    }
    if (key == m_factsKey) {
        m_factsAsker.stop();
        return true;
    }
    m_gridAsker.stop();
    const auto receive = [this, key, columns](const Answers& answers) {
        if (!answers.error.empty()) {
            fail(answers.error);
            return;
        }
        m_facts.clear();
        std::ranges::transform(columns, answers.each, std::back_inserter(m_facts), AxisFacts::from);
        m_factsKey = key;
        refresh();
    };
    if (m_factsAsker.ask(std::move(queries), receive, key)) {
        markOutdated();
    }
    return false;
}

Interval View::range(Direction direction) const {
    return m_session.navigation()
        .range(m_settings, direction)
        .value_or(m_isReady ? facts(direction).firstRange() : Interval{0, 1});
}

Digest View::axesKey() const {
    Digest key;
    for (const Direction direction : m_settings.directions()) {
        key = key.with(resolved(m_settings.axis(direction).binned()).digest());
    }
    return key;
}

std::vector<PanePtr> View::panes() {
    return {std::make_shared<PlanePane>(*this, projection(), Direction::X,
                                        m_settings.hasOneAxis() ? std::nullopt : std::optional(Direction::Y))};
}

PanePtr View::paneAt(QPointF pixel) {
    return std::ranges::min(panes(), {}, [pixel](const PanePtr& pane) {
        const QRectF& area = pane->area();
        return (pixel - QPointF(std::clamp(pixel.x(), area.left(), area.right()),
                                std::clamp(pixel.y(), area.top(), area.bottom())))
            .manhattanLength();
    });
}

void View::look(const Ranges& ranges) {
    m_session.navigate(m_settings.id, [&](Navigation& navigation) {
        for (const auto& [direction, range] : ranges) {
            navigation.setRange(m_settings, direction, range);
        }
    });
}

void View::markHistory() {
    m_session.navigate(m_settings.id, [this](Navigation& navigation) { navigation.mark(m_settings.id); });
}

void View::goHome() {
    m_session.navigate(m_settings.id, [this](Navigation& navigation) {
        navigation.mark(m_settings.id);
        navigation.goHome(m_settings.id);
    });
}

void View::fit(const std::optional<Expression>& condition) {
    if (!m_isReady || m_facts.empty() || facts(Direction::X).isText()) {
        goHome();
        return;
    }
    SummaryRequest request;
    Expression rows = condition.value_or(Expression::literal(true));
    const std::vector<AxisSettings> axes = studiedAxes();
    for (const AxisSettings& axis : std::span(axes).first(fittedAxes())) {
        request.expressions.push_back(resolved(axis.coordinate()));
        rows = both(rows, isFinite(Expression::call("*", {request.expressions.back(), Expression::literal(1.0)})));
    }
    m_fitAsker.stop();
    m_fitAsker.ask({{m_table.table, m_table.where(rows), request}}, [this, key = m_factsKey](const Answers& answers) {
        m_fitAsker.stop();
        if (!answers.error.empty() || key != m_factsKey || answers.each[0].as<Summary>()->rows == 0) {
            return;
        }
        std::vector<Interval> extremes;
        for (const ColumnSummary& column : answers.each[0].as<Summary>()->columns) {
            extremes.push_back({toDouble(column.min), toDouble(column.max)});
        }
        markHistory();
        lookAtExtremes(extremes);
    });
}

void View::lookAtExtremes(const std::vector<Interval>& extremes) {
    Ranges ranges;
    for (const Interval range : extremes) {
        const auto direction = static_cast<Direction>(ranges.size());
        ranges[direction] =
            Profile{.extremes = range, .bulk = range, .quantum = facts(direction).profile.quantum}.firstRange();
    }
    View::look(ranges);
}

void View::pickAt(QPointF pixel, Qt::KeyboardModifiers /*modifiers*/) {
    std::optional<Pane::Search> search = paneAt(pixel)->searchAt(pixel);
    if (!search) {
        return;
    }
    search->request.x = resolved(search->request.x);
    search->request.y = resolved(search->request.y);
    m_nearestAsker.stop();
    m_nearestAsker.ask({{.table = m_table.table,
                         .where = m_table.where(search->near),
                         .request = search->request,
                         .isUnderHand = true}},
                       [this](const Answers& answers) {
                           m_nearestAsker.stop();
                           if (answers.error.empty() && m_session.table() != nullptr &&
                               m_session.table()->id == m_table.id) {
                               m_session.pick(answers.each[0].as<Nearest>()->row);
                           }
                       });
}

std::vector<View::Layer> View::layers() const {
    std::vector<Layer> layers{{{}, m_table.where()}};
    const std::vector<Expression> rows = m_table.whereInEach();
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (const std::string& name = m_table.selections[index].name; colourOf(name)) {
            layers.push_back({name, rows[index]});
        }
    }
    return layers;
}

std::optional<QColor> View::colourOf(const std::string& selection) const {
    const NamedSelection* named = m_table.findSelection(selection);
    const bool isShown = named != nullptr && named->isVisible && !named->selection.isBlank();
    return isShown ? std::optional(QColor(named->colour)) : std::nullopt;
}

void View::askForGrids(std::vector<Query> queries, const std::vector<Layer>& layers, Asker::Receiver receive) {
    const DensitySettings& density = m_settings.density;
    Digest context = m_factsKey.with(density.minimumCount)
                         .with(density.binPixels)
                         .with(density.comparison ? static_cast<int>(density.comparison->contrast) : -1);
    for (const Layer& layer : layers) {
        context = context.with(std::string_view(layer.name));
    }
    if (countsOnArrival()) {
        for (const Interval seen : {range(Direction::X), range(Direction::Y)}) {
            context = context.with(seen.low).with(seen.high);
        }
    }
    for (Query& query : queries) {
        query.wantsEstimates = true;
        query.isUnderHand = m_session.view() != nullptr && m_session.view()->id == m_settings.id;
    }
    // An index for each of many panels would cost more than it saves.
    if (!m_settings.isList()) {
        m_watches.renew(queries, m_factsKey);
    }
    const auto pass = [this, receive = std::move(receive)](const Answers& answers) {
        if (!answers.error.empty()) {
            fail(answers.error);
            return;
        }
        using enum ViewStatus::State;
        m_status.state = !answers.isExact ? Estimate : answers.isSuperseded ? Outdated : Exact;
        m_status.share = answers.share;
        m_status.seconds = answers.seconds;
        receive(answers);
        refresh();
    };
    if (m_gridAsker.ask(std::move(queries), pass, context)) {
        markOutdated();
    }
}

void View::account(const Grid& grid, std::int64_t shown) {
    m_status.shown = std::min(shown, grid.inside);
    m_status.outside = grid.outside + grid.inside - m_status.shown;
    m_status.null = grid.null;
}

std::optional<View::Unplottable> View::unplottable() const {
    std::optional<Expression> isLost;
    Expression isPresent = Expression::literal(true);
    for (const Direction direction : m_settings.directions()) {
        const AxisSettings& axis = m_settings.axis(direction);
        isPresent = both(isPresent, Expression::call("not", {Expression::call("is null", {axis.unscaled()})}));
        if (axis.isLog) {
            const Expression isLow = Expression::call("<=", {axis.unscaled(), Expression::literal(std::int64_t{0})});
            isLost = isLost ? Expression::call("or", {*isLost, isLow}) : isLow;
        }
    }
    return isLost ? std::optional(Unplottable{both(*isLost, isPresent), "outside: not positive on a log axis"})
                  : std::nullopt;
}

void View::askForUnplottable() {
    const std::optional<Unplottable> lost = unplottable();
    if (!lost) {
        m_unplottableAsker.stop();
        m_status.unplottable = 0;
        return;
    }
    m_unplottableAsker.ask({{m_table.table, m_table.where(lost->rows), SummaryRequest()}},
                           [this, reason = lost->reason](const Answers& answers) {
                               m_status.unplottable = answers.error.empty() ? answers.each[0].as<Summary>()->rows : 0;
                               m_status.whyUnplottable = reason;
                               refresh();
                           });
}

void View::askForPickedRow() {
    if (!m_pickedRow) {
        m_pickedAsker.stop();
        m_pickedCoordinates.clear();
        return;
    }
    RowsRequest request{.first = *m_pickedRow, .limit = 1};
    for (const Direction direction : m_settings.directions()) {
        request.expressions.push_back(resolved(m_settings.axis(direction).coordinate()));
    }
    m_pickedAsker.ask({{m_table.table, {}, request}}, [this](const Answers& answers) {
        m_pickedCoordinates.clear();
        if (const auto row = answers.error.empty() && m_isReady ? answers.each[0].as<Batch>() : nullptr) {
            for (std::size_t axis = 0; axis < std::min(row->columns.size(), m_facts.size()); ++axis) {
                const Value value = valueAt(row->columns[axis], 0);
                const std::vector<std::string>& names = m_facts[axis].categories;
                const auto* name = std::get_if<std::string>(&value);
                m_pickedCoordinates.push_back(name != nullptr
                                                  ? static_cast<double>(std::ranges::find(names, *name) - names.begin())
                                                  : toDouble(value));
            }
        }
        m_canvas->redrawAbove();
    });
}

void View::markOutdated() {
    using enum ViewStatus::State;
    if (m_status.state == Exact || m_status.state == Failed) {
        m_status.state = m_status.state == Exact ? Outdated : Waiting;
    }
}

void View::fail(std::string_view error) {
    m_status = {.state = ViewStatus::State::Failed, .error = sentence(error)};
    m_canvas->redraw();
    emit statusChanged();
}

void View::hover(std::optional<QPointF> pixel) {
    m_hovered = pixel;
    const bool isOnPlot = m_isReady && pixel && paneAt(*pixel)->area().contains(*pixel);
    m_status.readout = isOnPlot ? readoutAt(*pixel) : QString();
    emit statusChanged();
}

PlotCanvas::AxisLook View::axisLook(Direction direction) const {
    const QRect area = m_canvas->plotArea();
    return direction == Direction::X ? axisLook(direction, range(direction), Qt::Horizontal, area.width())
                                     : axisLook(direction, range(direction), Qt::Vertical, area.height());
}

PlotCanvas::AxisLook View::axisLook(Direction direction, Interval range, Qt::Orientation orientation,
                                    double pixels) const {
    const bool isAcross = orientation == Qt::Horizontal;
    const auto lookWith = [&](double pixelsPerTick) {
        return facts(direction).look(m_settings.axis(direction), range, pixels, pixelsPerTick);
    };
    const double line = fontMetrics().height();
    const double usual = line * (isAcross ? 3.2 : 2.0);
    PlotCanvas::AxisLook look = lookWith(usual);
    // The long labels of a deep zoom would run into each other.
    double needed = 0;
    for (const QString& label : std::as_const(look.ticks.labels)) {
        needed = std::max(needed, fontMetrics().horizontalAdvance(label) + line);
    }
    const bool isPlain = !facts(direction).isText() && facts(direction).column.type != DataType::Time;
    return isAcross && isPlain && needed > usual ? lookWith(needed) : look;
}

void View::setScene(Scenery scenery) {
    const Inks inks(palette());
    m_scene = {projection(), inks.paper, inks.margin, std::move(scenery.layers),
               scenery.hasPaper ? inks.paper : inks.margin};
    m_legend = std::move(scenery.legend);
    m_hasLegendAtRight = scenery.hasLegendAtRight;
    m_status.problems = std::move(scenery.problems);
    m_status.showsMore = scenery.showsMore || m_settings.sky.image || !m_settings.layers.empty();
    if (m_surface != nullptr) {
        m_surface->setScene(m_scene);
    }
}

std::vector<Coat> View::coatsBelow(bool isFigure) {
    const auto paintGround = [this, isFigure](QPainter& painter) {
        if (m_surface == nullptr || isFigure) {
            painter.fillRect(rect(), m_scene.margin);
            m_scene.layers.empty() ? painter.fillRect(m_scene.projection.area, m_scene.background)
                                   : painter.drawImage(m_scene.projection.area, m_scene.render(pixelRatio()));
        }
        painter.setFont(font());
        painter.setPen(Inks(palette()).text);
        const QRect area = m_canvas->plotArea();
        painter.drawText(QRect(area.left(), 0, area.width(), area.top()), Qt::AlignCenter,
                         fontMetrics().elidedText(qt(m_settings.title), Qt::ElideRight, area.width()));
        paintBesideData(painter, isFigure);
    };
    const auto paintData = [this, isFigure](QPainter& painter) {
        painter.setFont(font());
        painter.setRenderHint(QPainter::Antialiasing);
        paintOnData(painter, isFigure);
    };
    return {{rect(), paintGround}, {m_scene.projection.area, paintData}};
}

std::vector<Coat> View::coatsAbove(bool isFigure) {
    const Inks inks(palette());
    std::vector<Coat> coats;
    for (const PanePtr& pane : m_isReady ? panes() : std::vector<PanePtr>()) {
        coats.push_back({pane->area(), [=, this](QPainter& painter) {
                             painter.setRenderHint(QPainter::Antialiasing);
                             m_regionEditor->paint(painter, *pane, !isFigure);
                             const std::optional<QPointF> picked =
                                 m_pickedCoordinates.size() == m_settings.directions().size()
                                     ? pane->pixelOfRow(m_pickedCoordinates)
                                     : std::nullopt;
                             if (picked && std::isfinite(picked->manhattanLength()) && pane->area().contains(*picked)) {
                                 paintPickedRow(painter, *picked, inks);
                             }
                         }});
    }
    coats.push_back({projection().area, [this, inks](QPainter& painter) {
                         painter.setRenderHint(QPainter::Antialiasing);
                         painter.setFont(font());
                         paintLegend(painter, legendArea(), m_legend, m_hasLegendAtRight, inks);
                         paintStatus(painter, projection().area, m_status, m_hasLegendAtRight, inks);
                     }});
    return coats;
}

std::vector<Coat> View::figure() {
    std::vector<Coat> coats = coatsBelow(true);
    coats.push_back({m_canvas->plotArea(),
                     [this](QCPPainter& painter) { m_canvas->paintPart(painter, PlotCanvas::Part::Curves); }});
    coats.push_back({rect(), [this](QCPPainter& painter) { m_canvas->paintPart(painter, PlotCanvas::Part::Axes); }});
    std::ranges::move(coatsAbove(true), std::back_inserter(coats));
    return coats;
}

QImage View::picture() {
    return Artwork{size(), figure()}.image(pixelRatio());
}

void View::resizeEvent(QResizeEvent* /*event*/) {
    if (m_surface != nullptr) {
        m_surface->setGeometry(rect());
    }
    m_canvas->setGeometry(rect());
    followSession();
    refresh();
}

void View::showEvent(QShowEvent* /*event*/) {
    // The view area hears of a change first, and may show or resize this before its own turn has come.
    followSession();
    refresh();
}

void View::hideEvent(QHideEvent* event) {
    for (Asker* asker : {&m_factsAsker, &m_gridAsker, &m_unplottableAsker, &m_pickedAsker, &m_fitAsker}) {
        asker->stop();
    }
    // People minimise the window to wait for an index.
    if (!event->spontaneous()) {
        m_watches.renew({}, {});
    }
}

void View::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        // Later, when the canvas has heard of it too.
        QMetaObject::invokeMethod(this, &View::refresh, Qt::QueuedConnection);
    }
}

} // namespace milliard
