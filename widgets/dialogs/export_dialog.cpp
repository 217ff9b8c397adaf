#include "widgets/dialogs/export_dialog.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/look/wording.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFileInfo>
#include <QFormLayout>
#include <QPushButton>

namespace milliard {
namespace {

/// So that Enter alone never replaces an earlier export.
QString unusedFile(const QString& stem, const QString& suffix) {
    QString name = stem + suffix;
    for (int number = 2; QFileInfo::exists(name); ++number) {
        name = stem + "_" + QString::number(number) + suffix;
    }
    return name;
}

} // namespace

ExportDialog::ExportDialog(Session& session, const Executor& executor, TableState table, const std::string& selection,
                           const QString& folder, Export write, QWidget* parent)
    : QDialog(parent), m_engine(session.engine()), m_executor(executor), m_table(std::move(table)),
      m_size(plainLabel()), m_note(faintLabel()), m_asker(session, "Counting"), m_tasks(session) {
    setWindowTitle("Export from " + qt(m_table.title));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(600, 520);
    m_rows->setAccessibleName("Rows to export");
    m_size->setAccessibleName("Size of the export");
    m_size->setWordWrap(true);
    m_note->setWordWrap(true);
    m_format->setAccessibleName("Format");
    for (const FormatInfo& format : m_formats) {
        m_format->addItem(qt(format.name));
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_export = buttons->addButton("Export", QDialogButtonBox::AcceptRole);

    const QString stem = qt(selection.empty() ? m_table.title + " export" : selection).replace('/', '_');
    auto* form = new QFormLayout(this);
    form->addRow("&Rows", m_rows);
    form->addRow("Columns", makeColumnList());
    form->addRow("&Format", m_format);
    form->addRow("File", makeFileRow(unusedFile(QDir(folder).filePath(stem), qt(format().suffixes[0]))));
    form->addRow("Size", m_size);
    form->addRow({}, m_note);
    form->addRow(buttons);
    m_export->setDefault(true);
    listRows(selection);

    connect(m_rows, &QComboBox::currentIndexChanged, this, &ExportDialog::estimate);
    connect(m_format, &QComboBox::currentIndexChanged, this, [this](int chosen) {
        if (const int named = formatOfName(); named != chosen && named >= 0) {
            m_file->setText(m_file->text().section('.', 0, -2) + qt(format().suffixes[0]));
        }
        estimate();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, write = std::move(write)] { write(line(), file()); });
    m_file->setFocus();
    // With the suffix, so that one which is typed takes its place. Without any, the format supplies it.
    const auto nameStart = static_cast<int>(m_file->text().lastIndexOf('/') + 1);
    m_file->setSelection(nameStart, static_cast<int>(m_file->text().size()) - nameStart);
    estimate();
}

std::optional<Expression> ExportDialog::whereOf(int rowsIndex) const {
    return m_table.where(rowsIndex == 0
                             ? std::nullopt
                             : std::optional(m_table.selections[static_cast<std::size_t>(rowsIndex - 1)].rows()));
}

void ExportDialog::listRows(const std::string& selection) {
    m_rows->addItem(m_table.filter ? "All that the filter keeps" : "All");
    std::vector<Query> queries{{m_table.table, whereOf(0), SummaryRequest()}};
    for (const NamedSelection& named : m_table.selections) {
        m_rows->addItem(qt(named.name));
        queries.push_back({m_table.table, whereOf(m_rows->count() - 1), SummaryRequest()});
        if (named.name == selection) {
            m_rows->setCurrentIndex(m_rows->count() - 1);
        }
    }
    m_asker.ask(std::move(queries), [this](const Answers& answers) {
        if (!answers.isExact || !m_counts.empty()) {
            return;
        }
        for (int index = 0; const Answer& answer : answers.each) {
            m_counts.push_back(answer.as<Summary>()->rows);
            m_rows->setItemText(index, m_rows->itemText(index) + ": " + rowsText(m_counts.back()));
            ++index;
        }
        estimate();
    });
}

QLayout* ExportDialog::makeColumnList() {
    m_columns->setAccessibleName("Columns to export");
    const std::size_t stored = m_definitions.size() - m_table.virtualColumns.size();
    for (const Definition& column : m_definitions) {
        const bool isVirtual = std::cmp_greater_equal(m_columns->count(), stored);
        const std::string formula =
            isVirtual ? m_table.virtualColumns[m_columns->count() - stored].expression.text() : "";
        auto* item = new QListWidgetItem(qt(column.name) + (isVirtual ? " = " + qt(formula) : ""), m_columns);
        item->setCheckState(Qt::Checked);
    }
    connect(m_columns, &QListWidget::itemChanged, this, &ExportDialog::estimate);

    auto* search = new QLineEdit;
    search->setAccessibleName("Find columns to export");
    search->setPlaceholderText("Search…");
    connect(search, &QLineEdit::textChanged, this, [this](const QString& text) {
        for (int row = 0; row < m_columns->count(); ++row) {
            m_columns->item(row)->setHidden(!m_columns->item(row)->text().contains(text, Qt::CaseInsensitive));
        }
    });
    const auto checkShown = [this](Qt::CheckState state) {
        const QSignalBlocker quiet(m_columns);
        for (int row = 0; row < m_columns->count(); ++row) {
            if (!m_columns->item(row)->isHidden()) {
                m_columns->item(row)->setCheckState(state);
            }
        }
        estimate();
    };
    auto* tools = new QHBoxLayout;
    tools->addWidget(search, 1);
    tools->addWidget(plainButton("&All", std::bind_front(checkShown, Qt::Checked)));
    tools->addWidget(plainButton("&None", std::bind_front(checkShown, Qt::Unchecked)));
    auto* column = new QVBoxLayout;
    column->addLayout(tools);
    column->addWidget(m_columns);
    return column;
}

QLayout* ExportDialog::makeFileRow(const QString& suggested) {
    m_file->setAccessibleName("File to write");
    m_file->setText(suggested);
    connect(m_file, &QLineEdit::textChanged, this, [this] {
        if (const int named = formatOfName(); named >= 0) {
            m_format->setCurrentIndex(named);
        }
        followChoices();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(m_file, 1);
    row->addWidget(plainButton("&Browse…", [this] {
        askForFileToWrite(this, file(), format(), [this](const QString& chosen) { m_file->setText(chosen); });
    }));
    return row;
}

QueriedRows::Choice ExportDialog::choice() const {
    QueriedRows::Choice chosen{.where = whereOf(m_rows->currentIndex())};
    for (int row = 0; row < m_columns->count(); ++row) {
        if (m_columns->item(row)->checkState() == Qt::Checked) {
            chosen.columns.push_back(m_definitions[static_cast<std::size_t>(row)]);
        }
    }
    return chosen;
}

std::string ExportDialog::line() const {
    const std::vector<Definition> chosen = choice().columns;
    std::vector<std::string> names(chosen.size());
    std::ranges::transform(chosen, names.begin(), &Definition::name);
    const int rows = m_rows->currentIndex();
    return fmt::format("table {} export {}{}{}{}", static_cast<int>(m_table.id), scriptWord(file().toStdString()),
                       scriptOption("of", rows > 0 ? m_table.selections[static_cast<std::size_t>(rows - 1)].name : ""),
                       chosen.size() < m_definitions.size() ? " columns " + scriptList(names) : "",
                       scriptFlag(QFileInfo::exists(file()), "force"));
}

int ExportDialog::formatOfName() const {
    const std::string suffix = "." + QFileInfo(m_file->text().trimmed()).suffix().toLower().toStdString();
    const auto found =
        std::ranges::find_if(m_formats, [&](auto& format) { return std::ranges::count(format.suffixes, suffix) > 0; });
    return found == m_formats.end() ? -1 : static_cast<int>(found - m_formats.begin());
}

QString ExportDialog::file() const {
    QString name = m_file->text().trimmed();
    if (name.startsWith("~/")) {
        name.replace(0, 1, QDir::homePath());
    }
    return formatOfName() < 0 ? name + qt(format().suffixes[0]) : name;
}

void ExportDialog::followChoices() {
    const QFileInfo target(file());
    const auto unread = std::ranges::count_if(m_table.info().columns, std::not_fn(&ColumnInfo::isReadable));
    const bool hasFolder = target.dir().exists();
    m_export->setText(target.exists() ? "Replace" : "Export");
    m_export->setEnabled(hasFolder && !target.completeBaseName().isEmpty() && !choice().columns.empty());
    m_note->setText(!hasFolder        ? "There is no such folder."
                    : target.exists() ? "This file exists, and will be replaced."
                    : unread > 0      ? QString("Columns that cannot be read are left out: %1.").arg(unread)
                                      : "");
}

void ExportDialog::estimate() {
    followChoices();
    QueriedRows::Choice sample = choice();
    ++m_latest;
    if (sample.columns.empty() || m_counts.empty()) {
        m_size->setText(sample.columns.empty() ? "no columns" : "counting…");
        return;
    }
    const std::int64_t rows = m_counts[static_cast<std::size_t>(m_rows->currentIndex())];
    const QString shape = rowsText(rows) + " × " + countText(std::ssize(sample.columns)) +
                          (sample.columns.size() == 1 ? " column" : " columns");
    m_size->setText(shape);
    if (std::exchange(m_isEstimating, true)) {
        return;
    }
    // The table's first rows stand in for the chosen ones, which might take a scan to find.
    sample.where.reset();
    sample.limit = std::min<std::int64_t>(rows, 10 + 200'000 / std::ssize(sample.columns));
    m_tasks.start(
        "Sizing the export", [=, this, suffix = format().suffixes[0], number = m_latest](const Progress& progress) {
            QString size;
            try {
                const QueriedRows some(m_engine, m_table.table, m_table.scope(), sample, progress);
                const QueriedRows none(m_engine, m_table.table, m_table.scope(), {sample.columns, {}, 0}, progress);
                size = shape + ", about " + bytesText(estimateSize(some, none, rows, suffix, m_executor, progress));
            } catch (const Error& error) {
                size = sentence(qt(error.what()).section(suffix.c_str() + QString(": "), -1).toStdString());
            }
            return [this, size, number] {
                m_isEstimating = false;
                number == m_latest ? m_size->setText(size) : estimate();
            };
        });
}

} // namespace milliard
