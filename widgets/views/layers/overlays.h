#pragma once

#include "widgets/views/layers/layer_plan.h"

#include <list>

namespace milliard {

/// Keeps the drawings of a view's layers up to date. Each asks on its own, so a slow one holds up no other.
class Overlays {
public:
    Overlays(Session& session, std::function<void()> onChange) : m_session(session), m_onChange(std::move(onChange)) {}

    void ask(const LayerSetting& setting, const std::function<LayerPlan(const LayerSettings&)>& planFor);
    void stop();
    void explain(std::vector<LegendEntry>& legend, QStringList& problems) const;
    void paint(QPainter& painter, const Placement& placement) const;

private:
    struct Overlay {
        explicit Overlay(Session& session) : asker(session, "Drawing a layer") {}

        Asker asker;
        /// Of its settings and the view's axes. A drawing stands in for the next while this stays.
        Digest subject;
        LayerDrawing drawing;
    };

    void follow(Overlay& overlay, LayerPlan plan, const std::string& name, const Digest& looks);

    Session& m_session;
    std::function<void()> m_onChange;
    std::list<Overlay> m_overlays;
};

} // namespace milliard
