#pragma once

#include "core/engine/queried_rows.h"
#include "core/formats/formats.h"
#include "widgets/session/asker.h"
#include "widgets/session/tasks.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

namespace milliard {

/// Picks the rows, the columns, the format and the file of an export, and shows how large it will be.
class ExportDialog : public QDialog {
public:
    /// Gets the script's line that exports.
    using Export = std::function<void(const std::string& line, const QString& file)>;

    /// `selection` is the name of the one to offer first; empty for all rows.
    ExportDialog(Session& session, const Executor& executor, TableState table, const std::string& selection,
                 const QString& folder, Export write, QWidget* parent);

private:
    void listRows(const std::string& selection);
    QLayout* makeColumnList();
    QLayout* makeFileRow(const QString& suggested);
    std::optional<Expression> whereOf(int rowsIndex) const;
    QueriedRows::Choice choice() const;
    std::string line() const;
    const FormatInfo& format() const { return m_formats[static_cast<std::size_t>(m_format->currentIndex())]; }
    /// The format that the typed name's suffix stands for; -1 if none.
    int formatOfName() const;
    QString file() const;
    void followChoices();
    void estimate();

    Engine& m_engine;
    const Executor& m_executor;
    TableState m_table;
    std::vector<Definition> m_definitions = m_table.columns();
    std::vector<FormatInfo> m_formats = writableFormats();
    /// For each entry of the rows' box, once they are counted.
    std::vector<std::int64_t> m_counts;

    QComboBox* m_rows = new QComboBox;
    QListWidget* m_columns = new QListWidget;
    QComboBox* m_format = new QComboBox;
    QLineEdit* m_file = new QLineEdit;
    QLabel* m_size;
    QLabel* m_note;
    QPushButton* m_export = nullptr;
    int m_latest = 0;
    bool m_isEstimating = false;
    Asker m_asker;
    Tasks m_tasks;
};

} // namespace milliard
