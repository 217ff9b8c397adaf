#pragma once

#include "widgets/controls/expression_edit.h"
#include "widgets/views/view.h"

#include <QRubberBand>
#include <QToolButton>

namespace milliard {

/// A view under its axis boxes and buttons. A column that is dropped on it goes to the nearer axis.
class ViewFrame : public QWidget {
    Q_OBJECT

public:
    ViewFrame(Session& session, ViewId id, QWidget* parent);

    View& view() const { return *m_view; }
    ExpressionEdit* axisEdit(Direction direction) const { return m_edits[static_cast<std::size_t>(direction)]; }

    void showPlacement(bool isMaximised, bool isDetached);

signals:
    void maximiseToggled();
    void detachToggled();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    ExpressionEdit* makeAxisEdit(Direction direction);
    QLineEdit* makeColumnsEdit();
    void plotColumns(const QString& list);
    void followSession();
    Direction axisNear(QPointF place) const;

    Session& m_session;
    View* m_view;
    std::array<ExpressionEdit*, 3> m_edits{};
    /// A corner plot has this in their place.
    QLineEdit* m_columns = nullptr;
    QToolButton* m_maximise;
    QToolButton* m_detach;
    QRubberBand* m_dropTarget;
    std::optional<std::pair<bool, bool>> m_placement;
    bool m_isCurrent = false;
};

} // namespace milliard
