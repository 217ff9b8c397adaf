#pragma once

#include "core/document/reports.h"
#include "widgets/session/asker.h"

#include <QTreeWidget>

namespace milliard {

/// A table of text under its headings. Ctrl+C copies the marked rows, or all.
class TextList : public QTreeWidget {
public:
    explicit TextList(const QString& name);

    /// The first row holds the headings. `alignment` has a < or > for each column.
    void showRows(const TextTable& rows, std::string_view alignment);
    void showMessage(const QString& text) { showRows({{text.toStdString()}}, "<"); }

protected:
    bool event(QEvent* event) override;
};

/// Shows a report once all its answers are exact, and greys the last one until then.
class ReportList : public TextList {
    Q_OBJECT

public:
    ReportList(Session& session, const QString& name) : TextList(name), m_asker(session, name) {}

    /// `make` may throw Error. `context` stands for the names in the report, which its queries do not hold.
    void showReport(const std::function<Report()>& make, const std::string& context);
    void showInstead(const QString& message);
    void stop() { m_asker.stop(); }

signals:
    void filled();

private:
    Asker m_asker;
};

} // namespace milliard
