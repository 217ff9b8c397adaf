#pragma once

#include "core/insight/ranking/subjects.h"
#include "widgets/controls/following_panel.h"
#include "widgets/hints/ranking/card_grid.h"
#include "widgets/session/background_job.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <list>

namespace milliard {

/// A line that sums a ranking up, above its cards. Each ranking is made on a thread of its own, and cancels the last.
class RankingPanel : public FollowingPanel {
public:
    ~RankingPanel() override;

protected:
    using News = BackgroundJob::News;
    /// It may post estimates, and returns the last news.
    using Work = std::function<News(const ranking::Means&, const Progress&, const BackgroundJob::Post&)>;

    RankingPanel(Session& session, const Executor& executor, QString label);

    QHBoxLayout& heading() const { return *m_heading; }
    /// It holds the grids, and is dimmed while they are out of date.
    void setBody(QWidget* body);
    virtual void clearCards() = 0;

    /// Does nothing if the table's columns and these rows are what it was last given.
    void rank(const TableState& table, const std::optional<Expression>& rows, Work work);
    void showSummary(const QString& text);
    void showInstead(const QString& text);
    /// Adds the view, or makes it the current one if it is there. It starts with the ranges that are given.
    void plot(ViewSettings view, std::span<const Interval> ranges = {});

private:
    struct Wish {
        TableId id;
        /// Null once its work has been cut short.
        TableRef table;
        std::vector<Definition> columns;
        std::optional<Expression> filter;
        std::optional<Expression> rows;

        bool operator==(const Wish&) const = default;
    };

    void rest() override;
    void abandon();
    void showCancelled();
    void showTrouble(const QString& text);

    const Executor& m_executor;
    QString m_label;
    QHBoxLayout* m_heading = new QHBoxLayout;
    QLabel* m_summary;
    QPushButton* m_again;
    QWidget* m_body = nullptr;
    std::optional<Wish> m_wish;
    /// Only the last may still be wanted.
    std::list<BackgroundJob> m_jobs;
};

} // namespace milliard
