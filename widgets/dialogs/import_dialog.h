#pragma once

#include "core/formats/csv/preview.h"
#include "widgets/session/tasks.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableWidget>

namespace milliard {

/// Shows how the start of a text file is read, and lets the user settle what the file leaves open.
class ImportDialog : public QDialog {
public:
    /// `trouble` is what opening it has said, which may be about a line that no preview reaches.
    ImportDialog(Session& session, Source source, QString trouble, std::function<void(const QString& source)> open,
                 QWidget* parent);

private:
    QComboBox* optionBox(const QString& name, const std::string& key,
                         const QList<std::pair<QString, QString>>& choices);
    QComboBox* typeBox(const ColumnInfo& column);
    /// With the options as they are set now. Throws Error.
    Source chosenSource() const;
    void refresh();
    void present(const csv::Preview& preview);
    void fillTable(const csv::Preview& preview);

    Source m_source;
    QString m_trouble;
    std::map<std::string, QComboBox*> m_options;
    QSpinBox* m_headerLine;
    QPlainTextEdit* m_lines;
    QTableWidget* m_table;
    QLabel* m_message;
    QPushButton* m_open = nullptr;
    int m_latest = 0;
    Tasks m_tasks;
};

} // namespace milliard
