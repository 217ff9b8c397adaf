#include "widgets/actions/view_actions.h"

#include "widgets/views/maps/coloured_view.h"

#include <QClipboard>
#include <QInputDialog>

namespace milliard {
namespace {

class ViewActions {
public:
    ViewActions(Session& session, ViewArea& views, ActionRegistry& actions)
        : m_session(session), m_views(views), m_actions(actions) {}

    void addNavigation() {
        const auto stepping = [](void (Navigation::*step)(ViewId)) {
            return [step](View& view) {
                view.session().navigate(view.settings().id,
                                        [&](Navigation& navigation) { (navigation.*step)(view.settings().id); });
            };
        };
        add({"view.home", "First &Range", "home", "Home"}, &View::goHome);
        add({"view.fit", "&Fit Everything", "fit", "F"}, [](View& view) { view.fit({}); });
        add(
            {"view.fit-selection", "Fit the &Selection", {}, "Shift+F"},
            [](View& view) { view.fit(view.session().selection()->rows()); },
            [&session = m_session](const ViewSettings&) { return session.selection() != nullptr; });
        add({"view.back", "&Back", {}, "Alt+Left"}, stepping(&Navigation::goBack));
        add({"view.forward", "F&orward", {}, "Alt+Right"}, stepping(&Navigation::goForward));
    }

    void addAxisSettings() {
        addSwitch(
            {"view.log-x", "Log X", {}, "X"}, [](ViewSettings& view) -> bool& { return view.x.isLog; },
            hasNumbers(Direction::X));
        addSwitch(
            {"view.log-y", "Log Y", {}, "Y"},
            [](ViewSettings& view) -> bool& { return view.isHistogram() ? view.histogram.hasLogCounts : view.y.isLog; },
            hasNumbers(Direction::Y));
        addSwitch(
            {"view.flip-x", "Flip X", {}, "Shift+X"}, [](ViewSettings& view) -> bool& { return view.x.isFlipped; },
            hasAxes);
        addSwitch(
            {"view.flip-y", "Flip Y", {}, "Shift+Y"}, [](ViewSettings& view) -> bool& { return view.y.isFlipped; },
            hasTwoAxes);
        // Without a third axis they are off, but still asked for their state.
        addSwitch(
            {"view.log-z", "Log Z", {}, "Z"},
            [](ViewSettings& view) -> bool& {
                return (view.more.empty() ? view.more.emplace_back() : view.more[0]).isLog;
            },
            hasThirdAxis);
        addSwitch(
            {"view.flip-z", "Flip Z", {}, "Shift+Z"},
            [](ViewSettings& view) -> bool& {
                return (view.more.empty() ? view.more.emplace_back() : view.more[0]).isFlipped;
            },
            hasThirdAxis);
        addSwitch(
            {"view.equal-aspect", "Equal Aspect", {}, "="},
            [](ViewSettings& view) -> bool& { return view.density.hasEqualAspect; }, hasLikeAxes);
        addChange(
            {"view.swap", "Swap Axes", {}, "S"}, [](ViewSettings& view) { std::swap(view.x, view.y); }, hasTwoAxes);

        for (const std::optional<double> point :
             {std::optional<double>(), std::optional(180.0), std::optional(360.0)}) {
            const QString degrees = QString::number(point.value_or(0));
            addChange(
                {.id = "view.wrap-" + (point ? degrees : "none"),
                 .text = point ? "Wrap X at " + degrees + "°" : "No Wrap",
                 .isChecked = [&session = m_session, point] { return session.view()->x.wrapPoint == point; }},
                [point](ViewSettings& view) { view.x.wrapPoint = point; }, hasNumbers(Direction::X));
        }
        add({"view.wrap-other", "Wrap X at…"}, askForWrapPoint, hasNumbers(Direction::X));
    }

    void addKindSettings() {
        addSwitch(
            {"view.cumulative", "Cumulative", {}, "C"},
            [](ViewSettings& view) -> bool& { return view.histogram.isCumulative; }, isHistogram);
        addSwitch(
            {"view.normalised", "Normalised", {}, "N"},
            [](ViewSettings& view) -> bool& { return view.histogram.isNormalised; }, isHistogram);
        const auto widening = [](int steps) {
            return [steps](ViewSettings& view) {
                view.histogram.widthSteps = std::clamp(view.histogram.widthSteps + steps, -6, 6);
            };
        };
        addChange({"view.narrower", "Narrower Bars", "minus", "["}, widening(-1), isHistogram);
        addChange({"view.wider", "Wider Bars", "plus", "]"}, widening(1), isHistogram);
        add(
            {.id = "view.lock-colours",
             .text = "Lock the Colour Limits",
             .isChecked = [&session = m_session] { return session.view()->density.colourLimits.has_value(); }},
            [](View& view) { dynamic_cast<ColouredView&>(view).toggleColourLock(); }, &ViewSettings::hasColours);
        addSwitch(
            {"view.bins", "Show the Bins"}, [](ViewSettings& view) -> bool& { return view.density.showsBins; },
            &ViewSettings::hasColours);
        addSwitch(
            {"view.grid", "&Grid", {}, "G"}, [](ViewSettings& view) -> bool& { return view.sky.hasGrid; },
            &ViewSettings::isSky);
        add(
            {"select.slab", "Select the Sla&b"},
            [](View& view) {
                const Slab slab = *view.settings().volume.slab;
                const Selection rows(
                    Region::range(view.settings().axis(slab.direction).coordinate(), slab.range.low, slab.range.high));
                view.session().run(view.session().select(rows, view.session().combine(), "Select Slab"));
            },
            [](const ViewSettings& view) { return view.volume.slab.has_value(); });
    }

