#pragma once

#include "widgets/drawing/density_scene.h"
#include "widgets/session/asker.h"
#include "widgets/views/annotations.h"
#include "widgets/views/axis_facts.h"
#include "widgets/views/drag.h"
#include "widgets/views/watches.h"

namespace milliard {

class DensitySurface;
class RegionEditor;

/// A plot of one of the document's views. It asks the engine for what it shows, and never talks to another view.
class View : public QWidget {
    Q_OBJECT

public:
    /// Of the kind that the settings name.
    static View* make(Session& session, ViewId id);
    ~View() override;

    Session& session() const { return m_session; }
    const ViewSettings& settings() const { return m_settings; }
    const TableState& table() const { return m_table; }
    PlotCanvas& canvas() const { return *m_canvas; }
    RegionEditor& regionEditor() const { return *m_regionEditor; }
    const ViewStatus& status() const { return m_status; }

    /// False until the axes' ranges are known. Until then the last picture stays, and gestures do nothing.
    bool isReady() const { return m_isReady; }
    Projection projection() const { return m_canvas->projection(); }

    /// An empty range is left as it is.
    virtual void look(std::optional<Interval> x, std::optional<Interval> y);
    virtual void goHome();
    /// Makes the present ranges a place to come back to.
    void markHistory();
    /// To all rows, or to those where `condition` holds.
    void fit(const std::optional<Expression>& condition);

    void hover(std::optional<QPointF> pixel);
    virtual void pickAt(QPointF /*pixel*/) {}
    /// For parts of a view that are neither its plot nor its axes.
    virtual std::optional<Drag> grabAt(QPointF /*pixel*/) { return std::nullopt; }

    /// The nearest place where a range may end.
    virtual double snapped(double x) const { return x; }
    /// The range that a brush between two places selects.
    virtual Interval brushed(double from, double to) const { return Interval::between(from, to); }
    virtual Selection selectionOf(const Region& region) const { return Selection(region); }

    /// As on the screen but without handles, and drawn without OpenGL.
    QImage picture();

signals:
    /// Its status, ranges or colour limits.
    void statusChanged();

protected:
    /// The rows that the filter keeps, which have no name, or those of them in a selection.
    struct Layer {
        std::string name;
        std::optional<Expression> where;
    };

    View(Session& session, ViewId id);

    /// Asks for what the viewport needs, through askForGrids(). Throws Error.
    virtual void ask(const Box& viewport) = 0;
    /// Brings the canvas and the scene in line with the viewport, the settings and the latest answers.
    virtual void draw(const Box& viewport) = 0;
    virtual void paintOnData(QPainter& /*painter*/) const {}
    virtual void paintBesideData(QPainter& /*painter*/) const {}
    virtual QString readoutAt(Point place) const = 0;

    const AxisFacts& facts(Direction direction) const { return m_facts[static_cast<std::size_t>(direction)]; }
    PlotCanvas::AxisLook axisLook(Direction direction, Interval range) const;
    Expression resolved(const Expression& expression) const { return m_table.scope().resolve(expression); }
    /// The unnamed one, then the visible selections.
    std::vector<Layer> layers() const;
    /// Empty if the selection is gone, hidden or blank.
    std::optional<QColor> colourOf(const std::string& selection) const;

    /// The first query's grid accounts for the rows. `receive` is spared failures and answers for earlier axes.
    void askForGrids(std::vector<Query> queries, const std::vector<Layer>& layers, Asker::Receiver receive);
    /// Of the inside rows, those that were binned but lie beyond the viewport count as outside.
    void account(const Grid& grid, std::int64_t shown);

    void setScene(std::vector<DensityLayer> layers, std::vector<LegendEntry> legend);
    void refresh();

    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void followSession();
    bool learnAxes();
    Box viewport() const;
    void askForNotPositive();
    void askForPickedRow();
    void markOutdated();
    void fail(std::string_view error);
    void paintBelow(QPainter& painter) const;
    void paintAbove(QPainter& painter) const;

    Session& m_session;
    ViewSettings m_settings;
    TableState m_table;
    std::optional<std::int64_t> m_pickedRow;
    bool m_isProvisional = false;

    std::vector<AxisFacts> m_facts;
    /// Of the queries that m_facts answers.
    Digest m_factsKey;
    bool m_isReady = false;
    ViewStatus m_status;
    std::optional<QPointF> m_hovered;
    std::optional<Point> m_pickedPlace;

    DensityScene m_scene;
    std::vector<LegendEntry> m_legend;
    bool m_isExporting = false;
    /// Null without OpenGL, and for a view that has no density layers.
    DensitySurface* m_surface = nullptr;
    PlotCanvas* m_canvas;
    std::unique_ptr<RegionEditor> m_regionEditor;

    Watches m_watches;
    Asker m_factsAsker{m_session, "Sampling"};
    Asker m_gridAsker{m_session, "Binning"};
    Asker m_notPositiveAsker{m_session, "Counting"};
    Asker m_pickedAsker{m_session, "Reading a row"};
    Asker m_fitAsker{m_session, "Finding the extremes"};
};

} // namespace milliard
