#include "widgets/session/followers.h"

#include "core/engine/followed_file.h"
#include "widgets/look/wording.h"

#include <QGuiApplication>

#include <thread>

namespace milliard {

struct Followers::Follower {
    explicit Follower(const TableState& table)
        : shown(table.stored), file(Source::parse(table.stored->source())),
          reader([this](const std::stop_token& stop) { read(stop); }) {}

    void read(const std::stop_token& stop) {
        try {
            for (;;) {
                Engine::Opened longer = file.next(Progress(stop));
                const std::lock_guard lock(mutex);
                news = std::move(longer);
            }
        } catch (const std::exception& error) {
            const std::lock_guard lock(mutex);
            failure = error.what();
        }
    }

    TableRef shown;

    FollowedFile file;
    std::mutex mutex;
    std::optional<Engine::Opened> news;
    std::string failure;
    std::jthread reader;
};

Followers::Followers(Session& session) : m_session(session) {
    m_tick.setInterval(200);
    m_sinceShown.start();
    connect(&m_tick, &QTimer::timeout, this, &Followers::showNews);
}

Followers::~Followers() = default;

void Followers::start(const TableState& table) {
    if (table.stored->derivation() != nullptr) {
        fail("a table that has been edited cannot follow its file; open the file again");
    }
    m_followers[table.id] = std::make_unique<Follower>(table);
    m_tick.start();
    emit changed();
}

void Followers::stop(TableId table) {
    m_followers.erase(table);
    if (m_followers.empty()) {
        m_tick.stop();
    }
    emit changed();
}

void Followers::showNews() {
    constexpr qint64 mostPatience = 10'000;
    if (QGuiApplication::mouseButtons() != Qt::NoButton ||
        (!m_session.isSettled() && !m_sinceShown.hasExpired(mostPatience))) {
        return;
    }
    std::vector<TableId> ended;
    for (const auto& [id, follower] : m_followers) {
        std::unique_lock lock(follower->mutex);
        const std::optional<Engine::Opened> news = std::exchange(follower->news, std::nullopt);
        std::string failure = follower->failure;
        lock.unlock();

        const TableState* table = m_session.workspace().findTable(id);
        if (table == nullptr || withoutEdits(table->stored) != follower->shown) {
            ended.push_back(id);
            continue;
        }
        const std::string title = table->title;
        try {
            if (news) {
                const bool hasNewWarning = news->warnings.size() > table->warnings.size();
                m_session.replaceRows(id, *news);
                follower->shown = news->table;
                m_sinceShown.start();
                if (hasNewWarning) {
                    emit m_session.warned(sentence(news->warnings.back()));
                }
            }
        } catch (const Error& error) {
            failure = error.what();
        }
        if (!failure.empty()) {
            ended.push_back(id);
            emit m_session.failed(qt(fmt::format("Stopped following {}: {}", title, failure)));
        }
    }
    std::ranges::for_each(ended, std::bind_front(&Followers::stop, this));
}

} // namespace milliard
