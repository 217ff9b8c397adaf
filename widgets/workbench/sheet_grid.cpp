#include "widgets/workbench/sheet_grid.h"

#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>

namespace milliard {
namespace {

constexpr int padding = 6;
constexpr std::int64_t mostScrollSteps = 1 << 30;

std::int64_t scaled(std::int64_t value, std::int64_t from, std::int64_t to) {
    return from > 0 ? static_cast<std::int64_t>(__int128{value} * to / from) : 0;
}

int usualCharacters(const SheetColumn& column) {
    const DataType type = column.info.type;
    const int plain = column.info.isArray()       ? 28
                      : type == DataType::Bool    ? 5
                      : type == DataType::Time    ? 24
                      : type == DataType::String  ? 14
                      : type == DataType::Float64 ? 13
                      : type == DataType::Float32 ? 11
                      : byteSize(type) == 8       ? 19
                                                  : 2 * static_cast<int>(byteSize(type)) + 2;
    return (column.look.style == ColumnLook::Style::Plain ? plain
                                                          : (column.look.isAngle() ? 10 : 7) + column.look.digits) +
           (column.look.error ? 6 + static_cast<int>(column.errorUnit.size()) : 0);
}

} // namespace

SheetGrid::SheetGrid(Session& session) : m_session(session) {
    setAccessibleName("Rows");
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    connect(&session, &Session::changed, this, &SheetGrid::followSession);
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this](int action) {
        // One step of the bar may be many rows.
        const QScrollBar& bar = *verticalScrollBar();
        const int step =
            action == QScrollBar::SliderPageStepAdd || action == QScrollBar::SliderPageStepSub ? linesInView() : 1;
        const bool isBack = action == QScrollBar::SliderSingleStepSub || action == QScrollBar::SliderPageStepSub;
        scrollTo(action > QScrollBar::SliderPageStepSub ? scaled(bar.sliderPosition(), bar.maximum(), lastTop())
                                                        : m_top + (isBack ? -step : step));
    });
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this](int skipped) {
        if (std::exchange(m_skipped, skipped) != skipped) {
            refresh();
        }
    });
}

void SheetGrid::followSession() {
    const TableState* table = m_session.table();
    if (table == nullptr || table->id != m_table.id) {
        m_rows.clear();
        m_columns.clear();
        m_table = {};
        m_subject = {};
        m_top = m_skipped = 0;
        m_cursor = m_anchor = {};
        m_picked.reset();
        m_owesPick = false;
    }
    if (table == nullptr || !isVisible() || m_session.document().isProvisional()) {
        return;
    }
    const bool isRearranged =
        table->sheet.order != m_table.sheet.order || table->sheet.showsSelectedOnly != m_table.sheet.showsSelectedOnly;
    if (m_table != *table) {
        m_table = *table;
        m_columns = sheetColumnsOf(m_table);
    }
    const bool isNarrowed = m_table.sheet.showsSelectedOnly && m_session.selection() != nullptr;
    m_subject = {m_table.table, m_table.whereIn(isNarrowed ? m_session.selection()->name : ""), m_table.sheet.order};
    if (m_subject.order) {
        m_subject.order->expression = m_table.scope().resolve(m_subject.order->expression);
    }
    if (isRearranged) {
        m_top = m_cursor.place = m_anchor.place = 0;
        m_owesPick = false;
    }
    const bool isNewPick = std::exchange(m_picked, m_session.pickedRow()) != m_session.pickedRow();
    refresh();
    if (isNewPick && m_picked) {
        showRow(*m_picked);
    }
}

void SheetGrid::showRow(std::int64_t row) {
    m_owesPick = false;
    if (m_table.table && !m_table.table->abilities().hasRowNumbers) {
        moveCursor({row, m_cursor.column}, false);
        return;
    }
    m_rows.locate(row, [this, row](std::optional<std::int64_t> place) {
        if (!place) {
            emit m_session.informed(QString("Row %1 is not among the rows that are listed.").arg(countText(row)));
            return;
        }
        m_anchor = m_cursor = {*place, m_cursor.column};
        m_picked = row;
        m_session.pick(row);
        scrollTo(*place >= m_top && *place < m_top + linesInView() ? m_top : *place - linesInView() / 2);
    });
}

