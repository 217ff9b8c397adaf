#include "widgets/session/asker.h"

#include "core/engine/far_table.h"
#include "widgets/session/activity.h"

#include <mutex>

namespace milliard {
namespace {

std::uint64_t recoveriesOf(const std::vector<Query>& queries) {
    std::uint64_t recoveries = 0;
    for (const Query& query : queries) {
        const FarTable* far = FarTable::of(query.table);
        recoveries += far != nullptr ? far->recoveries() : 0;
    }
    return recoveries;
}

} // namespace

struct Asker::Mailbox {
    std::mutex mutex;
    /// Null once nobody listens.
    Asker* addressee = nullptr;
    bool hasNews = false;
    std::vector<std::optional<Answer>> answers;

    void post(std::size_t index, Answer answer) {
        const std::lock_guard lock(mutex);
        // The end of a stream of rows carries none of them, and an estimate may only tell of progress.
        if (!answer.result && answers[index]) {
            answer.result = answers[index]->result;
            answer.share = answers[index]->share;
        }
        answers[index] = std::move(answer);
        if (addressee != nullptr && !std::exchange(hasNews, true)) {
            QMetaObject::invokeMethod(addressee, &Asker::collect, Qt::QueuedConnection);
        }
    }

    std::vector<std::optional<Answer>> takeNews() {
        const std::lock_guard lock(mutex);
        return std::exchange(hasNews, false) ? answers : std::vector<std::optional<Answer>>();
    }
};

struct Asker::Running {
    Running(Asker& asker, Wish started)
        : wish(std::move(started)), activity(asker.m_session, asker.m_label, [&asker] { asker.stop(); }) {
        mailbox->addressee = &asker;
        mailbox->answers.resize(wish.queries.size());
    }

    ~Running() {
        stop.request_stop();
        const std::lock_guard lock(mailbox->mutex);
        mailbox->addressee = nullptr;
    }

    Wish wish;
    Activity activity;
    std::stop_source stop;
    std::shared_ptr<Mailbox> mailbox = std::make_shared<Mailbox>();
    bool hasAnswered = false;
    std::uint64_t recoveries = recoveriesOf(wish.queries);
};

Asker::Asker(Session& session, QString label) : m_session(session), m_label(std::move(label)) {
    m_patience.setSingleShot(true);
    m_patience.setInterval(250);
    connect(&m_patience, &QTimer::timeout, this, &Asker::startWaiting);
    connect(&session.heldQueries(), &HeldQueries::released, this, &Asker::startWaiting);
}

Asker::~Asker() {
    m_session.heldQueries().note(this, false);
}

bool Asker::ask(std::vector<Query> queries, Receiver receive, const Digest& context) {
    if (queries.empty()) {
        stop();
        return false;
    }
    Digest key = context;
    for (Query& query : queries) {
        query.isProvisional = query.wantsEstimates && m_session.document().isProvisional();
        key = key.with(query.key()).with(query.isProvisional);
    }
    if (std::exchange(m_latest, key) == key) {
        return false;
    }
    m_waiting = Wish{key, std::move(queries), std::move(receive)};
    if (m_running && m_running->wish.key == key) {
        m_waiting.reset();
    } else if (!m_running || m_running->hasAnswered) {
        startWaiting();
    } else if (!m_patience.isActive()) {
        m_patience.start();
    }
    return true;
}

void Asker::stop() {
    m_latest.reset();
    m_waiting.reset();
    m_running.reset();
    m_session.heldQueries().note(this, false);
}

void Asker::startWaiting() {
    m_patience.stop();
    const bool isHeld = m_waiting && m_session.heldQueries().mustWait(m_waiting->queries);
    m_session.heldQueries().note(this, isHeld);
    if (!m_waiting || isHeld) {
        return;
    }
    m_running = std::make_unique<Running>(*this, *std::exchange(m_waiting, std::nullopt));
    for (std::size_t index = 0; index < m_running->wish.queries.size(); ++index) {
        m_session.engine().ask(
            m_running->wish.queries[index], m_running->stop.get_token(),
            [mailbox = m_running->mailbox, index](const Answer& answer) { mailbox->post(index, answer); });
    }
}

void Asker::collect() {
    const std::vector<std::optional<Answer>> news =
        m_running ? m_running->mailbox->takeNews() : std::vector<std::optional<Answer>>();
    if (news.empty() || std::ranges::any_of(news, [](const auto& answer) { return !answer; })) {
        return;
    }
    Answers answers{.isSuperseded = m_waiting.has_value()};
    bool isWhole = true;
    for (const std::optional<Answer>& answer : news) {
        answers.each.push_back(*answer);
        answers.isExact &= answer->status == Answer::Status::Exact;
        answers.progress = std::min(answers.progress, answer->progress);
        answers.share = std::min(answers.share, answer->share);
        answers.seconds = std::max(answers.seconds, answer->seconds);
        isWhole &= answer->result != nullptr || answer->status == Answer::Status::Exact;
        if (answer->status > Answer::Status::Exact) {
            answers.error = answer->status == Answer::Status::Failed ? answer->error : "cancelled";
        }
    }
    const bool hasFailed = !answers.error.empty();
    if (hasFailed) {
        answers.each.clear();
    }

    // The receiver may ask again, so our own state is put in order first.
    const Receiver receive = m_running->wish.receive;
    m_running->hasAnswered = true;
    m_running->activity.setProgress(answers.progress);
    if (hasFailed && FarTable::of(m_running->wish.queries[0].table) != nullptr) {
        // They are asked again once their server is back, unless others have been asked by then.
        auto* vigil = new QTimer(this);
        vigil->callOnTimeout(this, [this, vigil, wish = m_running->wish, before = m_running->recoveries] {
            const bool isWanted = m_latest == wish.key && !m_running && !m_waiting;
            if (isWanted && recoveriesOf(wish.queries) == before) {
                return;
            }
            vigil->stop();
            vigil->deleteLater();
            if (isWanted) {
                m_waiting = wish;
                startWaiting();
            }
        });
        vigil->start(250);
    }
    if (answers.isExact || hasFailed) {
        m_running.reset();
    }
    startWaiting();
    if (isWhole || hasFailed) {
        receive(answers);
    }
}

} // namespace milliard
