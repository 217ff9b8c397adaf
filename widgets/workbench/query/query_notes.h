#pragma once

#include "core/remote/federation/federation.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/session/preferences.h"

#include <QTabWidget>

class QListWidget;

namespace milliard {

class TextList;

/// What stands beside a query: the earlier ones, and the plan of a federated one as it unfolds.
class QueryNotes : public QTabWidget {
    Q_OBJECT

public:
    explicit QueryNotes(ScriptRunner& runner);

    /// A query, after the address of its service and a line's end if `haveServices`.
    void listEarlier(const QStringList& queries, bool haveServices);
    /// Shows the steps that end from now on, until endPlan().
    void beginPlan();
    void endPlan() { m_isListening = false; }

signals:
    void chosen(const QString& query, const QString& service);

private:
    void showSteps();

    QListWidget* m_earlier;
    TextList* m_plan;
    std::vector<remote::Step> m_steps;
    bool m_isListening = false;
};

/// Those that the user has named.
std::vector<remote::Node> nodesOf(const Preferences& preferences);

/// The line of a script that runs `query`, with the addresses of those nodes that it uses.
std::string queryLine(const std::string& query, std::span<const remote::Node> nodes);

} // namespace milliard