void SheetGrid::showColumn(const std::string& name) {
    const auto found = std::ranges::find(m_columns, name, [](const SheetColumn& column) { return column.info.name; });
    if (found != m_columns.end()) {
        m_anchor = m_cursor = {m_cursor.place, static_cast<int>(found - m_columns.begin())};
        reveal(m_cursor.column);
        refresh();
    }
}

void SheetGrid::moveCursor(Cell to, bool extends) {
    if (m_columns.empty() || m_rows.total() == 0) {
        return;
    }
    m_cursor = {std::clamp<std::int64_t>(to.place, 0, m_rows.total() - 1),
                std::clamp(to.column, 0, static_cast<int>(m_columns.size()) - 1)};
    m_anchor = extends ? m_anchor : m_cursor;
    m_owesPick = m_table.table->abilities().hasRowNumbers;
    m_session.setColumn(cursorColumn()->info.name);
    reveal(m_cursor.column);
    scrollTo(std::clamp(m_top, m_cursor.place - linesInView() + 1, m_cursor.place));
}

void SheetGrid::markAll() {
    m_anchor = {m_rows.total() - 1, static_cast<int>(m_columns.size()) - 1};
    m_cursor = {};
    refresh();
}

void SheetGrid::reveal(int column) {
    if (column < frozen()) {
        return;
    }
    m_skipped = std::min(m_skipped, column - frozen());
    while (m_skipped < column - frozen() &&
           (rectOf({m_top, column}).isEmpty() || rectOf({m_top, column}).right() > viewport()->width())) {
        ++m_skipped;
    }
}

void SheetGrid::scrollTo(std::int64_t top) {
    m_top = top;
    refresh();
}

void SheetGrid::setWidth(int column, int width) {
    m_widths[m_columns[column].info.name] = std::max(width, 3 * padding);
    refresh();
}

void SheetGrid::refresh() {
    if (!m_subject.table || !isVisible()) {
        return;
    }
    m_top = std::clamp<std::int64_t>(m_top, 0, lastTop());
    for (Cell* cell : {&m_cursor, &m_anchor}) {
        *cell = {std::max<std::int64_t>(std::min(cell->place, m_rows.total() - 1), 0),
                 std::max(std::min(cell->column, static_cast<int>(m_columns.size()) - 1), 0)};
    }
    placeScrollBars();
    std::vector<const SheetColumn*> wanted;
    for (const int column : columnsInView()) {
        wanted.push_back(&m_columns[column]);
    }
    m_rows.want(m_subject, wanted, m_top, linesInView());
    viewport()->update();
    emit changed();
    if (const std::optional<std::int64_t> row = m_rows.rowAt(m_cursor.place);
        row && *row < m_table.info().rows && !m_rows.isOutdated() && std::exchange(m_owesPick, false)) {
        m_picked = row;
        m_session.pick(row);
    }
}

void SheetGrid::placeScrollBars() {
    const std::int64_t steps = std::min(lastTop(), mostScrollSteps);
    verticalScrollBar()->setRange(0, static_cast<int>(steps));
    verticalScrollBar()->setPageStep(linesInView());
    verticalScrollBar()->setSliderPosition(static_cast<int>(scaled(m_top, lastTop(), steps)));

    int room = viewport()->width() - numbersWidth();
    for (int column = 0; column < frozen(); ++column) {
        room -= widthOf(column);
    }
    const int scrolling = static_cast<int>(m_columns.size()) - frozen();
    int fitting = 0;
    for (; fitting < scrolling && widthOf(frozen() + scrolling - fitting - 1) <= room; ++fitting) {
        room -= widthOf(frozen() + scrolling - fitting - 1);
    }
    m_skipped = std::clamp(m_skipped, 0, std::max(scrolling - std::max(fitting, 1), 0));
    const QSignalBlocker quiet(horizontalScrollBar());
    horizontalScrollBar()->setMaximum(std::max(scrolling - std::max(fitting, 1), 0));
    horizontalScrollBar()->setValue(m_skipped);
    horizontalScrollBar()->setPageStep(std::max(fitting, 1));
}

