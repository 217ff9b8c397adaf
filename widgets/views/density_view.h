#pragma once

#include "widgets/drawing/colour_bar.h"
#include "widgets/drawing/markers.h"
#include "widgets/views/density_map.h"
#include "widgets/views/fit_curves.h"
#include "widgets/views/view.h"

#include <QToolButton>

namespace milliard {

class DensityView : public View {
public:
    DensityView(Session& session, ViewId id);

    Interval colourLimits() const { return m_colourBar.scale.limits; }
    void toggleColourLock();
    bool showsMarkers() const { return m_picture && m_picture->sheets[0].spots; }

    void pickAt(QPointF pixel) override;
    std::optional<Drag> grabAt(QPointF pixel) override;

private:
    struct Sheet {
        /// Empty for the rows beneath all selections.
        std::string selection;
        DensityMap map;
        std::int64_t rows;
        /// Present if it has so few rows that they are drawn as markers.
        std::optional<std::vector<DensityMap::Spot>> spots;
    };

    struct Picture {
        /// Pictures with the same one differ only in where they look and in their selections.
        Digest subject;
        bool isCount;
        bool isExact;
        int minimumCount;
        std::vector<Sheet> sheets;
    };

    void ask(const Box& viewport) override;
    void receive(const Answers& answers, const std::vector<Layer>& layers, const Box& viewport, const Digest& subject);
    void draw(const Box& viewport) override;
    void paintOnData(QPainter& painter) const override;
    void paintBesideData(QPainter& painter) const override;
    QString readoutAt(Point place) const override;

    Digest plane() const;
    ColourScale baseScale(const Sheet& sheet, bool isCount, bool isMuted, bool isMarkers) const;
    void addSheet(const Sheet& sheet, const ColourScale& scale, std::vector<DensityLayer>& layers);
    Command withColourLimits(std::optional<Interval> limits) const;
    QString statisticTitle() const;

    std::shared_ptr<const Picture> m_picture;
    /// The widest picture so far, which fills the edges while a pan or a zoom out waits for its answer.
    std::shared_ptr<const Picture> m_backdrop;
    /// Of the axes that both were made for.
    Digest m_plane;

    std::vector<Markers> m_markers;
    ColourBar m_colourBar;
    QToolButton* m_padlock;
    FitCurves m_fits{session(), [this] { refresh(); }};
    Asker m_nearestAsker{session(), "Finding the nearest row"};
};

} // namespace milliard
