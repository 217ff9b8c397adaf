#pragma once

#include "core/remote/tap/vosi.h"

#include <QLineEdit>
#include <QSplitter>
#include <QTreeWidget>

namespace milliard {

/// An archive's tables by their schemas, and the columns of one, each with a box to tick.
class SchemaBrowser : public QSplitter {
    Q_OBJECT

public:
    SchemaBrowser();

    void showTables(std::vector<remote::ArchiveTable> tables);
    /// Of the current table.
    void showColumns(const std::vector<remote::ArchiveColumn>& columns);

    /// Null if there is none.
    const remote::ArchiveTable* table() const;
    std::vector<std::string> tickedColumns() const;

signals:
    void tableChanged();
    void ticked();

private:
    void addList(QLineEdit* filter, QTreeWidget* list, const QString& name);

    std::vector<remote::ArchiveTable> m_tables;
    QTreeWidget* m_tableList = new QTreeWidget;
    QTreeWidget* m_columnList = new QTreeWidget;
    QLineEdit* m_tableFilter = new QLineEdit;
    QLineEdit* m_columnFilter = new QLineEdit;
};

} // namespace milliard
