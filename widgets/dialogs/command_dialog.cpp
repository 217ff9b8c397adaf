#include "widgets/dialogs/command_dialog.h"

#include "widgets/controls/form_fields.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QCompleter>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileInfo>
#include <QFontDatabase>
#include <QPushButton>

namespace milliard {

CommandDialog::CommandDialog(ScriptRunner& runner, const QString& title, const QString& button, QWidget* parent)
    : QDialog(parent), m_runner(runner),
      m_subject(fmt::format("table {}", static_cast<int>(runner.session().table()->id))), m_line(faintLabel()),
      m_error(plainLabel()) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_line->setAccessibleName("The same as a command");
    m_line->setToolTip("The same as a line for the console or a script");
    m_line->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_line->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_error->setAccessibleName("Why it was refused");
    m_error->setStyleSheet("color: " + Inks(palette()).error.name());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* go = buttons->addButton(button, QDialogButtonBox::AcceptRole);
    auto* column = new QVBoxLayout(this);
    column->addLayout(m_form, 1);
    for (QLabel* label : {m_line, m_error}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        label->setFixedHeight(3 * label->fontMetrics().lineSpacing() + 8);
        label->setContentsMargins(0, 8, 0, 0);
        column->addWidget(label);
    }
    m_error->hide();
    column->addWidget(buttons);
    go->setDefault(true);
    setMinimumWidth(34 * fontMetrics().height());
    connect(buttons, &QDialogButtonBox::accepted, this, &CommandDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QLineEdit* CommandDialog::text(const QString& name, const QString& initial, const QString& hint) {
    QLineEdit* field = textField(name, initial, hint);
    connect(field, &QLineEdit::textChanged, this, &CommandDialog::showLine);
    return field;
}

QComboBox* CommandDialog::choice(const QString& name, const QStringList& items) {
    QComboBox* box = choiceField(name, items, 8);
    // Queued, so that fields that follow this one have changed too.
    connect(box, &QComboBox::currentTextChanged, this, &CommandDialog::showLine, Qt::QueuedConnection);
    return box;
}

QComboBox* CommandDialog::expression(const QString& name, const TableState& table, const std::string& initial,
                                     const QString& hint) {
    QComboBox* box = choice(name, {});
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->completer()->setCompletionMode(QCompleter::PopupCompletion);
    box->completer()->setFilterMode(Qt::MatchContains);
    box->lineEdit()->setPlaceholderText(hint);
    listColumns(*box, table, initial);
    return box;
}

void CommandDialog::listColumns(QComboBox& box, const TableState& table, const std::string& initial) {
    box.clear();
    for (const Definition& column : table.columns()) {
        box.addItem(qt(quotedName(column.name)));
    }
    box.setCurrentIndex(box.findText(qt(initial)));
    box.setEditText(qt(initial));
}

QComboBox* CommandDialog::column(const std::vector<Definition>& columns, const std::string& initial) {
    QComboBox* box = choice("Column", {});
    for (const Definition& column : columns) {
        box->addItem(qt(column.name));
    }
    box->setCurrentText(qt(initial));
    return box;
}

QComboBox* CommandDialog::rows(const QString& name, const TableState& table) {
    QComboBox* box = choice(name, {});
    listRows(*box, table);
    return box;
}

void CommandDialog::listRows(QComboBox& box, const TableState& table) {
    box.clear();
    box.addItem(table.filter ? "all that the filter keeps" : "all");
    for (const NamedSelection& named : table.selections) {
        box.addItem(qt(named.name));
    }
}

QCheckBox* CommandDialog::check(const QString& text, bool isChecked) {
    auto* box = new QCheckBox(text);
    box->setAccessibleName(text);
    box->setChecked(isChecked);
    connect(box, &QCheckBox::toggled, this, &CommandDialog::showLine);
    return box;
}

QSpinBox* CommandDialog::count(const QString& name, int least, int most, int initial) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, most);
    box->setValue(initial);
    connect(box, &QSpinBox::valueChanged, this, &CommandDialog::showLine);
    return box;
}

void CommandDialog::addRow(const QString& label, const QList<QWidget*>& fields) {
    auto* row = new QHBoxLayout;
    for (QWidget* field : fields) {
        row->addWidget(
            field, qobject_cast<QAbstractButton*>(field) != nullptr || qobject_cast<QLabel*>(field) != nullptr ? 0 : 1);
    }
    m_form->addRow(plainLabel(label), row);
}

void CommandDialog::showRow(const QWidget* field, bool isShown) {
    for (int row = 0; row < m_form->rowCount(); ++row) {
        if (m_form->itemAt(row, QFormLayout::FieldRole)->layout()->indexOf(field) >= 0) {
            m_form->setRowVisible(row, isShown);
        }
    }
}

void CommandDialog::actOnView() {
    m_subject = fmt::format("view {}", static_cast<int>(m_runner.session().view()->id));
}

CommandDialog::File CommandDialog::addFile(const QString& initial, const FormatInfo& format) {
    const File file{text("File", QDir::current().filePath(initial)), check("Replace it")};
    file.name->setMinimumWidth(24 * fontMetrics().height());
    const auto follow = [file] {
        file.replaces->setChecked(false);
        file.replaces->setEnabled(QFileInfo::exists(file.name->text().trimmed()));
    };
    connect(file.name, &QLineEdit::textChanged, this, follow);
    follow();
    const auto browse = [=, this] {
        askForFileToWrite(this, file.name->text(), format,
                          [file](const QString& chosen) { file.name->setText(chosen); });
    };
    addRow("File", {file.name, plainButton("Browse…", browse), file.replaces});
    return file;
}

std::string CommandDialog::File::word() const {
    if (replaces->isEnabled() && !replaces->isChecked()) {
        fail("that file exists; choose another name, or tick Replace it");
    }
    return scriptWord(textOf(name));
}

void CommandDialog::open(std::function<std::string()> compose) {
    m_compose = std::move(compose);
    showLine();
    // The buttons were made first, and would have the keyboard.
    if (QWidget* first = m_form->itemAt(0, QFormLayout::FieldRole)->layout()->itemAt(0)->widget()) {
        first->setFocus();
    }
    open();
}

void CommandDialog::showLine() {
    m_error->hide();
    m_line->show();
    try {
        m_line->setText(m_compose ? qt(line()).left(170) : "");
    } catch (const Error& error) {
        m_line->setText(sentence(error.what()));
    }
}

void CommandDialog::accept() {
    try {
        m_runner.start(line());
        QDialog::accept();
    } catch (const Error& error) {
        m_line->hide();
        m_error->setText(sentence(error.what()));
        m_error->show();
    }
}

std::string textOf(const QLineEdit* field) {
    return field->text().trimmed().toStdString();
}

std::string textOf(const QComboBox* field) {
    return (field->isEditable() ? field->currentText().trimmed() : field->currentText()).toStdString();
}

std::string rowsOption(std::string_view keyword, const QComboBox* rows) {
    return rows->currentIndex() > 0 ? scriptOption(keyword, textOf(rows)) : "";
}

} // namespace milliard
