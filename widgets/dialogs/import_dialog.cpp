#include "widgets/dialogs/import_dialog.h"

#include "core/base/text.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QGridLayout>
#include <QHeaderView>

#include <QPushButton>

namespace milliard {
namespace {

constexpr int mostColumnsShown = 500;

/// Of the option `key`, as ReadOptions spells it; empty if it is not set.
QString valueIn(const ReadOptions& options, std::string_view key) {
    const std::string text = options.text();
    for (std::string_view rest = text; !rest.empty();) {
        if (std::string_view value = takeUntil(rest, '&'); takeUntil(value, '=') == key) {
            return QString::fromUtf8(QByteArray::fromPercentEncoding(QByteArrayView(value).toByteArray()));
        }
    }
    return {};
}

QString separatorName(char separator) {
    const QMap<char, QString> names{{',', "comma"}, {';', "semicolon"}, {'\t', "tab"}, {'|', "bar"}, {' ', "blanks"}};
    return names.value(separator, QChar(separator));
}

} // namespace

ImportDialog::ImportDialog(Session& session, Source source, QString trouble, std::function<void(const QString&)> open,
                           QWidget* parent)
    : QDialog(parent), m_source(std::move(source)), m_trouble(std::move(trouble)), m_headerLine(new QSpinBox),
      m_lines(new QPlainTextEdit), m_table(new QTableWidget), m_message(plainLabel()), m_tasks(session) {
    setWindowTitle("Import " + qt(m_source.file.filename().string()));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(900, 620);

    m_headerLine->setAccessibleName("Header row");
    m_headerLine->setRange(-1, 1'000'000);
    m_headerLine->setSpecialValueText("automatic");
    m_headerLine->setToolTip("The line that holds the columns' names; 0 if none does");
    m_headerLine->setValue(static_cast<int>(m_source.options.headerLine.value_or(-1)));
    connect(m_headerLine, &QSpinBox::valueChanged, this, &ImportDialog::refresh);
    const std::pair<QString, QWidget*> controls[]{
        {"&Separator",
         optionBox(
             "Separator", "separator",
             {{"comma", ","}, {"semicolon", ";"}, {"tab", "tab"}, {"bar", "|"}, {"blanks", "space"}, {"colon", ":"}})},
        {"&Header row", m_headerLine},
        {"&Encoding", optionBox("Encoding", "encoding",
                                {{"Western", "windows-1252"},
                                 {"Central European", "windows-1250"},
                                 {"Cyrillic", "windows-1251"},
                                 {"Mac Roman", "macintosh"},
                                 {"Japanese", "Shift_JIS"},
                                 {"Chinese", "GB18030"},
                                 {"Korean", "EUC-KR"}})},
        {"&Decimal mark", optionBox("Decimal mark", "decimal", {{"point", "point"}, {"comma", "comma"}})},
        {"D&ates", optionBox("Date order", "date-order", {{"day first", "dmy"}, {"month first", "mdy"}})}};
    m_options.at("encoding")->setItemText(0, "Unicode");
    auto* options = new QGridLayout;
    for (int place = 0; const auto& [name, control] : controls) {
        auto* label = new QLabel(name);
        label->setBuddy(control);
        options->addWidget(label, 0, place);
        options->addWidget(control, 1, place);
        options->setColumnStretch(place++, 1);
    }

    m_lines->setAccessibleName("The file's first lines");
    m_lines->setReadOnly(true);
    m_lines->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_table->setAccessibleName("Preview");
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->verticalHeader()->hide();
    m_message->setAccessibleName("What the file leaves open");
    m_message->setWordWrap(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, open = std::move(open)] { open(qt(chosenSource().text())); });
    auto* column = new QVBoxLayout(this);
    column->addLayout(options);
    column->addWidget(m_lines, 1);
    column->addWidget(m_table, 2);
    column->addWidget(m_message);
    column->addWidget(buttons);
    refresh();
}

QComboBox* ImportDialog::optionBox(const QString& name, const std::string& key,
                                   const QList<std::pair<QString, QString>>& choices) {
    auto* box = m_options[key] = new QComboBox;
    box->setAccessibleName(name);
    box->addItem("automatic", QString());
    for (const auto& [label, value] : choices) {
        box->addItem(label, value);
        box->setItemData(box->count() - 1, value, Qt::ToolTipRole);
    }
    const QString set = valueIn(m_source.options, key);
    if (!set.isEmpty() && box->findData(set) < 0) {
        box->addItem(set, set);
    }
    box->setCurrentIndex(std::max(box->findData(set), 0));
    connect(box, &QComboBox::currentIndexChanged, this, &ImportDialog::refresh);
    return box;
}

