#pragma once

#include "widgets/workbench/row_window.h"

#include <QAbstractScrollArea>

namespace milliard {

/// Draws the current table as a grid, and scrolls it. Places are 64-bit, which Qt's item views cannot count to.
class SheetGrid : public QAbstractScrollArea {
    Q_OBJECT

public:
    struct Cell {
        std::int64_t place = 0;
        int column = 0;

        bool operator==(const Cell&) const = default;
    };

    explicit SheetGrid(Session& session);

    const RowWindow& rows() const { return m_rows; }
    const std::vector<SheetColumn>& columns() const { return m_columns; }
    Cell cursorCell() const { return m_cursor; }
    /// Null if there are no columns.
    const SheetColumn* cursorColumn() const { return m_columns.empty() ? nullptr : &m_columns[m_cursor.column]; }
    /// In the viewport; empty for a column that is out of view.
    QRect rectOf(Cell cell) const;

    /// Scrolls there, and picks its row. With `extends`, the cells from the last plain move to here are marked.
    void moveCursor(Cell to, bool extends = false);
    void showColumn(const std::string& name);
    void showRow(std::int64_t row);

signals:
    /// The cursor, the scrolling or the rows.
    void changed();

protected:
    Session& session() const { return m_session; }
    int lineHeight() const { return fontMetrics().height() + 4; }
    int linesInView() const { return std::max(viewport()->height() / lineHeight() - 1, 1); }
    /// The place is -1 over the heading, and the column -1 over the rows' numbers or beyond the last.
    Cell cellAt(QPoint pixel) const;
    Cell anchor() const { return m_anchor; }
    /// Marks every cell.
    void markAll();
    void setWidth(int column, int width);

    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void followSession();
    void refresh();
    void scrollTo(std::int64_t top);
    void placeScrollBars();
    void reveal(int column);
    int widthOf(int column) const;
    int numbersWidth() const;
    int frozen() const;
    std::int64_t lastTop() const { return std::max<std::int64_t>(m_rows.total() - linesInView(), 0); }
    std::vector<int> columnsInView() const;
    void paintColumn(QPainter& painter, int column) const;
    void paintHeading(QPainter& painter, int column) const;

    Session& m_session;
    TableState m_table;
    std::vector<SheetColumn> m_columns;
    RowWindow::Subject m_subject;
    RowWindow m_rows{m_session, [this] { refresh(); }};
    /// Those that the user has set.
    std::map<std::string, int> m_widths;
    std::int64_t m_top = 0;
    /// How many columns are scrolled away after the frozen ones.
    int m_skipped = 0;
    Cell m_cursor;
    Cell m_anchor;
    /// The session's picked row as we know it, and whether the cursor's should become that once it has been read.
    std::optional<std::int64_t> m_picked;
    bool m_owesPick = false;
    int m_wheelRest = 0;
};

} // namespace milliard
