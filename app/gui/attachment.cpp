#include "app/gui/attachment.h"

#include "core/formats/json_text.h"
#include "core/script/text_file.h"

#include <QApplication>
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
    nlohmann::json selections = nlohmann::json::object();
    for (const NamedSelection& named : table->selections) {
        const Expression condition = *table->whereIn(named.name);
        const std::string_view problem = table->stored != m_asOpened    ? "the table has been edited in the window"
                                         : table->usesGuests(condition) ? "it depends on another table of the window"
                                         : table->usesAnnexes(condition)
                                             ? "it depends on a column that the window computed"
                                             : "";
        if (problem.empty()) {
            selections[named.name]["condition"] = condition.text();
        } else {
            selections[named.name]["problem"] = problem;
        }
    }
    const nlohmann::json current =
        table->findSelection(m_current) != nullptr ? nlohmann::json(m_current) : nlohmann::json();
    const std::string line = jsonText({{"current", current}, {"selections", selections}});
    if (std::exchange(m_reported, line) != line) {
        std::puts(line.c_str());
        std::fflush(stdout);
    }
}

} // namespace milliard