    void addClumps() {
        static constexpr LayerSettings::Kind kind = LayerSettings::Kind::Clumps;
        const auto toggle = [](ViewSettings& view) {
            if (std::erase_if(view.layers, [](const LayerSettings& layer) { return layer.kind == kind; }) == 0) {
                view.layers.push_back({kind});
            }
        };
        const auto areShown = [&session = m_session] {
            return std::ranges::count(session.view()->layers, kind, &LayerSettings::kind) > 0;
        };
        addChange({.id = "analyse.clumps", .text = "Fin&d Clumps", .shortcut = "Shift+W", .isChecked = areShown},
                  toggle, &ViewSettings::isMap);
    }

    void addPlacement() {
        Session& session = m_session;
        ViewArea& views = m_views;
        add({.id = "view.maximise",
             .text = "&Maximise View",
             .shortcut = "M",
             .isChecked = [&] { return views.isMaximised(session.view()->id); }},
            [&views](View& view) { views.toggleMaximised(view.settings().id); });
        add({.id = "view.detach",
             .text = "D&etach View",
             .shortcut = "Ctrl+D",
             .isChecked = [&] { return views.isDetached(session.view()->id); }},
            [&views](View& view) { views.toggleDetached(view.settings().id); });
        add({"view.close", "&Close View", {}, "Ctrl+W"},
            [](View& view) { view.session().run(commands::removeView(view.settings().id)); });
        add({"view.copy-image", "&Copy Image", {}, "Ctrl+C"},
            [](View& view) { QGuiApplication::clipboard()->setImage(view.picture()); });
        QObject::connect(&views, &ViewArea::placementChanged, &m_actions, &ActionRegistry::update);
    }

private:
    using Applies = std::function<bool(const ViewSettings&)>;

    static bool hasLikeAxes(const ViewSettings& view) { return view.isDensity() && view.x.isLog == view.y.isLog; }
    static bool isHistogram(const ViewSettings& view) { return view.isHistogram(); }
    static bool hasAxes(const ViewSettings& view) { return view.kind->hasScales; }
    static bool hasTwoAxes(const ViewSettings& view) { return hasAxes(view) && !view.hasOneAxis(); }
    static bool hasThirdAxis(const ViewSettings& view) { return hasAxes(view) && !view.more.empty(); }

    /// Text has no logarithm and no wrap point. An axis that is in error keeps its switches, which may be the cause.
    Applies hasNumbers(Direction direction) const {
        return [&session = m_session, direction](const ViewSettings& view) {
            try {
                const bool isCounts = direction == Direction::Y && view.hasOneAxis();
                return hasAxes(view) &&
                       (isCounts ||
                        session.table()->scope().describe(view.axis(direction).coordinate()).type != DataType::String);
            } catch (const Error&) {
                return true;
            }
        };
    }

    static void askForWrapPoint(View& view) {
        auto* dialog = new QInputDialog(&view);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle("Wrap Point");
        dialog->setLabelText("Cut the x axis at this many degrees:");
        dialog->setDoubleRange(-360, 720);
        dialog->setDoubleValue(view.settings().x.wrapPoint.value_or(180));
        QObject::connect(dialog, &QInputDialog::doubleValueSelected, &view, [&view](double point) {
            ViewSettings changed = view.settings();
            changed.x.wrapPoint = point;
            view.session().run(commands::changeView(changed, "Change Wrap Point"));
        });
        dialog->open();
    }

    void add(ActionSpec spec, std::function<void(View&)> run, Applies applies = {}) {
        spec.run = [&views = m_views, run = std::move(run)] { run(*views.currentView()); };
        spec.isEnabled = [&session = m_session, applies = std::move(applies)] {
            return session.view() != nullptr && (!applies || applies(*session.view()));
        };
        m_actions.add(std::move(spec));
    }

    void addChange(const ActionSpec& spec, std::function<void(ViewSettings&)> edit, Applies applies = {}) {
        const auto run = [label = spec.text.toStdString(), edit = std::move(edit)](View& view) {
            ViewSettings changed = view.settings();
            edit(changed);
            view.session().run(commands::changeView(changed, label));
        };
        add(spec, run, std::move(applies));
    }

    void addSwitch(ActionSpec spec, bool& (*setting)(ViewSettings&), Applies applies = {}) {
        spec.isChecked = [&session = m_session, setting] {
            ViewSettings view = *session.view();
            return setting(view);
        };
        addChange(spec, [setting](ViewSettings& view) { setting(view) = !setting(view); }, std::move(applies));
    }

    Session& m_session;
    ViewArea& m_views;
    ActionRegistry& m_actions;
};

} // namespace

void addViewActions(Session& session, ViewArea& views, ActionRegistry& actions) {
    ViewActions adder(session, views, actions);
    adder.addNavigation();
    adder.addAxisSettings();
    adder.addKindSettings();
    adder.addClumps();
    adder.addPlacement();
}

} // namespace milliard
