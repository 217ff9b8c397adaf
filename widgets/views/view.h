#pragma once

#include "core/document/bin_list.h"
#include "widgets/drawing/coat.h"
#include "widgets/drawing/density_scene.h"
#include "widgets/session/asker.h"
#include "widgets/views/annotations.h"
#include "widgets/views/axis_facts.h"
#include "widgets/views/hand/drag.h"
#include "widgets/views/hand/pane.h"
#include "widgets/views/watches.h"

namespace milliard {

class DensitySurface;
class RegionEditor;
class ViewForm;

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
    /// Of the area that all of its panes lie in.
    virtual Projection projection() const { return m_canvas->projection(); }
    /// At least one.
    virtual std::vector<PanePtr> panes();
    /// The nearest.
    PanePtr paneAt(QPointF pixel);

    using Ranges = std::map<Direction, Interval>;
    /// Of an axis's coordinate.
    virtual Interval range(Direction direction) const;
    virtual void look(const Ranges& ranges);
    virtual void goHome();
    /// Makes the present ranges a place to come back to.
    void markHistory();
    /// To all rows, or to those where `condition` holds.
    void fit(const std::optional<Expression>& condition);

    void hover(std::optional<QPointF> pixel);
    virtual void pickAt(QPointF pixel, Qt::KeyboardModifiers modifiers);
    /// For parts of a view that are neither its plot nor its axes.
    virtual std::optional<Drag> grabAt(QPointF /*pixel*/, Qt::KeyboardModifiers /*modifiers*/) { return std::nullopt; }

    /// For a view that selects in a way of its own, how to do so. The selecting tools then leave it alone.
    virtual QString ownSelecting() const { return {}; }
    /// The nearest place where a range may end.
    virtual double snapped(double x) const { return x; }
    /// The range that a brush between two places selects.
    virtual Interval brushed(double from, double to) const { return Interval::between(from, to); }
    virtual Selection selectionOf(const Region& region) const { return Selection(region); }

    /// Bins for so many pixels to each of the widget's, whatever the screen has. Call it before the view is shown.
    void setPixelRatio(double ratio) { m_pixelRatio = ratio; }
    double pixelRatio() const { return m_pixelRatio.value_or(devicePixelRatioF()); }
    /// As on the screen, but without handles.
    std::vector<Coat> figure();
    QImage picture();
    /// The bins that are drawn. The status must be exact.
    virtual void listBins(BinList& list) const = 0;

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

    /// Rows that have values but no place.
    struct Unplottable {
        Expression rows;
        QString reason;
    };

    /// Those that facts() tells of.
    virtual std::vector<AxisSettings> studiedAxes() const;
    /// Asks for what is in view, through askForGrids(). Throws Error.
    virtual void ask() = 0;
    /// Brings the canvas and the scene in line with the ranges, the settings and the latest answers.
    virtual void draw() = 0;
    virtual void paintOnData(QPainter& /*painter*/, bool /*isFigure*/) const {}
    virtual void paintBesideData(QPainter& /*painter*/, bool /*isFigure*/) const {}
    virtual QString readoutAt(QPointF pixel) const = 0;
    virtual std::optional<Unplottable> unplottable() const;
    /// Looks at the rows that have these extremes on the studied axes.
    virtual void lookAtExtremes(const std::vector<Interval>& extremes);
    /// How many of the studied axes that takes.
    virtual std::size_t fittedAxes() const { return m_settings.directions().size(); }
    virtual QRectF legendArea() const { return projection().area; }
    /// Rows in view are counted as answers arrive, so that a move needs an answer even where it needs no other bins.
    virtual bool countsOnArrival() const { return false; }

    const std::vector<AxisFacts>& allFacts() const { return m_facts; }
    const AxisFacts& facts(Direction direction) const { return m_facts[static_cast<std::size_t>(direction)]; }
    /// For an axis that is `pixels` long.
    PlotCanvas::AxisLook axisLook(Direction direction, Interval range, Qt::Orientation orientation,
                                  double pixels) const;
    /// Of the view's x or y, along the whole plot.
    PlotCanvas::AxisLook axisLook(Direction direction) const;
    /// Of the expressions that are binned.
    Digest axesKey() const;
    Expression resolved(const Expression& expression) const { return m_table.scope().resolve(expression); }
    /// The unnamed one, then the visible selections.
    std::vector<Layer> layers() const;
    /// Empty if the selection is gone, hidden or blank.
    std::optional<QColor> colourOf(const std::string& selection) const;

    /// The first query's grid accounts for the rows. `receive` is spared failures and answers for earlier axes.
    void askForGrids(std::vector<Query> queries, const std::vector<Layer>& layers, Asker::Receiver receive);
    /// Of the inside rows, those that were binned but lie beyond the viewport count as outside.
    void account(const Grid& grid, std::int64_t shown);

    struct Scenery {
        std::vector<DensityLayer> layers;
        std::vector<LegendEntry> legend;
        QStringList problems;
        /// The plot's area is paper even where no layer reaches.
        bool hasPaper = true;
        /// Something is to be seen even if the first grid is empty.
        bool showsMore = false;
        bool hasLegendAtRight = false;
    };
    void setScene(Scenery scenery);
    void refresh();

    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void followSession();
    bool learnAxes();
    void askForUnplottable();
    void askForPickedRow();
    void markOutdated();
    void fail(std::string_view error);
    std::vector<Coat> coatsBelow(bool isFigure);
    std::vector<Coat> coatsAbove(bool isFigure);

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
    /// One for each axis; empty if no row is picked.
    std::vector<double> m_pickedCoordinates;

    DensityScene m_scene;
    std::vector<LegendEntry> m_legend;
    bool m_hasLegendAtRight = false;
    std::optional<double> m_pixelRatio;
    /// Null without OpenGL, and for a view that has no density layers.
    DensitySurface* m_surface = nullptr;
    PlotCanvas* m_canvas;
    std::unique_ptr<RegionEditor> m_regionEditor;

    Watches m_watches;
    Asker m_factsAsker{m_session, "Sampling"};
    Asker m_gridAsker{m_session, "Binning"};
    Asker m_unplottableAsker{m_session, "Counting"};
    Asker m_pickedAsker{m_session, "Reading a row"};
    Asker m_fitAsker{m_session, "Finding the extremes"};
    Asker m_nearestAsker{m_session, "Finding the nearest row"};
};

} // namespace milliard
