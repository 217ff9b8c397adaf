#include "widgets/views/form/view_form.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QCheckBox>
#include <QPushButton>

namespace milliard {

QStringList stretchNames() {
    QStringList names;
    while (names.size() <= static_cast<int>(Stretch::Equalised)) {
        names << qt(stretchName(static_cast<Stretch>(names.size())));
    }
    return names;
}

ViewForm::ViewForm(Session& session, ViewArea& views, ActionRegistry& actions)
    : m_session(session), m_views(views), m_actions(actions), m_sections(new QVBoxLayout(this)) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_sections->setContentsMargins(4, 2, 6, 2);
    m_sections->setSpacing(12);
}

void ViewForm::finish() {
    m_sections->addStretch();
    for (const ExpressionEdit* box : findChildren<ExpressionEdit*>()) {
        connect(box, &ExpressionEdit::finished, this, &ViewForm::giveKeyboardBack);
    }
    for (const LimitsEdit* boxes : findChildren<LimitsEdit*>()) {
        connect(boxes, &LimitsEdit::finished, this, &ViewForm::giveKeyboardBack);
    }
    connect(&m_views, &ViewArea::statusChanged, this, &ViewForm::follow);
    follow();
}

QFormLayout& ViewForm::addSection(const QString& title, Applies applies) {
    auto* section = new QWidget;
    m_latest = new QFormLayout(section);
    m_latest->setContentsMargins({});
    m_latest->setSpacing(4);
    m_latest->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    QLabel* heading = plainLabel(title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    m_latest->addRow(heading);
    m_sections->addWidget(section);
    m_followers.emplace_back([section, applies](const View& view) { section->setVisible(applies(view.settings())); });
    m_latestApplies = std::move(applies);
    return *m_latest;
}

void ViewForm::addRow(const QString& label, QWidget* field, Applies applies) {
    QLabel* caption = plainLabel(label);
    // So that the fields of all sections line up.
    caption->setMinimumWidth(fontMetrics().horizontalAdvance("Min. rows"));
    m_latest->addRow(caption, field);
    if (applies) {
        onView([form = m_latest, field, applies = std::move(applies)](const View& view) {
            if (field->isHidden() == applies(view.settings())) {
                form->setRowVisible(field, field->isHidden());
            }
        });
    }
}

void ViewForm::onView(std::function<void(const View&)> follower) {
    m_followers.emplace_back([applies = m_latestApplies, follower = std::move(follower)](const View& view) {
        if (applies(view.settings())) {
            follower(view);
        }
    });
}

View* ViewForm::followedView() const {
    View* view = m_views.currentView();
    return view != nullptr && view->settings().id == m_followed ? view : nullptr;
}

void ViewForm::change(const std::string& label, const Edit& edit) {
    if (followedView() != nullptr) {
        ViewSettings changed = *m_session.view();
        edit(changed);
        m_session.document().run(commands::changeView(changed, label));
    }
}

void ViewForm::attemptChange(const QString& name, const Edit& edit) {
    m_session.attempt([&] { change("Change " + name.toStdString(), edit); });
    follow();
}

void ViewForm::giveKeyboardBack() const {
    if (View* view = followedView()) {
        view->setFocus();
    }
}

QComboBox* ViewForm::choice(const QString& name, const QStringList& items,
                            std::function<int(const ViewSettings&)> shown,
                            std::function<void(ViewSettings&, int)> edit) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->addItems(items);
    box->setMaxVisibleItems(16);
    connect(box, &QComboBox::activated, this, [this, name, edit = std::move(edit)](int index) {
        attemptChange(name, [&](ViewSettings& view) { edit(view, index); });
    });
    onView([box, shown = std::move(shown)](const View& view) { box->setCurrentIndex(shown(view.settings())); });
    return box;
}

