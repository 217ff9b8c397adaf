#include "widgets/views/view_frame.h"

#include "core/document/first_views.h"
#include "core/document/sky_columns.h"
#include "core/document/typed.h"
#include "widgets/controls/column_drag.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

namespace milliard {

ViewFrame::ViewFrame(Session& session, ViewId id, QWidget* parent)
    : QWidget(parent), m_session(session), m_view(View::make(session, id)),
      m_maximise(iconButton("maximise", {}, [this] { emit maximiseToggled(); })),
      m_detach(iconButton("detach", {}, [this] { emit detachToggled(); })),
      m_dropTarget(new QRubberBand(QRubberBand::Rectangle, m_view)) {
    setAcceptDrops(true);
    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 4, 2, 0);
    header->setSpacing(0);
    const ViewSettings& settings = m_view->settings();
    if (settings.isList()) {
        header->addWidget(m_columns = makeColumnsEdit(), 1);
        header->addSpacing(8);
    }
    for (const Direction direction : m_columns == nullptr ? settings.directions() : std::vector<Direction>()) {
        header->addWidget(faintLabel(qt(settings.kind->captions.at(static_cast<std::size_t>(direction)))));
        header->addSpacing(5);
        header->addWidget(m_edits.at(static_cast<std::size_t>(direction)) = makeAxisEdit(direction), 1);
        header->addSpacing(8);
    }
    header->addWidget(m_maximise);
    header->addWidget(m_detach);
    header->addWidget(
        iconButton("close", "Close this view (Ctrl+W)", [&session, id] { session.run(commands::removeView(id)); }));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(1, 1, 1, 1);
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(m_view, 1);

    connect(&session, &Session::changed, this, &ViewFrame::followSession);
    followSession();
}

ExpressionEdit* ViewFrame::makeAxisEdit(Direction direction) {
    const auto plot = [this, direction](const std::optional<Expression>& expression) {
        ViewSettings changed = m_view->settings();
        if (expression && *expression != changed.axis(direction).expression) {
            changed.axis(direction) = customaryAxis(m_view->table().scope(), *expression, *changed.kind);
            if (changed.isSky() && direction == Direction::X) {
                changed.sky.given = frameOf(m_view->table().scope(), *expression);
            }
            m_session.document().run(commands::changeView(changed, "Change Axis"));
        }
    };
    auto* edit = new ExpressionEdit(m_session, qt(directionName(direction)) + " axis", plot);
    edit->offerColumns();
    connect(edit, &ExpressionEdit::finished, m_view, qOverload<>(&QWidget::setFocus));
    connect(edit, &ExpressionEdit::clicked, this, [this] { m_session.setView(m_view->settings().id); });
    return edit;
}

QLineEdit* ViewFrame::makeColumnsEdit() {
    auto* edit = new QLineEdit;
    edit->setAccessibleName("Columns of the " + qt(m_view->settings().kind->title).toLower());
    edit->setToolTip("Expressions parted by commas. A column that is dropped on the plot is added.");
    connect(edit, &QLineEdit::returnPressed, this, [this, edit] { plotColumns(edit->text()); });
    return edit;
}

void ViewFrame::plotColumns(const QString& list) {
    m_session.attempt([&] {
        const ViewSettings& present = m_view->settings();
        std::vector<AxisSettings> axes;
        for (const std::string& text : splitAtCommas(list.toStdString())) {
            axes.push_back({readTyped(m_view->table().scope(), text)});
            for (const Direction direction : present.directions()) {
                axes.back() = present.axis(direction).expression == axes.back().expression ? present.axis(direction)
                                                                                           : axes.back();
            }
        }
        if (axes.size() < 2) {
            fail("this view needs two columns or more, parted by commas");
        }
        ViewSettings changed = present;
        changed.x = axes[0];
        changed.y = axes[1];
        changed.more.assign(axes.begin() + 2, axes.end());
        m_session.document().run(commands::changeView(changed, "Change Axes"));
        m_view->setFocus();
    });
}

