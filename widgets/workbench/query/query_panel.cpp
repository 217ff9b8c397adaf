#include "widgets/workbench/query/query_panel.h"

#include "core/document/script_word.h"
#include "core/query/adql.h"
#include "core/query/syntax/tokens.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"
#include "widgets/workbench/query/query_edit.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPointer>
#include <QSplitter>
#include <QToolButton>

#include <fmt/ranges.h>

namespace milliard {

QueryPanel::QueryPanel(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions)
    : m_runner(runner), m_preferences(preferences), m_edit(new QueryEdit(runner.session())), m_message(plainLabel()),
      m_earlier(new QListWidget) {
    setFocusProxy(m_edit);
    QAction* running = actions.add({"query.run", "Run &Query", "run", "Ctrl+Return; Ctrl+Enter", [this] { run(); },
                                    [this] { return isVisible(); }});
    connect(m_edit, &QueryEdit::entered, this, &QueryPanel::run);
    QToolButton* button = iconButton(running);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_message->setAccessibleName("What the query would do, or what is wrong with it");
    m_message->setWordWrap(true);
    m_message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* foot = new QHBoxLayout;
    foot->addWidget(button, 0, Qt::AlignTop);
    foot->addWidget(m_message, 1);

    m_earlier->setAccessibleName("Earlier queries");
    m_earlier->setFrameShape(QFrame::NoFrame);
    m_earlier->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_earlier->setMinimumHeight(fontMetrics().height());
    auto* halves = new QSplitter;
    halves->addWidget(m_edit);
    halves->addWidget(m_earlier);
    halves->setSizes({720, 280});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(halves, 1);
    column->addLayout(foot);

    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    connect(&m_pause, &QTimer::timeout, this, [this] { check(false); });
    connect(m_edit, &QPlainTextEdit::textChanged, this, [this] {
        m_showsOutcome = false;
        m_pause.start();
    });
    connect(&runner.session(), &Session::changed, this, [this] {
        if (isVisible() && !m_showsOutcome) {
            m_pause.start();
        }
    });
    for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(m_earlier, chosen, this,
                [this](const QListWidgetItem* item) { m_edit->replaceQuery(item->data(Qt::UserRole).toString()); });
    }
    listEarlier();
}

void QueryPanel::showEvent(QShowEvent* /*event*/) {
    if (const TableState* table = m_runner.session().table(); table != nullptr && m_edit->document()->isEmpty()) {
        m_edit->replaceQuery(qt(fmt::format("SELECT TOP 1000 *\nFROM {}\n", adql::delimited(table->title))));
    }
    m_pause.start();
}

bool QueryPanel::check(bool mustBeWhole) {
    m_pause.stop();
    const std::string text = m_edit->query();
    try {
        const adql::PreparedQuery prepared(text, m_runner.session().workspace().tables);
        m_edit->markFault({});
        const std::vector<std::string> steps = prepared.explain();
        const bool isAmiss = !prepared.warnings().empty();
        say(isAmiss ? sentence(prepared.warnings()[0]) : "Ready; Ctrl+Space completes a word", isAmiss);
        m_message->setToolTip(plainToolTip(qt(fmt::format("{}", fmt::join(steps, "\n"))).left(2000)));
        return true;
    } catch (const ExpressionError& error) {
        m_edit->markFault(error.position());
        say(sentence(error.what()), mustBeWhole || error.position() < text.size());
    } catch (const Error& error) {
        m_edit->markFault({});
        say(sentence(error.what()), true);
    }
    return false;
}

void QueryPanel::run() {
    if (!check(true)) {
        m_edit->goToFault();
        return;
    }
    m_preferences.noteQuery(m_edit->toPlainText().trimmed());
    listEarlier();
    m_showsOutcome = true;
    say("Running…", false);
    m_runner.replay({"query " + scriptWord(m_edit->query())}, {},
                    [this, isAlive = QPointer(this)](const std::string& error) {
                        if (const TableState* made = isAlive ? m_runner.session().table() : nullptr;
                            made != nullptr && m_showsOutcome) {
                            say(error.empty() ? "The table " + qt(made->title) + " has " + rowsText(made->info().rows)
                                              : sentence(error),
                                !error.empty());
                        }
                    });
}

void QueryPanel::say(const QString& message, bool isFault) {
    const Inks inks(palette());
    m_message->setText(message);
    m_message->setToolTip({});
    m_message->setStyleSheet("QLabel { color: " + (isFault ? inks.error : inks.faint).name() + " }");
}

void QueryPanel::listEarlier() {
    m_earlier->clear();
    for (const QString& query : m_preferences.recentQueries()) {
        auto* item = new QListWidgetItem(query.left(300).simplified(), m_earlier);
        item->setData(Qt::UserRole, query);
        item->setToolTip(plainToolTip(query.left(1000)));
    }
    m_earlier->setVisible(m_earlier->count() > 0);
}

} // namespace milliard
