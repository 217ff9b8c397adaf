#pragma once

#include "core/remote/tap/query_builder.h"
#include "widgets/vo/search/position_box.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace milliard {

/// The fields of the query builder: rows, region, match and conditions.
class QueryForm : public QWidget {
    Q_OBJECT

public:
    QueryForm(Session& session, const ViewArea& views);

    /// It forgets the conditions.
    void setColumns(std::vector<remote::ArchiveColumn> columns);
    QLineEdit* position() const { return m_position->field(); }

    /// Without its table, its chosen columns and its node. Throws Error.
    remote::QueryWish wish() const;
    /// The words of a `tap` line that upload the rows to match; empty unless `query` uses them.
    std::string uploadWords(const std::string& query) const;

signals:
    void changed();

private:
    struct ConditionFields {
        QWidget* row;
        QComboBox* column;
        QComboBox* comparison;
        QLineEdit* value;
    };

    QLineEdit* addText(const QString& name, const QString& initial, const QString& hint);
    QComboBox* addChoice(const QString& name, const QStringList& items);
    void addCondition();
    void listTables();
    void followMatch();
    const TableState* matched() const;
    bool uploads() const { return m_way->currentIndex() == 0; }

    Session& m_session;
    std::vector<remote::ArchiveColumn> m_columns;
    QLineEdit* m_top;
    PositionBox* m_position;
    QLineEdit* m_radius;
    QComboBox* m_table;
    QComboBox* m_rows;
    QComboBox* m_way;
    QLineEdit* m_nearness;
    QVBoxLayout* m_conditionRows = new QVBoxLayout;
    std::vector<ConditionFields> m_conditions;
};

} // namespace milliard
