#include "widgets/workbench/text_list.h"

#include "widgets/look/wording.h"
#include "widgets/workbench/sheet_columns.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace milliard {

namespace {

/// Parts a column that is flush left from one before it that is flush right.
constexpr QChar gap(0x2003);

} // namespace

TextList::TextList(const QString& name) {
    setAccessibleName(name);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setMinimumHeight(2 * fontMetrics().height());
    header()->setSectionsMovable(false);
}

void TextList::showRows(const TextTable& rows, std::string_view alignment) {
    constexpr int longest = 2000;
    const QSignalBlocker quiet(this);
    clear();
    // An empty last column takes the spare width, so that numbers stay near their names.
    setColumnCount(static_cast<int>(alignment.size()) + (alignment.back() == '>' ? 1 : 0));
    headerItem()->setText(columnCount() - 1, {});
    QList<QTreeWidgetItem*> items;
    for (const std::vector<std::string>& row : rows) {
        QTreeWidgetItem* item = &row == rows.data() ? headerItem() : items.emplace_back(new QTreeWidgetItem);
        for (int column = 0; column < std::ssize(row); ++column) {
            const bool wouldTouch = column > 0 && alignment.substr(column - 1, 2) == "><";
            item->setText(column,
                          (wouldTouch ? QString(gap) : QString()) + qt(row[column]).left(longest).replace('\n', ' '));
            item->setTextAlignment(column,
                                   Qt::AlignVCenter | (alignment[column] == '>' ? Qt::AlignRight : Qt::AlignLeft));
            item->setToolTip(column, row[column].size() > 20 ? plainToolTip(item->text(column)) : QString());
        }
    }
    addTopLevelItems(items);
    for (int column = 0; column < columnCount(); ++column) {
        resizeColumnToContents(column);
        setColumnWidth(column, column + 1 == columnCount()
                                   ? columnWidth(column)
                                   : std::min(columnWidth(column) + 8, 14 * fontMetrics().height()));
    }
}

bool TextList::event(QEvent* event) {
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) {
        return QTreeWidget::event(event);
    }
    const bool takesAll = selectedItems().isEmpty();
    QStringList lines;
    for (int row = -1; row < topLevelItemCount(); ++row) {
        const QTreeWidgetItem* item = row < 0 ? headerItem() : topLevelItem(row);
        QStringList cells;
        while (cells.size() < item->columnCount()) {
            cells << copiedCell(item->text(static_cast<int>(cells.size())).remove(gap));
        }
        if (row < 0 || item->isSelected() || (takesAll && !item->isHidden())) {
            lines << cells.join('\t');
        }
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
    event->accept();
    return true;
}

void ReportList::showInstead(const QString& message) {
    m_asker.stop();
    setStyleSheet({});
    showMessage(message);
}

void ReportList::showReport(const std::function<Report()>& make, const std::string& context) {
    try {
        const Report report = make();
        const auto receive = [this, report](const Answers& answers) {
            if (answers.isSuperseded) {
                return;
            }
            setStyleSheet({});
            answers.error.empty() ? showRows(report.fill(answers.each), report.alignment)
                                  : showMessage(sentence(answers.error));
            emit filled();
        };
        if (m_asker.ask(report.queries, receive, Digest().with(std::string_view(context)))) {
            setStyleSheet("QTreeWidget { color: " + palette().color(QPalette::Disabled, QPalette::Text).name() + " }");
            if (topLevelItemCount() == 0) {
                showMessage("…");
            }
        }
    } catch (const Error& error) {
        showInstead(sentence(error.what()));
    }
}

} // namespace milliard
