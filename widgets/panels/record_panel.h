#pragma once

#include "widgets/session/asker.h"

#include <QTreeWidget>

namespace milliard {

/// Every value of the picked row.
class RecordPanel : public QTreeWidget {
public:
    explicit RecordPanel(Session& session);

private:
    void followSession();
    void showRow(std::int64_t row, const std::vector<ColumnInfo>& columns, const Batch& values);

    Session& m_session;
    Asker m_asker{m_session, "Reading a row"};
};

} // namespace milliard
