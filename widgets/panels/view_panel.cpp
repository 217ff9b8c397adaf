#include "widgets/panels/view_panel.h"

#include "core/base/limits.h"
#include "widgets/controls/limits_edit.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/density_view.h"
#include "widgets/views/histogram_view.h"

#include <QCheckBox>
#include <QSpinBox>

namespace milliard {
namespace {

using Kind = Statistic::Kind;

constexpr std::array offeredKinds{Kind::Count, Kind::Mean, Kind::Sum,    Kind::Deviation,
                                  Kind::Min,   Kind::Max,  Kind::Median, Kind::Mad};

QIcon swatchOf(const ColourMap& map) {
    const Ramp ramp = map.ramp();
    return QPixmap::fromImage(
        QImage(reinterpret_cast<const uchar*>(ramp.data()), rampSize, 1, QImage::Format_RGB32).scaled(72, 24));
}

/// Counts span decades and other statistics seldom do, so the stretch changes with the kind.
void setStatistic(DensitySettings& density, Kind kind, const Expression& argument) {
    const bool isCount = kind == Kind::Count;
    if (isCount != (density.statistic.kind == Kind::Count)) {
        density.stretch = isCount ? Stretch::Log : Stretch::Linear;
    }
    density.statistic = {kind, isCount ? std::vector<Expression>() : std::vector{argument}};
    density.colourLimits.reset();
}

QString widthText(const View& view) {
    const auto* histogram = dynamic_cast<const HistogramView*>(&view);
    const Bins* bins = histogram != nullptr ? histogram->bins() : nullptr;
    if (bins == nullptr || std::holds_alternative<CategoryBins>(*bins)) {
        return {};
    }
    return numberText(edgeOf(*bins, 1) - edgeOf(*bins, 0), 3) + (view.settings().x.isLog ? " dex" : "");
}

} // namespace

ViewPanel::ViewPanel(Session& session, ViewArea& views, ActionRegistry& actions)
    : m_session(session), m_views(views), m_actions(actions), m_sections(new QVBoxLayout) {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    content->setLayout(m_sections);
    m_sections->setContentsMargins(4, 2, 6, 2);
    m_sections->setSpacing(12);

    QFormLayout& colour = *addSection("Colour", &ViewSettings::isDensity);
    addStatistic(colour);
    addColours(colour);
    addBars(*addSection("Bars", std::not_fn(&ViewSettings::isDensity)));
    addAxis(*addSection("X axis", [](const ViewSettings&) { return true; }), Direction::X);
    QFormLayout& vertical = *addSection("Y axis", &ViewSettings::isDensity);
    addAxis(vertical, Direction::Y);
    vertical.addRow(" ", switches({{"view.equal-aspect", "Equal aspect"}}));
    addFit(*addSection("Fit", &ViewSettings::isDensity));
    m_sections->addStretch();
    setWidget(content);
    for (QLabel* label : content->findChildren<QLabel*>()) {
        // So that the fields of all sections line up.
        label->setMinimumWidth(fontMetrics().horizontalAdvance("Min. rows"));
    }

    for (const ExpressionEdit* box : content->findChildren<ExpressionEdit*>()) {
        connect(box, &ExpressionEdit::finished, this, &ViewPanel::giveKeyboardBack);
    }
    for (const LimitsEdit* boxes : content->findChildren<LimitsEdit*>()) {
        connect(boxes, &LimitsEdit::finished, this, &ViewPanel::giveKeyboardBack);
    }
    connect(&views, &ViewArea::statusChanged, this, &ViewPanel::follow);
    follow();
}

QFormLayout* ViewPanel::addSection(const QString& title, std::function<bool(const ViewSettings&)> applies) {
    auto* section = new QWidget;
    auto* form = new QFormLayout(section);
    form->setContentsMargins({});
    form->setSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    QLabel* heading = plainLabel(title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    form->addRow(heading);
    m_sections->addWidget(section);
    m_followers.emplace_back(
        [section, applies = std::move(applies)](const View& view) { section->setVisible(applies(view.settings())); });
    return form;
}

View* ViewPanel::followedView() const {
    View* view = m_views.currentView();
    return view != nullptr && view->settings().id == m_followed ? view : nullptr;
}

void ViewPanel::change(const std::string& label, const Edit& edit) {
    if (followedView() != nullptr) {
        ViewSettings changed = *m_session.view();
        edit(changed);
        m_session.document().run(commands::changeView(changed, label));
    }
}

void ViewPanel::giveKeyboardBack() {
    if (View* view = followedView()) {
        view->setFocus();
    }
}

QComboBox* ViewPanel::choice(const QString& name, const QStringList& items,
                             std::function<void(ViewSettings&, int)> edit) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->addItems(items);
    connect(box, &QComboBox::activated, this, [this, name, edit = std::move(edit)](int index) {
        m_session.attempt(
            [&] { change("Change " + name.toStdString(), [&](ViewSettings& view) { edit(view, index); }); });
    });
    return box;
}

QLayout* ViewPanel::switches(const std::vector<std::pair<QString, QString>>& idsAndTexts) {
    auto* row = new QHBoxLayout;
    for (const auto& [id, text] : idsAndTexts) {
        QAction* action = m_actions[id];
        auto* box = new QCheckBox(text);
        box->setToolTip(action->toolTip());
        box->setAccessibleName(action->iconText());
        connect(box, &QCheckBox::clicked, action, &QAction::trigger);
        connect(action, &QAction::changed, box, [box, action] { box->setChecked(action->isChecked()); });
        row->addWidget(box);
    }
    return row;
}

void ViewPanel::addStatistic(QFormLayout& form) {
    QComboBox* kind = choice("Statistic", {"count", "mean", "sum", "deviation", "minimum", "maximum", "median", "MAD"},
                             [](ViewSettings& view, int index) {
                                 const std::vector<Expression>& arguments = view.density.statistic.arguments;
                                 setStatistic(view.density, offeredKinds.at(index),
                                              Expression(arguments.empty() ? view.y.expression : arguments[0]));
                             });
    auto* argument = new ExpressionEdit(
        m_session, "The statistic's expression", [this](const std::optional<Expression>& expression) {
            change("Change Statistic", [&](ViewSettings& view) {
                const Kind present = view.density.statistic.kind;
                setStatistic(view.density,
                             !expression                                                             ? Kind::Count
                             : present == Kind::Count || view.density.statistic.arguments.size() > 1 ? Kind::Mean
                                                                                                     : present,
                             expression.value_or(Expression()));
            });
        });
    argument->offerColumns();
    argument->setPlaceholderText("rows");
    auto* minimum = new QSpinBox;
    minimum->setAccessibleName("Minimum count");
    minimum->setToolTip("Bins with fewer rows stay empty");
    minimum->setRange(1, 999'999);
    minimum->setKeyboardTracking(false);
    connect(minimum, &QSpinBox::valueChanged, this, [this](int count) {
        m_session.attempt([&] {
            change("Change Minimum Count", [count](ViewSettings& view) { view.density.minimumCount = count; });
        });
    });
    form.addRow("Show", kind);
    form.addRow("Of", argument);
    form.addRow("Min. rows", minimum);
    m_followers.emplace_back([=](const View& view) {
        const DensitySettings& density = view.settings().density;
        kind->setCurrentIndex(
            static_cast<int>(std::ranges::find(offeredKinds, density.statistic.kind) - offeredKinds.begin()));
        argument->showExpression(density.statistic.arguments.empty() ? std::nullopt
                                                                     : std::optional(density.statistic.arguments[0]));
        if (minimum->value() != density.minimumCount) {
            const QSignalBlocker blocker(minimum);
            minimum->setValue(density.minimumCount);
        }
    });
}

void ViewPanel::addColours(QFormLayout& form) {
    QComboBox* map = choice("Colour Map", {},
                            [](ViewSettings& view, int index) { view.density.colourMap = colourMaps()[index].name; });
    map->setIconSize({36, 12});
    for (const ColourMap& each : colourMaps()) {
        map->addItem(swatchOf(each), qt(each.name));
    }
    QComboBox* stretch = choice(
        "Stretch", {}, [](ViewSettings& view, int index) { view.density.stretch = static_cast<Stretch>(index); });
    for (int index = 0; index <= static_cast<int>(Stretch::Equalised); ++index) {
        stretch->addItem(qt(stretchName(static_cast<Stretch>(index))));
    }
    auto* limits = new LimitsEdit("Colour limits", [this](Interval typed) {
        change("Change Colour Limits", [typed](ViewSettings& view) { view.density.colourLimits = typed; });
    });
    form.addRow("Map", map);
    form.addRow("Stretch", stretch);
    form.addRow("Limits", limits);
    form.addRow(" ", switches({{"view.lock-colours", "Locked"}}));
    m_followers.emplace_back([=](const View& view) {
        if (const auto* density = dynamic_cast<const DensityView*>(&view)) {
            map->setCurrentText(qt(view.settings().density.colourMap));
            stretch->setCurrentIndex(static_cast<int>(view.settings().density.stretch));
            limits->showLimits(density->colourLimits());
        }
    });
}

void ViewPanel::addFit(QFormLayout& form) {
    QStringList curves{"none", "constant", "line", "parabola", "cubic"};
    while (curves.size() <= limits::fitDegree + 1) {
        curves << QString("degree %1").arg(curves.size() - 1);
    }
    QComboBox* curve = choice("Fit", curves, [](ViewSettings& view, int index) {
        view.density.fitDegree = index > 0 ? std::optional(index - 1) : std::nullopt;
    });
    auto* error = new ExpressionEdit(m_session, "The error of y", [this](const std::optional<Expression>& expression) {
        change("Change Fit", [&](ViewSettings& view) { view.density.fitError = expression; });
    });
    error->offerColumns();
    error->setPlaceholderText("equal");
    form.addRow("Curve", curve);
    form.addRow("Y error", error);
    m_followers.emplace_back([=](const View& view) {
        curve->setCurrentIndex(view.settings().density.fitDegree.value_or(-1) + 1);
        error->showExpression(view.settings().density.fitError);
    });
}

void ViewPanel::addBars(QFormLayout& form) {
    QLabel* width = plainLabel();
    auto* widthRow = new QHBoxLayout;
    widthRow->addWidget(width, 1);
    widthRow->addWidget(iconButton(m_actions["view.narrower"]));
    widthRow->addWidget(iconButton(m_actions["view.wider"]));
    auto* weight = new ExpressionEdit(m_session, "Weight", [this](const std::optional<Expression>& expression) {
        change("Change Weight", [&](ViewSettings& view) { view.histogram.weight = expression; });
    });
    weight->offerColumns();
    weight->setPlaceholderText("none");
    form.addRow("Width", widthRow);
    form.addRow("Weight", weight);
    form.addRow(" ", switches({{"view.log-y", "Log counts"}}));
    form.addRow(" ", switches({{"view.cumulative", "Cumulative"}}));
    form.addRow(" ", switches({{"view.normalised", "Normalised"}}));
    m_followers.emplace_back([=](const View& view) {
        width->setText(widthText(view));
        weight->showExpression(view.settings().histogram.weight);
    });
}

void ViewPanel::addAxis(QFormLayout& form, Direction direction) {
    const bool isAcross = direction == Direction::X;
    const QString letter = isAcross ? "x" : "y";
    auto* limits = new LimitsEdit(letter + " limits", [this, direction, isAcross](Interval typed) {
        if (followedView() == nullptr) {
            return;
        }
        View& view = *followedView();
        const AxisSettings& axis = view.settings().axis(direction);
        if (axis.isLog && typed.low <= 0) {
            fail("a log axis needs positive limits");
        }
        const std::optional range = Interval{axis.coordinateOf(typed.low), axis.coordinateOf(typed.high)};
        view.markHistory();
        view.look(isAcross ? range : std::nullopt, isAcross ? std::nullopt : range);
    });
    form.addRow("Limits", limits);
    form.addRow(" ", switches({{"view.log-" + letter, "Log"}, {"view.flip-" + letter, "Flip"}}));
    if (isAcross) {
        const auto type = [this, limits] {
            parentWidget()->show();
            limits->setFocus(Qt::TabFocusReason);
        };
        m_actions.add(
            {"view.limits", "&Type Limits…", {}, "Ctrl+G", type, [this] { return m_session.view() != nullptr; }});
    }
    m_followers.emplace_back([=](const View& view) {
        const auto shown = view.projection().viewport();
        const Interval range = isAcross ? shown.x : shown.y;
        const AxisSettings& axis = view.settings().axis(direction);
        limits->showLimits({axis.valueAt(range.low), axis.valueAt(range.high)});
    });
}

void ViewPanel::follow() {
    const View* view = m_views.currentView();
    if (followedView() == nullptr) {
        m_followed.reset();
        if (QWidget* typedIn = widget()->focusWidget()) {
            typedIn->clearFocus();
        }
        m_followed = view != nullptr ? std::optional(view->settings().id) : std::nullopt;
    }
    widget()->setVisible(view != nullptr);
    for (const Follower& follower : std::span(m_followers).first(view != nullptr ? m_followers.size() : 0)) {
        follower(*view);
    }
}

} // namespace milliard
