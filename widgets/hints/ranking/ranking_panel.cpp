#include "widgets/hints/ranking/ranking_panel.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

namespace milliard {

RankingPanel::RankingPanel(Session& session, const Executor& executor, QString label)
    : FollowingPanel(session), m_executor(executor), m_label(std::move(label)), m_summary(faintLabel()),
      m_again(plainButton("Try Again", [this] {
          m_wish.reset();
          followIfDue();
      })) {
    m_summary->setAccessibleName(m_label);
    m_summary->setWordWrap(true);
    m_again->hide();
    m_heading->setContentsMargins(6, 0, 4, 0);
    m_heading->addWidget(m_summary, 1);
    m_heading->addWidget(m_again);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(m_heading);
    // Even while it is hidden, or it would keep a closed table's file open.
    connect(&session, &Session::changed, this, [this, &session] {
        if (m_wish && session.workspace().findTable(m_wish->id) == nullptr) {
            showInstead({});
        }
    });
}

RankingPanel::~RankingPanel() {
    abandon();
}

void RankingPanel::setBody(QWidget* body) {
    m_body = body;
    qobject_cast<QVBoxLayout*>(layout())->addWidget(body, 1);
}

void RankingPanel::rank(const TableState& table, const std::optional<Expression>& rows, Work work) {
    Wish wish{table.id, table.table, table.virtualColumns, table.where(), rows};
    // A virtual column may name a selection, and so change while its definition does not.
    const Scope scope = table.scope();
    for (Definition& column : wish.columns) {
        column.expression = scope.resolve(column.expression);
    }
    if (m_wish == wish) {
        return;
    }
    if (m_wish && m_wish->id != table.id) {
        clearCards();
    }
    m_wish = std::move(wish);
    abandon();
    showSummary(m_label + "…");
    m_body->setEnabled(false);

    BackgroundJob& job = m_jobs.emplace_back(
        [&engine = session().engine(), &executor = m_executor, table,
         work = std::move(work)](const Progress& progress, const BackgroundJob::Post& post) {
            return work({engine, executor, table}, progress, post);
        },
        BackgroundJob::Endings{
            .onCancelled = [this] { showCancelled(); },
            .onFailed = [this](const std::string& message) { showTrouble(sentence(message)); },
            .onEnded = [this] { m_jobs.remove_if([](const BackgroundJob& each) { return each.hasEnded(); }); }});
    job.showIn(session(), m_label);
}

void RankingPanel::abandon() {
    for (BackgroundJob& job : m_jobs) {
        job.drop();
    }
}

void RankingPanel::rest() {
    if (m_wish && !m_jobs.empty()) {
        m_wish->table = nullptr;
    }
    abandon();
}

void RankingPanel::showSummary(const QString& text) {
    m_summary->setText(text);
    m_again->hide();
    m_body->setEnabled(true);
}

void RankingPanel::showInstead(const QString& text) {
    m_wish.reset();
    abandon();
    clearCards();
    showSummary(text);
}

void RankingPanel::showCancelled() {
    // An estimate is still worth seeing.
    m_body->isEnabled() ? showSummary("Cancelled. " + m_summary->text()) : showTrouble("Cancelled.");
    m_again->show();
}

void RankingPanel::showTrouble(const QString& text) {
    clearCards();
    showSummary(text);
    m_again->show();
}

void RankingPanel::plot(ViewSettings view, std::span<const Interval> ranges) {
    view.table = session().table()->id;
    const std::vector<ViewSettings>& views = session().workspace().views;
    const auto known = std::ranges::find_if(
        views, [&](const ViewSettings& other) { return other.table == view.table && other.script() == view.script(); });
    if (known != views.end()) {
        session().setView(known->id);
        return;
    }
    session().attempt([&] {
        session().document().run(commands::addView(view));
        const ViewSettings added = session().workspace().views.back();
        session().navigate(added.id, [&](Navigation& navigation) {
            for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
                navigation.setRange(added, static_cast<Direction>(axis), ranges[axis]);
            }
        });
    });
}

} // namespace milliard