void ViewFrame::followSession() {
    const ViewSettings& settings = m_view->settings();
    QStringList names;
    for (const Direction direction : settings.directions()) {
        if (m_columns == nullptr) {
            axisEdit(direction)->showExpression(settings.axis(direction).expression);
        }
        names << qt(settings.axis(direction).expression.text());
    }
    if (m_columns != nullptr && windowTitle() != names.join(", ")) {
        m_columns->setText(names.join(", "));
    }
    setWindowTitle(names.join(", "));
    const bool isCurrent = m_session.view() != nullptr && m_session.view()->id == settings.id;
    if (std::exchange(m_isCurrent, isCurrent) != isCurrent) {
        update();
    }
}

void ViewFrame::showPlacement(bool isMaximised, bool isDetached) {
    if (std::exchange(m_placement, std::pair{isMaximised, isDetached}) == std::pair{isMaximised, isDetached}) {
        return;
    }
    const auto dress = [](QToolButton* button, const QString& icon, const QString& name, const QString& shortcut) {
        button->setIcon(themedIcon(icon));
        button->setAccessibleName(name);
        button->setToolTip(QString("%1 (%2)").arg(name, shortcut));
    };
    dress(m_maximise, isMaximised ? "restore" : "maximise", isMaximised ? "Show all views" : "Maximise this view", "M");
    dress(m_detach, isDetached ? "attach" : "detach", isDetached ? "Put this view back" : "Detach this view", "Ctrl+D");
    m_maximise->setVisible(!isDetached);
}

void ViewFrame::paintEvent(QPaintEvent* /*event*/) {
    const Inks inks(palette());
    QPainter painter(this);
    painter.fillRect(rect(), m_isCurrent ? mixed(inks.accent, inks.margin, 0.25) : mixed(inks.rule, inks.margin, 0.5));
    painter.fillRect(rect().adjusted(1, 1, -1, -1), inks.margin);
}

void ViewFrame::mousePressEvent(QMouseEvent* /*event*/) {
    m_session.setView(m_view->settings().id);
}

void ViewFrame::closeEvent(QCloseEvent* event) {
    // Closing a detached view's window puts the view back.
    if (event->spontaneous()) {
        event->ignore();
        QMetaObject::invokeMethod(this, &ViewFrame::detachToggled, Qt::QueuedConnection);
    }
}

void ViewFrame::changeEvent(QEvent* event) {
    // Shortcuts act on the current view, which must be the one that has the keyboard.
    if (event->type() == QEvent::ActivationChange && isWindow() && isActiveWindow() && isVisible()) {
        m_session.setView(m_view->settings().id);
    }
}

Direction ViewFrame::axisNear(QPointF place) const {
    const QRectF area = m_view->projection().area;
    const QPointF pixel = m_view->mapFrom(this, place);
    const bool isNearerY = (pixel.x() - area.left()) / area.width() < (area.bottom() - pixel.y()) / area.height();
    return !m_view->settings().hasOneAxis() && isNearerY ? Direction::Y : Direction::X;
}

void ViewFrame::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasFormat(columnMimeType));
}

void ViewFrame::dragMoveEvent(QDragMoveEvent* event) {
    const QRect area = m_view->canvas().plotArea();
    m_dropTarget->setGeometry(m_columns != nullptr ? area
                              : axisNear(event->position()) == Direction::Y
                                  ? QRect(0, area.top(), area.left(), area.height())
                                  : QRect(area.left(), area.bottom(), area.width(), m_view->height() - area.bottom()));
    m_dropTarget->raise();
    m_dropTarget->show();
}

void ViewFrame::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    m_dropTarget->hide();
}

void ViewFrame::dropEvent(QDropEvent* event) {
    m_dropTarget->hide();
    event->accept();
    m_columns != nullptr ? plotColumns(windowTitle() + ", " + event->mimeData()->text())
                         : axisEdit(axisNear(event->position()))->enter(event->mimeData()->text());
}

} // namespace milliard
