#pragma once

#include "core/insight/clumps/clumps.h"
#include "widgets/session/tasks.h"
#include "widgets/views/view.h"

namespace milliard {

/// What a density or sky view shows at this moment, of the rows where a resolved condition holds.
clumps::Scene clumpSceneOf(View& view, std::optional<Expression> where);

/// The numbered rings of a view's layers of clumps. They are found in the background, and again after each move.
class ClumpMarks {
public:
    struct Mark {
        clumps::Peak peak;
        /// The rows that it was found among.
        std::optional<Expression> where;
    };

    ClumpMarks(View& view, std::function<void()> onChange)
        : m_view(view), m_onChange(std::move(onChange)), m_tasks(view.session()) {}

    void ask();
    void stop();
    void explain(std::vector<LegendEntry>& legend, QStringList& problems) const;
    void paint(QPainter& painter) const;
    /// The nearest whose ring holds the pixel, or whose number does.
    std::optional<Mark> markAt(QPointF pixel) const;

private:
    struct Finding {
        LayerSettings layer;
        std::optional<Expression> where;
        std::vector<clumps::Peak> peaks;
        std::string error;
    };

    struct Ring {
        const clumps::Peak* peak;
        QPointF centre;
        double radius;
        QString number;
        /// Empty where those before it leave no room.
        QRectF label;
    };

    /// Those in view, the most significant first.
    std::vector<Ring> ringsOf(const Finding& finding) const;
    QColor inkOf(const Finding& finding) const;

    View& m_view;
    std::function<void()> m_onChange;
    /// Of the rows and axes, and of those with the ranges. Findings stand in for the next while the first stays.
    Digest m_subject;
    Digest m_asked;
    std::vector<Finding> m_findings;
    Tasks m_tasks;
};

} // namespace milliard