ExpressionEdit* ViewForm::expression(const QString& name, const QString& hint,
                                     std::function<std::optional<Expression>(const ViewSettings&)> shown,
                                     std::function<void(ViewSettings&, const std::optional<Expression>&)> edit) {
    auto* box =
        new ExpressionEdit(m_session, name, [this, edit = std::move(edit)](const std::optional<Expression>& typed) {
            change("Change View", [&](ViewSettings& view) { edit(view, typed); });
        });
    box->offerColumns();
    box->setPlaceholderText(hint);
    onView([box, shown = std::move(shown)](const View& view) { box->showExpression(shown(view.settings())); });
    return box;
}

QSpinBox* ViewForm::count(const QString& name, int least, int most, int& (*setting)(ViewSettings&)) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, most);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this,
            [=, this](int value) { attemptChange(name, [=](ViewSettings& view) { setting(view) = value; }); });
    onView([box, setting](const View& view) {
        if (ViewSettings settings = view.settings(); box->value() != setting(settings)) {
            const QSignalBlocker blocker(box);
            box->setValue(setting(settings));
        }
    });
    return box;
}

QLineEdit* ViewForm::label(const QString& name, std::function<std::string&(ViewSettings&)> setting) {
    auto* box = new QLineEdit;
    box->setAccessibleName(name);
    connect(box, &QLineEdit::editingFinished, this, [=, this] {
        if (box->isModified()) {
            box->setModified(false);
            attemptChange(name, [&](ViewSettings& view) { setting(view) = box->text().trimmed().toStdString(); });
        }
    });
    connect(box, &QLineEdit::returnPressed, this, &ViewForm::giveKeyboardBack, Qt::QueuedConnection);
    onView([box, setting = std::move(setting)](const View& view) {
        if (ViewSettings settings = view.settings(); !box->hasFocus() && box->text() != qt(setting(settings))) {
            box->setText(qt(setting(settings)));
        }
    });
    return box;
}

LimitsEdit* ViewForm::limits(const QString& name, std::function<std::optional<Interval>(const View&)> shown,
                             std::function<void(ViewSettings&, Interval)> edit) {
    auto* boxes = new LimitsEdit(name, [this, edit = std::move(edit)](Interval typed) {
        change("Change Limits", [&](ViewSettings& view) { edit(view, typed); });
    });
    onView([boxes, shown = std::move(shown)](const View& view) {
        if (const std::optional<Interval> range = shown(view)) {
            boxes->showLimits(*range);
        }
    });
    return boxes;
}

QWidget* ViewForm::rowOf(const QList<QWidget*>& fields) {
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QWidget* field : fields) {
        row->addWidget(field, qobject_cast<QToolButton*>(field) != nullptr ? 0 : 1);
    }
    return holder;
}

QWidget* ViewForm::switches(const std::vector<std::pair<QString, QString>>& idsAndTexts) {
    QList<QWidget*> boxes;
    for (const auto& [id, text] : idsAndTexts) {
        QAction* action = m_actions[id];
        auto* box = new QCheckBox(text);
        box->setToolTip(action->toolTip());
        box->setAccessibleName(action->iconText());
        connect(box, &QCheckBox::clicked, action, &QAction::trigger);
        connect(action, &QAction::changed, box, [box, action] { box->setChecked(action->isChecked()); });
        boxes << box;
    }
    return rowOf(boxes);
}

QWidget* ViewForm::button(const QString& id) {
    QAction* action = m_actions[id];
    QPushButton* made = plainButton(action->iconText(), [action] { action->trigger(); });
    made->setToolTip(action->toolTip());
    made->setAccessibleName(action->iconText());
    return made;
}

void ViewForm::follow() {
    const View* view = m_views.currentView();
    if (followedView() == nullptr) {
        m_followed.reset();
        if (QWidget* typedIn = focusWidget()) {
            typedIn->clearFocus();
        }
        m_followed = view != nullptr ? std::optional(view->settings().id) : std::nullopt;
    }
    setVisible(view != nullptr);
    for (const auto& follower : std::span(m_followers).first(view != nullptr ? m_followers.size() : 0)) {
        follower(*view);
    }
}

} // namespace milliard
