#include "widgets/workbench/query/query_panel.h"

#include "core/query/adql.h"
#include "core/query/syntax/tokens.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"
#include "widgets/workbench/query/query_edit.h"
#include "widgets/workbench/query/query_notes.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QSplitter>
#include <QToolButton>

#include <fmt/ranges.h>

namespace milliard {

QueryPanel::QueryPanel(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions)
    : m_runner(runner), m_preferences(preferences), m_edit(new QueryEdit(runner.session())), m_message(plainLabel()),
      m_notes(new QueryNotes(runner)), m_halves(new QSplitter) {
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

    m_halves->addWidget(m_edit);
    m_halves->addWidget(m_notes);
    m_halves->setSizes({720, 280});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_halves, 1);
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
    connect(m_notes, &QueryNotes::chosen, m_edit, &QueryEdit::replaceQuery);
    m_notes->listEarlier(preferences.recentQueries(), false);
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
        if (remote::isFederated(text)) {
            remote::checkFederated(text);
            m_edit->markFault({});
            say("Ready; its names are checked when it runs", false);
            return true;
        }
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
    m_notes->listEarlier(m_preferences.recentQueries(), false);
    if (remote::isFederated(m_edit->query())) {
        m_notes->beginPlan();
        m_halves->setSizes({400, 600});
    }
    m_showsOutcome = true;
    say("Running…", false);
    m_runner.replay({queryLine(m_edit->query(), nodesOf(m_preferences))}, {},
                    [this, isAlive = QPointer(this)](const std::string& error) {
                        if (isAlive) {
                            m_notes->endPlan();
                        }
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

} // namespace milliard
