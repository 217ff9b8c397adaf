#include "app/gui/attachment.h"

#include "core/script/text_file.h"
#include "widgets/look/wording.h"

#include <QApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSocketNotifier>

#include <unistd.h>

#include <csignal>

namespace milliard {

Attachment::Attachment(MainWindow& window, const std::string& script) : m_session(window.runner().session()) {
    std::signal(SIGPIPE, SIG_IGN);
    auto* input = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, this);
    connect(input, &QSocketNotifier::activated, this, [input, &window] {
        if (char ignored = 0; ::read(STDIN_FILENO, &ignored, 1) <= 0) {
            input->setEnabled(false);
            if (window.close()) {
                QApplication::exit();
            }
        }
    });
    window.runner().replay(script::linesOfScript(script::readTextFile(script)), {}, [this](const std::string& error) {
        QMetaObject::invokeMethod(this, [this, error] { begin(error); }, Qt::QueuedConnection);
    });
}

void Attachment::begin(const std::string& error) {
    const std::vector<TableState>& tables = m_session.workspace().tables;
    if (!error.empty() || tables.empty()) {
        m_failure = error.empty() ? "the script opens no table" : error;
        QApplication::closeAllWindows();
        QApplication::exit();
        return;
    }
    m_table = tables[0].id;
    m_asOpened = tables[0].stored;
    connect(&m_session, &Session::changed, this, &Attachment::report);
    report();
}

void Attachment::report() {
    const TableState* table = m_session.workspace().findTable(m_table);
    if (table == nullptr || withoutEdits(table->stored) != m_asOpened) {
        return;
    }
    if (m_session.table() == table && m_session.selection() != nullptr) {
        m_current = m_session.selection()->name;
    }
    QJsonObject selections;
    for (const NamedSelection& named : table->selections) {
        const Expression condition = *table->whereIn(named.name);
        selections[qt(named.name)] =
            table->stored != m_asOpened    ? QJsonObject{{"problem", "the table has been edited in the window"}}
            : table->usesGuests(condition) ? QJsonObject{{"problem", "it depends on another table of the window"}}
            : table->usesAnnexes(condition)
                ? QJsonObject{{"problem", "it depends on a column that the window computed"}}
                : QJsonObject{{"condition", qt(condition.text())}};
    }
    const QJsonValue current = table->findSelection(m_current) != nullptr ? QJsonValue(qt(m_current)) : QJsonValue();
    const QByteArray line =
        QJsonDocument(QJsonObject{{"current", current}, {"selections", selections}}).toJson(QJsonDocument::Compact);
    if (std::exchange(m_reported, line) != line) {
        std::puts(line.constData());
        std::fflush(stdout);
    }
}

} // namespace milliard