int SheetGrid::frozen() const {
    return std::min(m_table.sheet.frozen, static_cast<int>(m_columns.size()));
}

int SheetGrid::numbersWidth() const {
    return fontMetrics().horizontalAdvance(
               countText(std::max<std::int64_t>(m_table.stored ? m_table.info().rows : 0, 100))) +
           2 * padding + 2;
}

int SheetGrid::widthOf(int column) const {
    const SheetColumn& shown = m_columns[column];
    if (const auto set = m_widths.find(shown.info.name); set != m_widths.end()) {
        return set->second;
    }
    const int heading = std::min(
        fontMetrics().horizontalAdvance(qt(shown.info.name + " ▼ ") + unitText(shown.info.unit)), 16 * lineHeight());
    return std::max(heading, usualCharacters(shown) * fontMetrics().horizontalAdvance('0')) + 2 * padding + 2;
}

std::vector<int> SheetGrid::columnsInView() const {
    std::vector<int> shown;
    int left = numbersWidth();
    for (int column = frozen() > 0 ? 0 : m_skipped; column < std::ssize(m_columns) && left < viewport()->width();
         column += column + 1 == frozen() ? m_skipped + 1 : 1) {
        left += widthOf(shown.emplace_back(column));
    }
    return shown;
}

QRect SheetGrid::rectOf(Cell cell) const {
    const auto line =
        static_cast<int>(cell.place < 0 ? 0 : std::clamp<std::int64_t>(cell.place - m_top + 1, -1000, 1000));
    for (int left = numbersWidth(); const int column : columnsInView()) {
        if (column == cell.column) {
            return {left, line * lineHeight(), widthOf(column), lineHeight()};
        }
        left += widthOf(column);
    }
    return {};
}

SheetGrid::Cell SheetGrid::cellAt(QPoint pixel) const {
    Cell cell{pixel.y() < lineHeight() ? -1 : m_top + pixel.y() / lineHeight() - 1, -1};
    for (const int column : columnsInView()) {
        cell.column = rectOf({-1, column}).contains(pixel.x(), 0) ? column : cell.column;
    }
    return cell;
}

void SheetGrid::paintHeading(QPainter& painter, int column) const {
    const Inks inks(palette());
    const SheetColumn& shown = m_columns[column];
    const std::optional<SortKey>& order = m_table.sheet.order;
    const bool isKey = order && order->expression == Expression::named(shown.info.name);
    QRect room = rectOf({-1, column}).adjusted(padding, 0, -padding, 0);
    const QString name = fontMetrics().elidedText(qt(shown.info.name) + (!isKey                ? ""
                                                                         : order->isDescending ? " ▼"
                                                                                               : " ▲"),
                                                  Qt::ElideMiddle, room.width());
    const QString unit =
        fontMetrics().elidedText(shown.look.isAngle() || shown.info.unit.empty() ? "" : " " + unitText(shown.info.unit),
                                 Qt::ElideRight, room.width() - fontMetrics().horizontalAdvance(name));
    if (shown.info.isNumeric()) {
        room.setLeft(room.right() - fontMetrics().horizontalAdvance(name + unit));
    }
    painter.setPen(isKey ? mixed(inks.accent, inks.text, 0.3) : inks.text);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextDontClip, name);
    painter.setPen(inks.faint);
    painter.drawText(room.adjusted(fontMetrics().horizontalAdvance(name), 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                     unit);
}

