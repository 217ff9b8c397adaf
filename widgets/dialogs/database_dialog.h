#pragma once

#include "widgets/session/tasks.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

namespace milliard {

/// Asks for a database's address, and for one of its tables or a query.
class DatabaseDialog : public QDialog {
public:
    DatabaseDialog(Session& session, const QString& address, std::function<void(const QString& source)> open,
                   QWidget* parent);

private:
    void listTables();
    QString source() const;

    QLineEdit* m_address = new QLineEdit;
    QListWidget* m_tables = new QListWidget;
    QPlainTextEdit* m_query = new QPlainTextEdit;
    QLabel* m_message;
    Tasks m_tasks;
};

} // namespace milliard
