#include "widgets/hints/check/checker.h"

#include "core/insight/check/limits.h"
#include "widgets/session/background_job.h"

namespace milliard {
namespace {

bool isQuickToCheck(const TableState& table) {
    const TableInfo& info = table.info();
    return table.stored->abilities().isHere && info.rows <= checking::unaskedRows &&
           info.rows * std::ssize(info.columns) <= checking::unaskedCells;
}

} // namespace

struct Checker::Run {
    Run(const TableState& checked, BackgroundJob::Work work, BackgroundJob::Endings endings)
        : table(checked.id), subject(Subject::of(checked)), job(std::move(work), std::move(endings)) {}

    TableId table;
    Subject subject;
    BackgroundJob job;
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
            (m_run->subject != Subject::of(*table) && !isQuickToCheck(*table))) {
            m_run->job.drop();
        }
        showProgress();
    } else if (isWanted) {
        m_isWatched ? start(*table) : m_quiet.start();
    }
    emit changed();
}

void Checker::start(const TableState& table) {
    const auto work = [this, table](const Progress& progress, const BackgroundJob::Post& /*post*/) {
        return [this, findings = std::make_shared<const checking::Findings>(
                          checking::checkTable(m_session.engine(), table, progress))] { keep(findings, {}); };
    };
    const auto finish = [this] {
        m_run.reset();
        follow();
    };
    m_run = std::make_unique<Run>(
        table, work,
        BackgroundJob::Endings{.onFailed = [this](const std::string& message) { keep(nullptr, message); },
                               .onEnded = finish});
    showProgress();
}

void Checker::showProgress() {
    if (m_isWatched) {
        m_run->job.showIn(m_session, "Checking", [this] {
            m_records[m_run->table].isDeclined = true;
            m_run->job.drop();
        });
    }
}

void Checker::keep(std::shared_ptr<const checking::Findings> findings, std::string error) {
    Record& record = m_records[m_run->table];
    record = {m_run->subject, std::move(findings), std::move(error), record.isAsked};
}

} // namespace milliard
