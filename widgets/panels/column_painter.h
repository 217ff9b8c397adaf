#pragma once

#include "widgets/session/asker.h"

#include <QStyledItemDelegate>
#include <QTimer>

#include <set>

namespace milliard {

/// Draws a column's entry in the list: its name and unit, its share of nulls, and a small histogram. Only the columns
/// that come into view are sampled.
class ColumnPainter : public QStyledItemDelegate {
public:
    static constexpr int unitRole = Qt::UserRole + 1;

    ColumnPainter(Session& session, QAbstractItemView& list);

    /// For when the table or its columns have changed.
    void forget();
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    void askForWanted();

    Session& m_session;
    QAbstractItemView& m_list;
    std::map<QString, std::pair<Sketch, QString>> m_sketches;
    mutable std::set<QString> m_wanted;
    mutable QTimer m_soon;
    Asker m_asker{m_session, "Sampling columns"};
};

} // namespace milliard
