#include "widgets/vo/tap/query_form.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/remote/search/target.h"
#include "widgets/controls/form_fields.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

#include "core/query/syntax/tokens.h"
#include <QFormLayout>
#include <QRegularExpression>

namespace milliard {
namespace {

constexpr const char* usualTop = "1000";

/// It tells the table, so that an earlier query is not run on another.
std::string uploadNameOf(const TableState& table) {
    const std::string plain = qt(table.title).replace(QRegularExpression("[^A-Za-z0-9_]"), "_").toStdString();
    return adql::delimited(plain) == plain ? plain : "my_" + plain;
}

QHBoxLayout* sideBySide(std::initializer_list<QWidget*> fields) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    for (QWidget* field : fields) {
        row->addWidget(field, qobject_cast<QAbstractButton*>(field) != nullptr ? 0 : 1);
    }
    return row;
}

} // namespace

QueryForm::QueryForm(Session& session, const ViewArea& views)
    : m_session(session), m_top(addText("Most rows", usualTop, "all")), m_position(new PositionBox(session, views)),
      m_radius(addText("Radius of the region", "10arcmin", "such as 10arcmin")),
      m_table(addChoice("Table to match", {})), m_rows(addChoice("Rows to match", {})),
      m_way(addChoice("Way to match", {"upload, within", "XMATCH, below"})),
      m_nearness(addText("Radius or threshold of the match", "1arcsec", {})) {
    position()->setPlaceholderText("anywhere");
    auto* form = new QFormLayout(this);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->addRow("Rows", m_top);
    // Its buttons would leave the field no room, so they go beneath.
    form->addRow("Around", position());
    form->addRow(QString(), m_position);
    form->addRow("Radius", m_radius);
    form->addRow("Match", sideBySide({m_table, m_rows}));
    form->addRow("By", sideBySide({m_way, m_nearness}));
    form->addRow(m_conditionRows);
    form->addRow(QString(), plainButton("Add a Con&dition", [this] {
                     addCondition();
                     m_conditions.back().column->setFocus();
                 }));

    connect(position(), &QLineEdit::textChanged, this, &QueryForm::changed);
    connect(m_table, &QComboBox::activated, this, &QueryForm::followMatch);
    connect(m_way, &QComboBox::currentIndexChanged, this, [this] {
        m_nearness->setText(uploads() ? "1arcsec" : "3.5");
        followMatch();
    });
    connect(&session, &Session::changed, this, &QueryForm::listTables);
    listTables();
}

QLineEdit* QueryForm::addText(const QString& name, const QString& initial, const QString& hint) {
    QLineEdit* field = textField(name, initial, hint);
    connect(field, &QLineEdit::textChanged, this, &QueryForm::changed);
    return field;
}

QComboBox* QueryForm::addChoice(const QString& name, const QStringList& items) {
    QComboBox* box = choiceField(name, items, 6);
    // Queued, so that the fields that follow this one have changed too.
    connect(box, &QComboBox::activated, this, &QueryForm::changed, Qt::QueuedConnection);
    return box;
}

void QueryForm::setColumns(std::vector<remote::ArchiveColumn> columns) {
    m_columns = std::move(columns);
    for (const ConditionFields& condition : std::exchange(m_conditions, {})) {
        delete condition.row;
    }
}

void QueryForm::addCondition() {
    QStringList names;
    std::ranges::transform(m_columns, std::back_inserter(names), [](const auto& column) { return qt(column.name); });
    QStringList comparisons;
    std::ranges::transform(remote::QueryWish::comparisons, std::back_inserter(comparisons), qt);
    const ConditionFields fields{new QWidget, addChoice("Column of the condition", names),
                                 addChoice("Comparison", comparisons), addText("Value", {}, "value")};
    const auto remove = [this, row = fields.row] {
        std::erase_if(m_conditions, [row](const ConditionFields& each) { return each.row == row; });
        row->deleteLater();
        emit changed();
    };
    fields.row->setLayout(sideBySide(
        {fields.column, fields.comparison, fields.value, iconButton("close", "Remove the condition", remove)}));
    connect(fields.comparison, &QComboBox::currentTextChanged, fields.value,
            [value = fields.value](const QString& comparison) { value->setEnabled(!comparison.startsWith("IS")); });
    m_conditionRows->addWidget(fields.row);
    m_conditions.push_back(fields);
}

