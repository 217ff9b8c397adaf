#include "widgets/views/view.h"

#include "widgets/drawing/density_surface.h"
#include "widgets/look/wording.h"
#include "widgets/views/density_view.h"
#include "widgets/views/gestures.h"
#include "widgets/views/histogram_view.h"
#include "widgets/views/region_editor.h"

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

View* View::make(Session& session, ViewId id) {
    if (session.workspace().findView(id)->isDensity()) {
        return new DensityView(session, id);
    }
    return new HistogramView(session, id);
}

View::View(Session& session, ViewId id)
    : m_session(session), m_settings(*session.workspace().findView(id)),
      m_table(*session.workspace().findTable(m_settings.table)),
      m_surface(m_settings.isDensity() && canUseOpenGl() ? new DensitySurface(this) : nullptr),
      m_canvas(
          new PlotCanvas(std::bind_front(&View::paintBelow, this), std::bind_front(&View::paintAbove, this), this)),
      m_regionEditor(std::make_unique<RegionEditor>(*this)) {
    setMinimumSize(200, 120);
    setFocusProxy(m_canvas);
    m_canvas->setFocusPolicy(Qt::StrongFocus);
    m_canvas->setAccessibleName(m_settings.isDensity() ? "Density map" : "Histogram");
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
        m_isReady = learnAxes();
        if (m_isReady) {
            const Box shown = viewport();
            ask(shown);
            askForNotPositive();
            askForPickedRow();
            draw(shown);
        } else if (m_facts.empty()) {
            m_canvas->setAxes({}, {});
            setScene({}, {});
        }
    } catch (const Error& error) {
        m_gridAsker.stop();
        fail(error.what());
    }
    m_canvas->redraw();
    hover(m_hovered);
}

