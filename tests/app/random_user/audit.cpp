#include "tests/app/random_user/audit.h"

#include "tests/app/random_user/vitals.h"
#include "widgets/look/wording.h"

#include <QTreeWidget>

#include <future>

namespace milliard::test {
namespace {

/// All of them for a grid, and the number of rows for a summary.
std::vector<double> countsIn(const Answer& answer, const Request& request) {
    const auto* wanted = std::get_if<GridRequest>(&request);
    if (wanted == nullptr) {
        return {static_cast<double>(answer.as<Summary>()->rows)};
    }
    const Grid& grid = *answer.as<Grid>();
    std::vector counts{static_cast<double>(grid.inside), static_cast<double>(grid.outside),
                       static_cast<double>(grid.null)};
    for (std::size_t layer = 0; layer < grid.layers.size(); ++layer) {
        if (wanted->statistics[layer].isPlainCount()) {
            counts.insert(counts.end(), grid.layers[layer].values.begin(), grid.layers[layer].values.end());
        }
    }
    return counts;
}

/// Answers by plain scans, and holds the answers that the window's engine has for the same queries against them.
class Examiner : public RoutingEngine {
public:
    Examiner(WindowDriver& driver, Audited& audited)
        : RoutingEngine(driver.executor, {.preparation = Tuning::Preparation::None}), m_examined(driver.engine),
          m_audited(audited) {}

    void ask(Query query, std::stop_token stop, Handler handler) override {
        // An axis's first range comes from a sample, and must be the window's own.
        if (std::holds_alternative<ProfileRequest>(query.request)) {
            m_examined.ask(std::move(query), std::move(stop), std::move(handler));
            return;
        }
        const Query usual{query.table, query.where, query.request};
        Query plain = usual;
        plain.mayReuse = false;
        const bool counts =
            std::holds_alternative<GridRequest>(query.request) || std::holds_alternative<SummaryRequest>(query.request);
        if (!counts) {
            RoutingEngine::ask(std::move(plain), std::move(stop), std::move(handler));
            return;
        }
        const Answer scanned = finalAnswer([&](Handler last) { RoutingEngine::ask(plain, {}, std::move(last)); });
        const Answer given = finalAnswer([&](Handler last) { m_examined.ask(usual, {}, std::move(last)); });
        if (given.status != scanned.status || (given.status == Answer::Status::Exact &&
                                               countsIn(given, usual.request) != countsIn(scanned, usual.request))) {
            giveUp(fmt::format("way {} differs from a scan for {} {}{}", static_cast<int>(given.way),
                               usual.serialised(), given.error, scanned.error));
        }
        ++m_audited.answers;
        handler(scanned);
    }

private:
    static Answer finalAnswer(const std::function<void(Handler)>& start) {
        const auto promise = std::make_shared<std::promise<Answer>>();
        std::future<Answer> future = promise->get_future();
        start([promise](const Answer& answer) {
            if (answer.isFinal()) {
                promise->set_value(answer);
            }
        });
        return future.get();
    }

    Engine& m_examined;
    Audited& m_audited;
};

std::int64_t rowsWhere(Engine& engine, const TableState& table, const std::optional<Expression>& condition) {
    return engine.await({table.table, table.where(condition), SummaryRequest()}).as<Summary>()->rows;
}

std::string accountOf(const ViewStatus& status) {
    return status.state == ViewStatus::State::Exact
               ? fmt::format("{} shown, {} outside, {} null, {} without a place", status.shown, status.outside,
                             status.null, status.unplottable)
               : fmt::format("state {} {}", static_cast<int>(status.state), status.error.toStdString());
}

/// Against a new view of the same size, which has no past and sees only scans.
void auditView(const View& view, Session& fresh) {
    const std::unique_ptr<View> twin(View::make(fresh, view.settings().id));
    twin->setAttribute(Qt::WA_DontShowOnScreen);
    twin->setAttribute(Qt::WA_QuitOnClose, false);
    twin->setFixedSize(view.size());
    twin->show();
    waitUntilSettled(fresh);
    const ViewStatus& status = view.status();
    if (accountOf(status) != accountOf(twin->status())) {
        giveUp(fmt::format("{} has {}, but a scan gives {}", view.settings().script(), accountOf(status),
                           accountOf(twin->status())));
    }
    const bool addsUp = status.state == ViewStatus::State::Exact &&
                        status.shown + status.outside + status.null == rowsWhere(fresh.engine(), twin->table(), {});
    if (!addsUp && status.state != ViewStatus::State::Failed) {
        giveUp(fmt::format("{} has {}, which is not all rows", view.settings().script(), accountOf(status)));
    }
}

} // namespace

void audit(WindowDriver& driver, Audited& audited) {
    if (driver.session.table() == nullptr) {
        return;
    }
    Examiner examiner(driver, audited);
    const TableState table = *driver.session.table();
    const auto& list = driver.named<QTreeWidget>("Selections");
    for (int index = 0; const NamedSelection& named : table.selections) {
        const QString listed = list.topLevelItem(index++)->text(1);
        const std::int64_t rows = rowsWhere(examiner, table, named.rows());
        if (listed != countText(rows)) {
            giveUp(
                fmt::format("{} is listed with {} rows, but a scan gives {}", named.name, listed.toStdString(), rows));
        }
        ++audited.selections;
    }

    Session fresh(examiner);
    fresh.document().startFrom(driver.session.workspace(), driver.session.navigation(), {});
    for (const ViewSettings& settings : fresh.workspace().views) {
        if (const View& view = driver.window.views().frame(settings.id)->view(); view.isVisible()) {
            auditView(view, fresh);
            ++audited.views;
        }
    }
}

} // namespace milliard::test
