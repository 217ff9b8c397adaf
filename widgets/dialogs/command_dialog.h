#pragma once

#include "core/formats/formats.h"
#include "widgets/scripting/script_runner.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace milliard {

/// A form that writes a line of the command language, shows it, and runs it. A refusal appears in the form.
class CommandDialog : public QDialog {
public:
    CommandDialog(ScriptRunner& runner, const QString& title, const QString& button, QWidget* parent);

    // The fields. `name` is what a screen reader calls one.
    QLineEdit* text(const QString& name, const QString& initial = {}, const QString& hint = {});
    QComboBox* choice(const QString& name, const QStringList& items);
    /// It lists the table's columns, and takes any expression.
    QComboBox* expression(const QString& name, const TableState& table, const std::string& initial = {},
                          const QString& hint = {});
    /// Only a column, by its plain name.
    QComboBox* column(const std::vector<Definition>& columns, const std::string& initial);
    /// All rows, or a selection's.
    QComboBox* rows(const QString& name, const TableState& table);
    QCheckBox* check(const QString& text, bool isChecked = false);
    QSpinBox* count(const QString& name, int least, int most, int initial);

    /// A name, and a button that looks for one. Its words are the name, and `force` once the user has agreed to that.
    struct File {
        QLineEdit* name;
        QCheckBox* replaces;

        std::string word() const;
        std::string ending() const { return scriptFlag(replaces->isChecked(), "force"); }
    };
    File addFile(const QString& initial, const FormatInfo& format);

    void addRow(const QString& label, const QList<QWidget*>& fields);
    /// By a field of it.
    void showRow(const QWidget* field, bool isShown);
    /// The line then starts with the current view, instead of the table.
    void actOnView();
    /// `compose` gives the words after the current table's number. It may throw Error.
    void open(std::function<std::string()> compose);
    using QDialog::open;
    void showLine();
    void accept() override;

    static void listColumns(QComboBox& box, const TableState& table, const std::string& initial);
    static void listRows(QComboBox& box, const TableState& table);

private:
    std::string line() const { return m_subject + " " + m_compose(); }

    ScriptRunner& m_runner;
    std::string m_subject;
    std::function<std::string()> m_compose;
    QFormLayout* m_form = new QFormLayout;
    QLabel* m_line;
    QLabel* m_error;
};

std::string textOf(const QLineEdit* field);
std::string textOf(const QComboBox* field);
/// " of NAME" for a box of rows, or nothing while that says all.
std::string rowsOption(std::string_view keyword, const QComboBox* rows);

} // namespace milliard
