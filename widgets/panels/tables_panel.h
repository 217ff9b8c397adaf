#pragma once

#include "widgets/session/session.h"

#include <QTreeWidget>

namespace milliard {

/// The open tables. A click makes one current.
class TablesPanel : public QTreeWidget {
public:
    explicit TablesPanel(Session& session);

private:
    void followSession();

    Session& m_session;
    std::vector<TableId> m_listed;
};

} // namespace milliard
