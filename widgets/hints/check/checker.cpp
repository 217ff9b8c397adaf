#include "widgets/hints/check/checker.h"

#include "core/insight/check/limits.h"
#include "widgets/session/activity.h"

#include <thread>

namespace milliard {
namespace {

bool isQuickToCheck(const TableState& table) {
    const TableInfo& info = table.info();
    return table.stored->abilities().isHere && info.rows <= checking::unaskedRows &&
           info.rows * std::ssize(info.columns) <= checking::unaskedCells;
}

} // namespace

struct Checker::Run {
    TableId table{};
    Record result;
    std::atomic<double> progress = 0;
    /// Only while somebody waits for it.
    std::optional<Activity> activity;
    QTimer ticks;
    std::jthread thread;
};

Checker::Checker(Session& session, QObject* parent) : QObject(parent), m_session(session) {
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(400);
    connect(&session, &Session::changed, this, &Checker::follow);
    connect(&m_quiet, &QTimer::timeout, this, [this] {
        if (!m_run && m_session.table() != nullptr && isDue(*m_session.table())) {
            m_session.isSettled() ? start(*m_session.table()) : m_quiet.start();
            emit changed();
        }
    });
}

Checker::~Checker() = default;

Checker::State Checker::state() const {
    const TableState* table = m_session.table();
    if (table == nullptr) {
        return {};
    }
    State state{.isBusy = isDue(*table)};
    if (const auto found = m_records.find(table->id); found != m_records.end()) {
        state.findings = found->second.findings;
        state.error = found->second.error;
        state.isCurrent = found->second.subject == Subject::of(*table);
    }
    return state;
}

void Checker::ask() {
    if (const TableState* table = m_session.table()) {
        Record& record = m_records[table->id];
        if (!record.error.empty()) {
            record = {};
        }
        record.isAsked = true;
        record.isAwaited = record.subject != Subject::of(*table);
        record.isDeclined = false;
        follow();
    }
}

void Checker::setWatched(bool isWatched) {
    m_isWatched = isWatched;
    follow();
}

bool Checker::isDue(const TableState& table) const {
    const auto found = m_records.find(table.id);
    if (found == m_records.end()) {
        return isQuickToCheck(table);
    }
    const Record& record = found->second;
    const bool isTiny =
        isQuickToCheck(table) && table.info().rows * std::ssize(table.info().columns) <= checking::unaskedCells / 20;
    const bool isWanted = isTiny || record.isAwaited || (m_isWatched && (record.isAsked || isQuickToCheck(table)));
    return isWanted && !record.isDeclined && record.subject != Subject::of(table);
}

void Checker::follow() {
    if (m_session.document().isProvisional()) {
        return;
    }
    std::erase_if(m_records,
                  [this](const auto& each) { return m_session.workspace().findTable(each.first) == nullptr; });
    const TableState* table = m_session.table();
    const bool isWanted = table != nullptr && isDue(*table);
    if (m_run) {
        // A short one may end though it is out of date, or a file that grows would never get any findings.
        if (!isWanted || m_run->table != table->id ||
            (m_run->result.subject != Subject::of(*table) && !isQuickToCheck(*table))) {
            m_run->thread.request_stop();
        }
        showProgress();
    } else if (isWanted) {
        m_isWatched ? start(*table) : m_quiet.start();
    }
    emit changed();
}

void Checker::start(const TableState& table) {
    m_run = std::make_unique<Run>();
    Run& run = *m_run;
    run.table = table.id;
    run.result.subject = Subject::of(table);
    run.thread = std::jthread([this, &run, table](const std::stop_token& stop) {
        try {
            run.result.findings = std::make_shared<checking::Findings>(checking::checkTable(
                m_session.engine(), table, Progress(stop, [&run](double done) { run.progress = done; })));
        } catch (const Cancelled&) {
            run.result.findings = nullptr;
        } catch (const std::exception& error) {
            run.result.error = error.what();
        }
        QMetaObject::invokeMethod(this, &Checker::finish, Qt::QueuedConnection);
    });
    showProgress();
}

void Checker::showProgress() {
    Run& run = *m_run;
    if (m_isWatched && !run.activity) {
        run.activity.emplace(m_session, "Checking", [this, &run] {
            m_records[run.table].isDeclined = true;
            run.thread.request_stop();
        });
        connect(&run.ticks, &QTimer::timeout, this, [&run] { run.activity->setProgress(run.progress); });
        run.ticks.start(100);
    }
}

void Checker::finish() {
    const std::unique_ptr<Run> run = std::move(m_run);
    const bool wasStopped = run->thread.get_stop_token().stop_requested();
    run->thread.join();
    if (!wasStopped && (run->result.findings || !run->result.error.empty())) {
        Record& record = m_records[run->table];
        run->result.isAsked = record.isAsked;
        record = run->result;
    }
    follow();
}

} // namespace milliard
