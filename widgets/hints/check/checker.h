#pragma once

#include "core/insight/check/findings.h"
#include "widgets/session/session.h"

#include <QTimer>

namespace milliard {

/// Checks the current table in the background, and keeps what was found of each table. A small one is checked once
/// unasked, when the views are done. After that a table is checked again only while somebody is watching.
class Checker : public QObject {
    Q_OBJECT

public:
    struct State {
        /// Null until a check has ended.
        std::shared_ptr<const checking::Findings> findings;
        std::string error;
        /// The table has not changed since.
        bool isCurrent = false;
        bool isBusy = false;
    };

    Checker(Session& session, QObject* parent);
    ~Checker() override;

    /// Of the current table.
    State state() const;
    /// From now on that table is checked, however large or far it is.
    void ask();
    void setWatched(bool isWatched);

signals:
    void changed();

private:
    /// All that the findings depend on.
    struct Subject {
        TableRef rows;
        std::optional<Filter> filter;
        std::vector<Definition> virtualColumns;

        static Subject of(const TableState& table) { return {table.stored, table.filter, table.virtualColumns}; }
        bool operator==(const Subject&) const = default;
    };
    struct Record {
        Subject subject;
        std::shared_ptr<const checking::Findings> findings;
        std::string error;
        bool isAsked = false;
        /// The check that was asked for goes on while nobody watches.
        bool isAwaited = false;
        /// The user has cancelled its check.
        bool isDeclined = false;
    };
    struct Run;

    bool isDue(const TableState& table) const;
    void follow();
    void start(const TableState& table);
    void showProgress();
    void keep(std::shared_ptr<const checking::Findings> findings, std::string error);

    Session& m_session;
    std::map<TableId, Record> m_records;
    bool m_isWatched = false;
    QTimer m_quiet;
    std::unique_ptr<Run> m_run;
};

} // namespace milliard