QComboBox* ImportDialog::typeBox(const ColumnInfo& column) {
    auto* box = new QComboBox;
    box->setAccessibleName("Type of " + qt(column.name));
    const auto set = m_source.options.types.find(column.name);
    const bool isSet = set != m_source.options.types.end();
    box->addItem(isSet ? "automatic" : qt(column.fullTypeName()));
    box->insertSeparator(1);
    for (const DataType type : {DataType::String, DataType::Int64, DataType::UInt64, DataType::Float64,
                                DataType::Float32, DataType::Bool, DataType::Time}) {
        box->addItem(qt(typeName(type)), static_cast<int>(type));
    }
    box->setCurrentIndex(isSet ? std::max(box->findData(static_cast<int>(set->second)), 0) : 0);
    connect(box, &QComboBox::currentIndexChanged, this, [this, box, name = column.name] {
        m_source.options.types.erase(name);
        if (box->currentData().isValid()) {
            m_source.options.types[name] = static_cast<DataType>(box->currentData().toInt());
        }
        refresh();
    });
    return box;
}

Source ImportDialog::chosenSource() const {
    Source source{m_source.file, m_source.table, {.types = m_source.options.types}};
    for (const auto& [key, box] : m_options) {
        if (const QString value = box->currentData().toString(); !value.isEmpty()) {
            source.options.set(key, value.toStdString());
        }
    }
    if (m_headerLine->value() >= 0) {
        source.options.headerLine = m_headerLine->value();
    }
    return source;
}

void ImportDialog::refresh() {
    if (m_latest > 0) {
        m_trouble.clear();
    }
    m_tasks.start("Previewing", [this, source = chosenSource(), number = ++m_latest](const Progress&) {
        return [this, number, preview = csv::previewText(source)] {
            if (number == m_latest) {
                present(preview);
            }
        };
    });
}

void ImportDialog::present(const csv::Preview& preview) {
    QStringList lines;
    for (const std::string& line : preview.lines) {
        lines << QString("%1  ").arg(lines.size() + 1, 3) + qt(line).replace('\t', QChar(u'⇥'));
    }
    if (m_lines->toPlainText() != lines.join('\n')) {
        m_lines->setPlainText(lines.join('\n'));
    }
    const bool isRead = preview.error.empty();
    QStringList messages(isRead && m_trouble.isEmpty() ? 0 : 1, isRead ? m_trouble : sentence(preview.error));
    std::ranges::transform(preview.warnings, std::back_inserter(messages), sentence);
    const QString folder = qt(m_source.file.parent_path().string()) + '/';
    m_message->setText(folder.size() > 1 ? messages.join('\n').remove(folder) : messages.join('\n'));
    m_message->setVisible(!messages.isEmpty());
    m_open->setEnabled(isRead);
    // After an error the table stays if it has the boxes that can take a wrong type back.
    if (!isRead && m_source.options.types.empty()) {
        m_table->setColumnCount(0);
        m_table->setRowCount(0);
    } else if (isRead) {
        const auto tell = [](QComboBox* box, const QString& found) {
            box->setItemText(0, box->currentIndex() == 0 ? "automatic: " + found : "automatic");
        };
        tell(m_options.at("separator"), separatorName(preview.separator));
        tell(m_options.at("decimal"), preview.decimalMark == ',' ? "comma" : "point");
        m_headerLine->setSpecialValueText(m_headerLine->value() >= 0 ? "automatic"
                                          : preview.namesLine == 0   ? "automatic: none"
                                                                     : QString("automatic: %1").arg(preview.namesLine));
        fillTable(preview);
    }
}

void ImportDialog::fillTable(const csv::Preview& preview) {
    m_table->clear();
    m_table->setColumnCount(std::min(static_cast<int>(preview.columns.size()), mostColumnsShown));
    m_table->setRowCount(1 + static_cast<int>(preview.values.front().size()));
    for (int place = 0; place < m_table->columnCount(); ++place) {
        const ColumnInfo& column = preview.columns[static_cast<std::size_t>(place)];
        m_table->setHorizontalHeaderItem(place, new QTableWidgetItem(titleOf(column)));
        m_table->setCellWidget(0, place, typeBox(column));
        for (int row = 1; const std::optional<std::string>& value : preview.values[static_cast<std::size_t>(place)]) {
            auto* item = new QTableWidgetItem(qt(value.value_or("null")));
            item->setTextAlignment((column.isNumeric() ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
            if (!value) {
                item->setForeground(palette().placeholderText());
            }
            m_table->setItem(row++, place, item);
        }
    }
    m_table->resizeColumnsToContents();
}

} // namespace milliard
