#include "widgets/vo/samp/samp_relay.h"

#include "core/samp/bridge.h"
#include "core/samp/positions.h"
#include "widgets/look/wording.h"
#include "widgets/views/sky/sky_view.h"

namespace milliard {

SampRelay::SampRelay(ScriptRunner& runner, ViewArea& views)
    : m_session(runner.session()), m_views(views),
      m_bridge(std::make_shared<samp::Bridge>(m_session.engine(), runner.stage().executor)) {
    runner.stage().bridge = m_bridge;
    connection().watch([this](const std::string& trouble) {
        const auto follow = [this, trouble] {
            if (!trouble.empty()) {
                emit m_session.warned(sentence(trouble));
            }
            emit peersChanged();
            catchUp();
        };
        QMetaObject::invokeMethod(this, follow, Qt::QueuedConnection);
    });
    // Queued, so that a change which another program has caused is marked as such by then.
    connect(&m_session, &Session::changed, this, &SampRelay::catchUp, Qt::QueuedConnection);
}

SampRelay::~SampRelay() {
    connection().watch(nullptr);
}

samp::Connection& SampRelay::connection() const {
    return m_bridge->connection();
}

void SampRelay::setAnnouncing(bool announces) {
    m_announces = announces;
    catchUp();
}

std::optional<Pose> SampRelay::poseOf(const ViewSettings& view) const {
    const ViewFrame* frame = m_views.frame(view.id);
    const auto* sky = frame != nullptr ? dynamic_cast<const SkyView*>(&frame->view()) : nullptr;
    return sky != nullptr ? std::optional(sky->skyWindow().pose) : std::nullopt;
}

SampRelay::Pick SampRelay::currentPick() const {
    return m_session.pickedRow() && m_session.table() != nullptr ? Pick({m_session.table()->id, *m_session.pickedRow()})
                                                                 : std::nullopt;
}

void SampRelay::catchUp() {
    const bool isHeard = m_announces && connection().isConnected();
    if (!isHeard || !currentPick()) {
        m_knownPick = currentPick();
    }
    // Nothing comes or goes in the middle of a drag.
    if (m_session.document().isProvisional()) {
        return;
    }
    if (!m_isTaking) {
        takeNext();
    }
    if (isHeard && !m_isAnnouncing && m_session.table() != nullptr) {
        announceNext();
    }
}

void SampRelay::takeNext() {
    if (const std::optional<samp::Arrival> arrival = connection().take()) {
        start(m_isTaking, qt(fmt::format("Taking a {} from {}", arrival->kindName(), arrival->sender)),
              std::bind_front(&samp::Bridge::receive, m_bridge.get(), *arrival, m_session.workspace(),
                              deskFor(arrival->sender)));
    }
}

void SampRelay::announceNext() {
    const TableState& table = *m_session.table();
    const std::string selection = m_session.selection() != nullptr ? m_session.selection()->name : "";
    if (m_bridge->hasNewsOf(table, selection)) {
        start(m_isAnnouncing, "Sending the selection", [this, table, selection](const Progress& progress) {
            m_bridge->announceSelection(table, selection, progress);
            return Tasks::Sequel();
        });
    } else if (const Pick pick = currentPick(); std::exchange(m_knownPick, pick) != pick) {
        start(m_isAnnouncing, "Sending the row", [this, table, row = pick->second](const Progress& progress) {
            m_bridge->announceRow(table, row, progress);
            return Tasks::Sequel();
        });
    }
}

void SampRelay::start(bool& isBusy, const QString& label, Tasks::Work work) {
    isBusy = true;
    const auto goOn = [this, &isBusy] {
        isBusy = false;
        catchUp();
    };
    m_tasks.start(label, [this, goOn, work = std::move(work)](const Progress& progress) -> Tasks::Sequel {
        try {
            return [this, goOn, sequel = work(progress)] {
                if (sequel) {
                    m_session.attempt(sequel);
                }
                goOn();
            };
        } catch (...) {
            QMetaObject::invokeMethod(this, goOn, Qt::QueuedConnection);
            throw;
        }
    });
}

samp::Desk SampRelay::deskFor(const std::string& sender) {
    return {.document = m_session.document(),
            .open = [this](const Command& command) { m_session.document().run(command); },
            .show =
                [this](TableId table, const std::string& selection) {
                    m_session.setTable(table);
                    m_session.setSelection(selection);
                },
            .pick =
                [this](TableId table, std::int64_t row) {
                    m_session.setTable(table);
                    m_session.pick(row);
                    m_knownPick = currentPick();
                },
            .point = [this, sender](SkyPosition position) { pointAt(position, sender); },
            .inform = [this](const std::string& news) { emit m_session.informed(sentence(news)); },
            .warn = [this](const std::string& warning) { emit m_session.warned(sentence(warning)); },
            .wantsOnlyNews = true};
}

void SampRelay::pointAt(SkyPosition position, const std::string& sender) {
    bool isShown = false;
    for (const ViewSettings& view : m_session.workspace().views) {
        if (const std::optional<Pose> pose = view.table == m_session.table()->id ? poseOf(view) : std::nullopt) {
            m_session.navigate(view.id,
                               [&](Navigation& navigation) { samp::turnTo(navigation, view, pose->field, position); });
            isShown = true;
        }
    }
    if (!isShown) {
        emit m_session.informed(qt(fmt::format("{} points at {:.5f} {:+.5f}, where a sky view would now turn.", sender,
                                               position.longitude, position.latitude)));
    }
}

} // namespace milliard
