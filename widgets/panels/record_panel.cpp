#include "widgets/panels/record_panel.h"

#include "core/document/cell_format.h"
#include "widgets/look/wording.h"
#include "widgets/panels/panel_list.h"

namespace milliard {
namespace {

QString cellText(const ColumnInfo& column, const Chunk& values, bool isShortened) {
    constexpr std::size_t mostElements = 100;
    const bool isRounded = isShortened && !column.isArray() && column.type == DataType::Float64 && !values.isNull(0);
    if (!isRounded) {
        return qt(exactText(values, 0, column, mostElements));
    }
    // What matters in a date or a mission's time comes after the point.
    const double value = toDouble(valueAt(values, 0));
    return numberText(value, std::abs(value) >= 1e4 && std::abs(value) < 1e15 ? 15 : 9);
}

} // namespace

RecordPanel::RecordPanel(Session& session) : m_session(session) {
    dressAsPanelList(*this, "The picked row", 2);
    header()->setSectionResizeMode(0, QHeaderView::Fixed);
    header()->setStretchLastSection(true);
    setAlternatingRowColors(true);
    connect(&session, &Session::changed, this, &RecordPanel::followSession);
}

void RecordPanel::followSession() {
    const std::optional<std::int64_t> row = m_session.pickedRow();
    if (!row) {
        m_asker.stop();
        clear();
        return;
    }
    const TableState& table = *m_session.table();
    const Scope scope = table.scope();
    RowsRequest request{.first = *row, .limit = 1};
    std::vector<ColumnInfo> columns;
    for (const ColumnInfo& column : table.info().columns) {
        if (column.isReadable()) {
            request.expressions.push_back(Expression::named(columns.emplace_back(column).name));
        }
    }
    for (const Definition& column : table.virtualColumns) {
        columns.push_back(scope.describe(Expression::named(column.name)));
        request.expressions.push_back(scope.resolve(column.expression));
    }
    m_asker.ask({{table.table, {}, request}}, [this, row, columns](const Answers& answers) {
        clear();
        if (!answers.error.empty()) {
            emit m_session.failed(sentence(answers.error));
        } else if (const auto values = answers.each[0].as<Batch>()) {
            showRow(*row, columns, *values);
        }
    });
}

void RecordPanel::showRow(std::int64_t row, const std::vector<ColumnInfo>& columns, const Batch& values) {
    QList<QTreeWidgetItem*> items{new QTreeWidgetItem({"row", countText(row)})};
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const ColumnInfo& column = columns[index];
        items << new QTreeWidgetItem({qt(column.name), cellText(column, values.columns[index], true)});
        const QString whole =
            plainToolTip(titleOf(column) + ": " + cellText(column, values.columns[index], false).left(2000));
        items.back()->setToolTip(0, whole);
        items.back()->setToolTip(1, whole);
    }
    addTopLevelItems(items);
    setColumnWidth(0, std::min(sizeHintForColumn(0) + 6, width() * 2 / 5));
    // An id is of no use with its end cut off, so a long value gets a line of its own.
    for (QTreeWidgetItem* item : items) {
        if (fontMetrics().horizontalAdvance(item->text(1)) + 8 > viewport()->width() - columnWidth(0)) {
            auto* line = new QTreeWidgetItem({item->text(1)});
            line->setTextAlignment(0, Qt::AlignRight | Qt::AlignVCenter);
            line->setToolTip(0, item->toolTip(1));
            item->setText(1, {});
            insertTopLevelItem(indexOfTopLevelItem(item) + 1, line);
            item->setFirstColumnSpanned(true);
            line->setFirstColumnSpanned(true);
        }
    }
}

} // namespace milliard
