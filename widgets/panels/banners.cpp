#include "widgets/panels/banners.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QPainter>
#include <QPushButton>

namespace milliard {

Banner::Banner(const QString& name, const QString& button, std::function<void()> onClick) : m_label(plainLabel()) {
    setAccessibleName(name);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 4, 4);
    row->addWidget(m_label, 1);
    addButton(button, std::move(onClick));
    hide();
}

void Banner::addButton(const QString& text, std::function<void()> onClick) {
    auto* push = new QPushButton(text);
    connect(push, &QPushButton::clicked, this, std::move(onClick));
    layout()->addWidget(push);
}

void Banner::showMessage(const QString& text, bool isError) {
    constexpr qsizetype longest = 1000;
    m_label->setText(text.left(longest));
    m_isError = isError;
    show();
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const Inks inks(palette());
    const QColor tint = m_isError ? inks.error : inks.accent;
    QPainter painter(this);
    painter.fillRect(rect(), mixed(inks.margin, tint, 0.18));
    painter.fillRect(0, 0, 3, height(), tint);
}

NoticeBar::NoticeBar(Session& session, QWidget& place)
    : Banner("Notice", "Dismiss", [this] { hide(); }), m_session(session), m_place(place) {
    using namespace std::chrono_literals;
    setParent(place.window());
    hide();
    layout()->setContentsMargins(12, 1, 1, 1);
    m_expiry.setSingleShot(true);
    connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
    connect(&session, &Session::failed, this, [this](const QString& message) { announce(message, true, 60s); });
    connect(&session, &Session::warned, this, [this](const QString& message) { announce(message, false, 60s); });
    connect(&session, &Session::informed, this, [this](const QString& message) { announce(message, false, 6s); });
    connect(&session, &Session::changed, this, [this] {
        if (m_hasUserActed && m_failedAt && m_failedAt != m_session.document().presentStep()) {
            hide();
        }
    });
}

void NoticeBar::announce(const QString& message, bool isError, std::chrono::seconds duration) {
    m_failedAt = isError ? std::optional(m_session.document().presentStep()) : std::nullopt;
    m_hasUserActed = false;
    m_expiry.start(duration);
    showMessage(message, isError);
    QCoreApplication::instance()->installEventFilter(this);
    takePlace();
}

void NoticeBar::takePlace() {
    const int bottom = parentWidget()->height();
    const int width = m_place.mapTo(parentWidget(), m_place.rect().topRight()).x();
    const int height = std::clamp(heightForWidth(width), m_place.height(), std::max(bottom / 2, m_place.height()));
    setGeometry(0, bottom - height, width, height);
    raise();
}

bool NoticeBar::eventFilter(QObject* watched, QEvent* event) {
    if (isHidden()) {
        QCoreApplication::instance()->removeEventFilter(this);
    } else if (event->type() == QEvent::KeyPress || event->type() == QEvent::MouseButtonPress ||
               event->type() == QEvent::Shortcut) {
        m_hasUserActed = true;
    } else if (event->type() == QEvent::Resize && (watched == &m_place || watched == parent())) {
        QMetaObject::invokeMethod(this, &NoticeBar::takePlace, Qt::QueuedConnection);
    }
    return false;
}

FilterBar::FilterBar(Session& session)
    : Banner("Filter", "Show all rows", [&session] { session.run(commands::keepAll(session.table()->id)); }),
      m_session(session) {
    connect(&session, &Session::changed, this, &FilterBar::followSession);
}

void FilterBar::followSession() {
    const TableState* table = m_session.table();
    if (table == nullptr || !table->filter) {
        m_asker.stop();
        hide();
        return;
    }
    const QString start = "Every view keeps only " + qt(table->filter->label);
    if (!text().startsWith(start)) {
        showMessage(start, false);
    }
    m_asker.ask({{table->table, table->where(), SummaryRequest()}}, [this, start,
                                                                     all = table->info().rows](const Answers& answers) {
        if (answers.error.empty()) {
            showMessage(start + ": " + countText(answers.each[0].as<Summary>()->rows) + " of " + rowsText(all), false);
        }
    });
}

RequestBar::RequestBar(Session& session)
    : Banner("Waiting queries", "Ask Now", [&session] { session.heldQueries().release(); }) {
    HeldQueries& held = session.heldQueries();
    held.enable();
    // Queued, since askers also leave as the window is torn down.
    connect(
        &held, &HeldQueries::changed, this,
        [this, &held] {
            held.isEmpty() ? hide()
                           : showMessage("An archive is slow and shared, so the views wait until you ask it.", false);
        },
        Qt::QueuedConnection);

    // One answer leads to the next query only after a repaint, so the leave ends with a pause.
    auto* quiet = new QTimer(this);
    quiet->setSingleShot(true);
    quiet->setInterval(300);
    connect(&session, &Session::activitiesChanged, quiet, qOverload<>(&QTimer::start));
    connect(quiet, &QTimer::timeout, &held, [&session] {
        if (session.isSettled()) {
            session.heldQueries().holdAgain();
        }
    });
    // Nor does it cover what the user does next.
    connect(&session, &Session::navigated, &held, &HeldQueries::holdAgain);
}

} // namespace milliard