void SheetGrid::paintColumn(QPainter& painter, int column) const {
    const Inks inks(palette());
    const SheetColumn& shown = m_columns[column];
    const QColor ink = m_rows.isOutdated() ? inks.faint : inks.text;
    const auto isBetween = [](auto value, auto a, auto b) {
        return value >= std::min(a, b) && value <= std::max(a, b);
    };
    QFont italic = font();
    italic.setItalic(true);
    QRect box = rectOf({m_top, column});
    painter.fillRect(box.right(), 0, 1, viewport()->height(),
                     column + 1 == frozen() ? inks.faint : translucent(inks.rule, 0.5));
    for (std::int64_t place = m_top; place < m_rows.total() && box.top() < viewport()->height();
         ++place, box.translate(0, lineHeight())) {
        if (isBetween(place, m_cursor.place, m_anchor.place) && isBetween(column, m_cursor.column, m_anchor.column) &&
            m_cursor != m_anchor) {
            painter.fillRect(box, translucent(inks.accent, 0.25));
        }
        const bool isNull =
            !shown.info.isArray() && m_rows.valueAt(place, shown.value) == std::optional<Value>(std::in_place);
        painter.setFont(isNull ? italic : font());
        painter.setPen(isNull ? translucent(inks.error, 0.65) : ink);
        const QRect room = box.adjusted(padding, 0, -padding, 0);
        painter.drawText(
            room, Qt::AlignVCenter | (shown.info.isNumeric() ? Qt::AlignRight : Qt::AlignLeft),
            painter.fontMetrics().elidedText(m_rows.textAt(place, shown).value_or(""), Qt::ElideRight, room.width()));
    }
    painter.setFont(font());
}

void SheetGrid::paintEvent(QPaintEvent* /*event*/) {
    const Inks inks(palette());
    QPainter painter(viewport());
    const QRect all = viewport()->rect();
    painter.fillRect(0, 0, all.width(), lineHeight(), palette().window());
    painter.fillRect(0, 0, numbersWidth(), all.height(), palette().window());
    painter.setPen(inks.faint);
    QRect line(0, lineHeight(), all.width(), lineHeight());
    painter.drawText(QRect(0, 0, numbersWidth() - padding, lineHeight()), Qt::AlignVCenter | Qt::AlignRight, "row");
    for (std::int64_t place = m_top; place < m_rows.total() && line.top() < all.height();
         ++place, line.translate(0, lineHeight())) {
        const std::optional<std::int64_t> row = m_rows.rowAt(place);
        if (place % 2 == 1) {
            painter.fillRect(line.adjusted(numbersWidth(), 0, 0, 0), palette().alternateBase());
        }
        if (row && row == m_picked) {
            painter.fillRect(line, translucent(inks.accent, 0.2));
        }
        painter.drawText(QRect(0, line.top(), numbersWidth() - padding, lineHeight()),
                         Qt::AlignVCenter | Qt::AlignRight, row ? countText(*row) : "");
    }
    for (const int column : columnsInView()) {
        paintHeading(painter, column);
        paintColumn(painter, column);
    }
    if (m_rows.total() > 0 && m_cursor.place >= m_top) {
        painter.setPen(QPen(hasFocus() ? inks.accent : inks.faint, 1));
        painter.drawRect(rectOf(m_cursor).adjusted(0, 0, -1, -1));
    }
    painter.setPen(m_rows.error().empty() ? inks.faint : inks.error);
    painter.drawText(all, Qt::AlignCenter | Qt::TextWordWrap,
                     !m_rows.error().empty()                       ? sentence(m_rows.error())
                     : m_rows.total() == 0 && !m_rows.isOutdated() ? "No rows"
                                                                   : "");
}

void SheetGrid::wheelEvent(QWheelEvent* event) {
    constexpr int perLine = QWheelEvent::DefaultDeltasPerStep / 3;
    if (std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y()) ||
        event->modifiers().testFlag(Qt::ShiftModifier)) {
        QCoreApplication::sendEvent(horizontalScrollBar(), event);
        return;
    }
    m_wheelRest += event->angleDelta().y();
    scrollTo(m_top - std::exchange(m_wheelRest, m_wheelRest % perLine) / perLine);
}

void SheetGrid::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void SheetGrid::showEvent(QShowEvent* /*event*/) {
    followSession();
}

void SheetGrid::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_rows.stop();
    }
}

} // namespace milliard
