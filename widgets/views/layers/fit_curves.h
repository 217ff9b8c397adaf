#pragma once

#include "widgets/drawing/projection.h"
#include "widgets/look/theme.h"
#include "widgets/session/asker.h"

#include <QPainter>

namespace milliard {

/// The polynomials that are fitted to a view's layers, each with its band of one standard deviation.
class FitCurves {
public:
    struct Curve {
        std::string selection;
        std::shared_ptr<const Fit> fit;
    };

    FitCurves(Session& session, std::function<void()> onChange) : m_session(session), m_onChange(std::move(onChange)) {}

    /// An empty name stands for all rows. Throws Error.
    void ask(const ViewSettings& view, const TableState& table, const std::vector<std::string>& selections);
    const std::vector<Curve>& curves() const { return m_curves; }
    const std::string& error() const { return m_error; }

    static void paint(QPainter& painter, const Fit& fit, const Projection& projection, const QColor& colour,
                      const Inks& inks);

private:
    Session& m_session;
    std::function<void()> m_onChange;
    std::vector<Curve> m_curves;
    std::string m_error;
    Asker m_asker{m_session, "Fitting"};
};

} // namespace milliard
