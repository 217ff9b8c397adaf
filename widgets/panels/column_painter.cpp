#include "widgets/panels/column_painter.h"

#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QPainter>

namespace milliard {

ColumnPainter::ColumnPainter(Session& session, QAbstractItemView& list)
    : QStyledItemDelegate(&list), m_session(session), m_list(list) {
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, &ColumnPainter::askForWanted);
}

void ColumnPainter::forget() {
    m_asker.stop();
    m_sketches.clear();
    m_wanted.clear();
}

void ColumnPainter::askForWanted() {
    const TableState* table = m_session.table();
    const std::set<QString> names = std::exchange(m_wanted, {});
    if (table == nullptr || names.empty()) {
        return;
    }
    SketchRequest request;
    const Scope scope = table->scope();
    for (const QString& name : names) {
        const Expression column = Expression::named(name.toStdString());
        request.expressions.push_back(scope.describe(column).isArray() ? Expression::literal(std::string())
                                                                       : scope.resolve(column));
    }
    m_asker.ask({{table->table, {}, request}}, [this, names](const Answers& answers) {
        const std::shared_ptr<const Sketches> found = answers.error.empty() ? answers.each[0].as<Sketches>() : nullptr;
        for (std::size_t index = 0; const QString& name : names) {
            const Sketch sketch = found ? found->each[index++] : Sketch();
            const QString share =
                sketch.nullShare < 0.01 ? "<1%" : (found->areExact ? "" : "≈") + shareText(sketch.nullShare);
            m_sketches[name] = {sketch, sketch.nullShare > 0 ? share : ""};
        }
        m_list.viewport()->update();
    });
}

void ColumnPainter::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem bare = option;
    initStyleOption(&bare, index);
    const QString name = std::exchange(bare.text, {});
    QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &bare, painter, &m_list);

    const Inks inks(option.palette);
    const bool isChosen = option.state.testFlag(QStyle::State_Selected);
    const bool isReadable = index.flags().testFlag(Qt::ItemIsEnabled);
    const QColor strong = isChosen ? option.palette.highlightedText().color() : isReadable ? inks.text : inks.rule;
    const QColor faint = translucent(strong, 0.6);
    const int line = option.fontMetrics.height();
    const QRectF thumbnail(option.rect.right() - 2 * line - 2, option.rect.top() + 3, 2 * line,
                           option.rect.height() - 6);
    QRect room = option.rect.adjusted(bare.icon.isNull() ? 3 : bare.decorationSize.width() + 8, 0, -2 * line - 6, 0);
    QFont small = option.font;
    small.setPointSizeF(small.pointSizeF() * 0.85);
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, Qt::Alignment side,
                           Qt::TextElideMode elision) {
        painter->setFont(font);
        painter->setPen(colour);
        const QString fitting = painter->fontMetrics().elidedText(text, elision, room.width());
        painter->drawText(room, static_cast<int>(side | Qt::AlignVCenter), fitting);
        return painter->fontMetrics().horizontalAdvance(fitting) + 5;
    };

    painter->save();
    if (const auto known = m_sketches.find(name); known != m_sketches.end()) {
        const auto& [sketch, nulls] = known->second;
        const double width = thumbnail.width() / static_cast<double>(sketch.bars.size());
        for (double left = thumbnail.left(); const float bar : sketch.bars) {
            const double height = bar > 0 ? std::max(bar * thumbnail.height(), 1.0) : 0;
            painter->fillRect(QRectF(std::exchange(left, left + width), thumbnail.bottom() - height, width, height),
                              isChosen ? strong : mixed(inks.accent, inks.faint, 0.35));
        }
        room.setRight(room.right() - (nulls.isEmpty()
                                          ? 0
                                          : write(nulls, small, isChosen ? faint : translucent(inks.error, 0.8),
                                                  Qt::AlignRight, Qt::ElideNone)));
    } else if (isReadable) {
        m_wanted.insert(name);
        m_soon.start(0);
    }
    room.setLeft(room.left() + write(name, option.font, strong, Qt::AlignLeft, Qt::ElideMiddle));
    if (room.width() > line) {
        write(index.data(unitRole).toString(), small, faint, Qt::AlignLeft, Qt::ElideRight);
    }
    painter->restore();
}

} // namespace milliard