void QueryForm::listTables() {
    const QVariant chosen = m_table->currentData();
    m_table->clear();
    m_table->addItem("no table");
    for (const TableState& table : m_session.workspace().tables) {
        m_table->addItem(qt(table.title), static_cast<int>(table.id));
    }
    m_table->setCurrentIndex(std::max(m_table->findData(chosen), 0));
    followMatch();
}

void QueryForm::followMatch() {
    const QString chosen = m_rows->currentText();
    m_rows->clear();
    if (const TableState* table = matched()) {
        CommandDialog::listRows(*m_rows, *table);
        m_rows->setCurrentText(uploads() ? chosen : m_rows->itemText(0));
    }
    // The usual limit is for a first look, and would cut a match short unnoticed.
    if (const QSignalBlocker quiet(m_top); !m_top->isModified()) {
        m_top->setText(matched() != nullptr ? "" : usualTop);
    }
    m_rows->setEnabled(matched() != nullptr && uploads());
    m_way->setEnabled(matched() != nullptr);
    m_nearness->setEnabled(matched() != nullptr);
}

const TableState* QueryForm::matched() const {
    return m_session.workspace().findTable(TableId{m_table->currentData().toInt()});
}

remote::QueryWish QueryForm::wish() const {
    remote::QueryWish wish{.columns = m_columns,
                           .top = numberIn<std::int64_t>(QString(m_top->text()).remove(',').toStdString())};
    if (!textOf(m_top).empty() && wish.top.value_or(-1) < 0) {
        fail("write the rows as a whole number, or leave them empty for all");
    }
    if (const remote::Target target{textOf(position())}; !target.text.empty()) {
        if (target.isName()) {
            fail("press Enter after the name {} to look it up", shortened(target.text));
        }
        wish.cone = {target.position({}), readRadius(textOf(m_radius)) / 3600};
    }
    for (const ConditionFields& fields : m_conditions) {
        if (fields.column->currentIndex() >= 0 && (!fields.value->isEnabled() || !fields.value->text().isEmpty())) {
            wish.conditions.push_back(
                {m_columns.at(static_cast<std::size_t>(fields.column->currentIndex())),
                 remote::QueryWish::comparisons.at(static_cast<std::size_t>(fields.comparison->currentIndex())),
                 fields.value->text().toStdString()});
        }
    }

    const TableState* table = matched();
    if (table != nullptr && uploads()) {
        const TableInfo all = withDefinitions(table->scope());
        const ColumnInfo* longitude = findColumn(all, Role::RightAscension);
        const ColumnInfo* latitude = findColumn(all, Role::Declination);
        if (longitude == nullptr || latitude == nullptr || arcsecInAngle(longitude->unit).value_or(3600) != 3600) {
            fail("an upload needs right ascension and declination in degrees; match {} by XMATCH instead",
                 table->title);
        }
        wish.match = {uploadNameOf(*table), {longitude->name, latitude->name}, readRadius(textOf(m_nearness)) / 3600};
    } else if (table != nullptr) {
        wish.match = {.name = table->title, .threshold = numberIn<double>(textOf(m_nearness)).value_or(0)};
    }
    return wish;
}

std::string QueryForm::uploadWords(const std::string& query) const {
    const TableState* table = matched();
    if (table == nullptr || !uploads() ||
        !qt(query).contains(QRegularExpression(qt(R"((?i)TAP_UPLOAD\.)" + uploadNameOf(*table) + R"(\b)")))) {
        return {};
    }
    return fmt::format(" upload {} = {}{}", uploadNameOf(*table), static_cast<int>(table->id),
                       rowsOption("of", m_rows));
}

} // namespace milliard
