#pragma once

#include "widgets/session/tasks.h"
#include "widgets/views/view_area.h"

#include <QLineEdit>
#include <QPushButton>

namespace milliard {

/// A position or an object's name, with buttons that take the position from the window.
class PositionBox : public QWidget {
public:
    PositionBox(Session& session, const ViewArea& views);

    QLineEdit* field() const { return m_field; }
    /// The picked row's, or else the sky view's centre. Without either, the text stays.
    void takeUsual();

private:
    /// The current table's; null if it has none.
    const ViewSettings* skyView() const;
    void takeCentre();
    void takePickedRow();

    Session& m_session;
    const ViewArea& m_views;
    QLineEdit* m_field = new QLineEdit;
    Tasks m_tasks;
};

} // namespace milliard