bool View::learnAxes() {
    std::vector<Query> queries;
    std::vector<ColumnInfo> columns;
    Digest key;
    for (const Direction direction : m_settings.directions()) {
        const AxisSettings& axis = m_settings.axis(direction);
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

Box View::viewport() const {
    const auto rangeOf = [this](Direction direction) {
        return m_session.navigation().range(m_settings, direction).value_or(facts(direction).firstRange());
    };
    if (!m_settings.isDensity()) {
        return {rangeOf(Direction::X), {0, 1}};
    }
    const Box box{rangeOf(Direction::X), rangeOf(Direction::Y)};
    if (!m_settings.density.hasEqualAspect) {
        return box;
    }
    const QSizeF pixels = m_canvas->plotArea().size();
    const double excess = box.x.size() / pixels.width() / (box.y.size() / pixels.height());
    return {box.x.scaled(std::max(1.0, 1 / excess), box.x.centre()),
            box.y.scaled(std::max(1.0, excess), box.y.centre())};
}

void View::look(std::optional<Interval> x, std::optional<Interval> y) {
    m_session.navigate(m_settings.id, [&](Navigation& navigation) {
        if (x) {
            navigation.setRange(m_settings, Direction::X, *x);
        }
        if (y) {
            navigation.setRange(m_settings, Direction::Y, *y);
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
    if (!m_isReady || facts(Direction::X).isText()) {
        goHome();
        return;
    }
    SummaryRequest request;
    Expression rows = condition.value_or(Expression::literal(true));
    for (const Direction direction : m_settings.directions()) {
        request.expressions.push_back(resolved(m_settings.axis(direction).coordinate()));
        rows = both(rows, isFinite(Expression::call("*", {request.expressions.back(), Expression::literal(1.0)})));
    }
    m_fitAsker.stop();
    m_fitAsker.ask({{m_table.table, m_table.where(rows), request}}, [this, key = m_factsKey](const Answers& answers) {
        if (!answers.error.empty() || key != m_factsKey || answers.each[0].as<Summary>()->rows == 0) {
            return;
        }
        const auto rangeOf = [&](Direction direction) {
            const ColumnSummary& column = answers.each[0].as<Summary>()->columns[static_cast<std::size_t>(direction)];
            const Interval extremes{toDouble(column.min), toDouble(column.max)};
            return Profile{.extremes = extremes, .bulk = extremes, .quantum = facts(direction).profile.quantum}
                .firstRange();
        };
        markHistory();
        View::look(rangeOf(Direction::X), m_settings.isDensity() ? std::optional(rangeOf(Direction::Y)) : std::nullopt);
    });
}

std::vector<View::Layer> View::layers() const {
    std::vector<Layer> layers{{{}, m_table.where()}};
    for (const NamedSelection& named : m_table.selections) {
        if (colourOf(named.name)) {
            layers.push_back({named.name, m_table.where(named.rows())});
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
    Digest context = m_factsKey.with(m_settings.density.minimumCount);
    for (const Layer& layer : layers) {
        context = context.with(std::string_view(layer.name));
    }
    for (Query& query : queries) {
        query.wantsEstimates = true;
        query.isUnderHand = m_session.view() != nullptr && m_session.view()->id == m_settings.id;
    }
    m_watches.renew(queries, m_factsKey);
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

void View::askForNotPositive() {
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
    if (!isLost) {
        m_notPositiveAsker.stop();
        m_status.notPositive = 0;
        return;
    }
    m_notPositiveAsker.ask({{m_table.table, m_table.where(both(*isLost, isPresent)), SummaryRequest()}},
                           [this](const Answers& answers) {
                               m_status.notPositive = answers.error.empty() ? answers.each[0].as<Summary>()->rows : 0;
                               refresh();
                           });
}

void View::askForPickedRow() {
    if (!m_pickedRow) {
        m_pickedAsker.stop();
        m_pickedPlace.reset();
        return;
    }
    RowsRequest request{.first = *m_pickedRow, .limit = 1};
    for (const Direction direction : m_settings.directions()) {
        request.expressions.push_back(resolved(m_settings.axis(direction).coordinate()));
    }
    m_pickedAsker.ask({{m_table.table, {}, request}}, [this](const Answers& answers) {
        m_pickedPlace.reset();
        if (const auto row = answers.error.empty() ? answers.each[0].as<Batch>() : nullptr) {
            const Value x = valueAt(row->columns.front(), 0);
            const std::vector<std::string>& names = facts(Direction::X).categories;
            const auto* name = std::get_if<std::string>(&x);
            m_pickedPlace = {name != nullptr ? std::ranges::find(names, *name) - names.begin() : toDouble(x),
                             toDouble(valueAt(row->columns.back(), 0))};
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
    const bool isOnPlot = m_isReady && pixel && projection().area.contains(*pixel);
    m_status.readout = isOnPlot ? readoutAt(projection().pointAt(*pixel)) : QString();
    emit statusChanged();
}

PlotCanvas::AxisLook View::axisLook(Direction direction, Interval range) const {
    const bool isAcross = direction == Direction::X;
    const QRect area = m_canvas->plotArea();
    const auto lookWith = [&](double pixelsPerTick) {
        return facts(direction).look(m_settings.axis(direction), range, isAcross ? area.width() : area.height(),
                                     pixelsPerTick);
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

void View::setScene(std::vector<DensityLayer> layers, std::vector<LegendEntry> legend) {
    const Inks inks(palette());
    m_scene = {projection(), inks.paper, inks.margin, std::move(layers)};
    m_legend = std::move(legend);
    if (m_surface != nullptr) {
        m_surface->setScene(m_scene);
    }
}

void View::paintBelow(QPainter& painter) const {
    if (m_surface == nullptr || m_isExporting) {
        painter.fillRect(rect(), m_scene.margin);
        painter.drawImage(m_scene.projection.area.topLeft(), m_scene.render(painter.device()->devicePixelRatioF()));
    }
    painter.setFont(font());
    paintBesideData(painter);
    painter.setClipRect(m_scene.projection.area);
    paintOnData(painter);
}

void View::paintAbove(QPainter& painter) const {
    const Inks inks(palette());
    const QRectF area = projection().area;
    painter.setClipRect(area);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    if (m_isReady) {
        m_regionEditor->paint(painter, !m_isExporting);
    }
    if (m_isReady && m_pickedPlace) {
        QPointF pixel = projection().pixelOf(*m_pickedPlace);
        pixel.setY(m_settings.isDensity() ? pixel.y() : area.bottom() - 11);
        if (area.contains(pixel)) {
            paintPickedRow(painter, pixel, inks);
        }
    }
    paintLegend(painter, area, m_legend, inks);
    paintStatus(painter, area, m_status, inks);
}

QImage View::picture() {
    const QScopedValueRollback exporting(m_isExporting, true);
    return m_canvas->toPixmap(width(), height(), devicePixelRatioF()).toImage();
}

void View::resizeEvent(QResizeEvent* /*event*/) {
    if (m_surface != nullptr) {
        m_surface->setGeometry(rect());
    }
    m_canvas->setGeometry(rect());
    refresh();
}

void View::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void View::hideEvent(QHideEvent* event) {
    for (Asker* asker : {&m_factsAsker, &m_gridAsker, &m_notPositiveAsker, &m_pickedAsker, &m_fitAsker}) {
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
