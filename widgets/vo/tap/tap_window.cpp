#include "widgets/vo/tap/tap_window.h"

#include "core/base/text.h"
#include "core/document/script_word.h"
#include "core/query/adql.h"
#include "core/remote/search/target.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/vo/search/registry_dialog.h"
#include "widgets/vo/tap/access_dialogs.h"
#include "widgets/vo/tap/query_form.h"
#include "widgets/vo/tap/schema_browser.h"
#include "widgets/workbench/query/query_edit.h"
#include "widgets/workbench/query/query_notes.h"

#include "widgets/look/icons.h"
#include <QScreen>
#include <QScrollArea>

namespace milliard {
namespace {

/// The prefix of a service that has no name.
const std::string namelessNode = "archive";

template <class Described>
std::vector<adql::Completions::Choice> choicesOf(const std::vector<Described>& all) {
    std::vector<adql::Completions::Choice> choices(all.size());
    std::ranges::transform(all, choices.begin(), [](const Described& each) {
        return adql::Completions::Choice{each.name, shortened(each.description)};
    });
    return choices;
}

} // namespace

TapWindow::TapWindow(ScriptRunner& runner, Preferences& preferences, const ViewArea& views, QWidget* parent)
    : QDialog(parent), m_runner(runner), m_preferences(preferences), m_browser(new SchemaBrowser),
      m_form(new QueryForm(runner.session(), views)), m_edit(new QueryEdit(runner.session())),
      m_notes(new QueryNotes(runner)), m_write(plainButton("&Write the Query Anew", [this] { writeQuery(true); })),
      m_run(plainButton("&Run", [this] { attempt([this] { run(); }); })), m_browsing(new ErrandLine(runner)),
      m_running(new ErrandLine(runner)) {
    setWindowTitle("Query an Archive");
    const int line = fontMetrics().height();
    resize(QSize(78 * line, 44 * line).boundedTo(screen()->availableSize() - QSize(40, 70)));
    auto* fields = new QScrollArea;
    fields->setWidget(m_form);
    fields->setWidgetResizable(true);
    fields->setFrameShape(QFrame::NoFrame);
    fields->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    fields->setMinimumWidth(m_form->minimumSizeHint().width() + 2 * line);
    m_browser->addWidget(fields);
    m_browser->setSizes({230, 450, 380});
    m_texts->addWidget(m_edit);
    m_texts->addWidget(m_notes);
    m_texts->setSizes({700, 400});
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(m_browser);
    halves->addWidget(m_texts);
    halves->setSizes({570, 430});
    halves->setChildrenCollapsible(false);
    auto* column = new QVBoxLayout(this);
    column->addLayout(makeHead());
    column->addWidget(halves, 1);
    column->addLayout(makeFoot());
    m_edit->setPlaceholderText("Choose a table above, or write ADQL here");
    m_notes->listEarlier(preferences.recentArchiveQueries(), true);

    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    connect(&m_pause, &QTimer::timeout, this, &TapWindow::checkQuery);
    connect(m_edit, &QPlainTextEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_edit, &QueryEdit::entered, m_run, &QPushButton::click);
    connect(m_browser, &SchemaBrowser::tableChanged, this, &TapWindow::listColumns);
    connect(m_browser, &SchemaBrowser::ticked, this, [this] { writeQuery(false); });
    connect(m_form, &QueryForm::changed, this, [this] { writeQuery(false); });
    connect(m_form->position(), &QLineEdit::editingFinished, this, &TapWindow::lookUpName);
    // The user may have gone on to another table meanwhile.
    connect(m_browsing, &ErrandLine::busyChanged, this, &TapWindow::listColumns, Qt::QueuedConnection);
    connect(m_running, &ErrandLine::busyChanged, this, [this] {
        m_run->setEnabled(!m_running->isBusy());
        if (!m_running->isBusy()) {
            m_notes->endPlan();
        }
    });
    connect(&runner, &ScriptRunner::phaseChanged, this, [this](const QString& phase) {
        if (m_running->isBusy()) {
            inFront(m_running).say("The job is " + phase.toLower() + "…");
        }
    });
    connect(m_notes, &QueryNotes::chosen, this, [this](const QString& query, const QString& address) {
        m_service->setEditText(address);
        m_edit->replaceQuery(query);
    });
}

QLayout* TapWindow::makeHead() {
    m_service->setAccessibleName("TAP service");
    m_service->setEditable(true);
    m_service->setInsertPolicy(QComboBox::NoInsert);
    m_service->setCompleter(nullptr);
    m_service->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_service->lineEdit()->setPlaceholderText("the address of a TAP service, or one from the list");
    const auto list = [this] { attempt([this] { listTables(); }); };
    connect(m_service, &QComboBox::activated, this, list);
    connect(m_service, &QComboBox::editTextChanged, this, [this](const QString& text) {
        if (!m_listed.empty() && !text.contains(qt(m_listed))) {
            showTables({}, {});
        }
    });
    connect(m_service->lineEdit(), &QLineEdit::returnPressed, this, list);
    const auto pick = [this] {
        auto* registry = new RegistryDialog(m_runner, {remote::Protocol::Tap}, this);
        connect(registry, &RegistryDialog::chosen, this, &TapWindow::useService);
        registry->open();
    };
    const auto signIn = [this] { attempt([this] { askToSignIn(qt(service().urls[0]), this); }); };

    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel("Service"));
    row->addWidget(m_service, 1);
    row->addWidget(plainButton("&List Tables", list));
    row->addWidget(plainButton("Re&gistry…", pick));
    row->addWidget(plainButton("Sign &In…", signIn));
    return row;
}

QLayout* TapWindow::makeFoot() {
    m_isJob->setAccessibleName("As a job");
    m_isJob->setToolTip("Asynchronous: the service may then take far longer");
    m_rowLimit->setAccessibleName("Row limit");
    m_rowLimit->setPlaceholderText("row limit");
    m_rowLimit->setToolTip("MAXREC; without one, as many rows as the service will give");
    m_rowLimit->setMaximumWidth(6 * fontMetrics().height());
    m_write->setToolTip("From the choices above, in place of what you have typed");
    m_write->hide();
    m_running->hide();
    m_run->setIcon(themedIcon("run"));
    m_run->setToolTip("Ctrl+Enter");
    auto* row = new QHBoxLayout;
    row->addWidget(m_browsing, 1);
    row->addWidget(m_running, 1);
    row->addWidget(m_write);
    row->addWidget(m_rowLimit);
    row->addWidget(m_isJob);
    row->addWidget(m_run);
    row->addWidget(plainButton("Close", [this] { close(); }));
    return row;
}

void TapWindow::present() {
    listServices();
    show();
    raise();
    activateWindow();
}

void TapWindow::listServices() {
    const QString typed = m_service->currentText();
    const QSignalBlocker quiet(m_service);
    m_service->clear();
    m_services.clear();
    const auto add = [this](const remote::Node& node) {
        const QString text = qt(node.name.empty() ? node.urls[0] : node.name + "  " + node.urls[0]);
        if (m_service->findText(text) < 0) {
            m_services.push_back(node);
            m_service->addItem(text);
        }
    };
    std::ranges::for_each(m_registered, add);
    std::ranges::for_each(nodesOf(m_preferences), add);
    for (const remote::Archive& archive : remote::knownArchives()) {
        add({std::string(archive.shortName), {std::string(archive.tapUrl)}});
    }
    for (const QString& entry : m_preferences.recentArchiveQueries()) {
        if (const QString earlier = entry.section('\n', 0, 0); !earlier.isEmpty() && !earlier.contains("  ")) {
            add({{}, {earlier.toStdString()}});
        }
    }
    m_service->setCurrentIndex(m_service->findText(typed));
    m_service->setEditText(typed);
}

void TapWindow::useService(const remote::Service& found) {
    remote::Node& node = *m_registered.insert(m_registered.begin(), {found.shortName, {found.url}});
    std::ranges::copy(found.mirrors, std::back_inserter(node.urls));
    present();
    m_service->setCurrentIndex(0);
    attempt([this] { listTables(); });
}

remote::Node TapWindow::service() const {
    const QString typed = m_service->currentText().trimmed();
    if (typed.isEmpty()) {
        fail("choose a service first, or type its address");
    }
    const auto listed = std::ranges::find_if(m_services, [&](const remote::Node& node) {
        return qt(node.name + "  " + node.urls[0]) == typed || equalIgnoringCase(node.name, typed.toStdString());
    });
    const QString name = typed.section("  ", 0, -2);
    return listed != m_services.end() ? *listed
                                      : remote::Node{name.isEmpty() ? namelessNode : name.toStdString(),
                                                     {remote::tapBaseOf(typed.section("  ", -1).toStdString())}};
}

ErrandLine& TapWindow::inFront(ErrandLine* line) {
    for (ErrandLine* each : {m_browsing, m_running}) {
        each->setVisible(each == line || each->isBusy());
    }
    return *line;
}

void TapWindow::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const ExpressionError& error) {
        m_edit->markFault(error.position());
        m_edit->goToFault();
        inFront(m_running).say(sentence(error.what()), true);
    } catch (const Error& error) {
        inFront(m_browsing).say(sentence(error.what()), true);
    }
}

void TapWindow::showTables(const std::string& url, const std::vector<remote::ArchiveTable>& tables) {
    m_listed = url;
    m_table.clear();
    m_edit->archive() = {choicesOf(tables), {}};
    m_browser->showTables(tables);
    m_browser->showColumns({});
    m_form->setColumns({});
}

void TapWindow::listTables() {
    inFront(m_browsing)
        .start("Listing the tables",
               [this, url = service().urls[0], &stage = m_runner.stage()](const Progress& progress) {
                   remote::TapService archive(stage.engine, stage.executor, url);
                   return [this, url, tables = archive.tables(progress), can = archive.capabilities(progress)] {
                       showTables(url, tables);
                       m_functions = can.functions;
                       inFront(m_browsing)
                           .say(countText(std::ssize(tables)) + " tables; " +
                                (can.mostRows ? "up to " + rowsText(*can.mostRows) + " a query; " : "") +
                                (can.takesUploads ? "takes uploads" : "no uploads"));
                   };
               });
}

void TapWindow::listColumns() {
    const remote::ArchiveTable* current = m_browser->table();
    if (current == nullptr || current->name == m_table || m_browsing->isBusy()) {
        return;
    }
    m_table = current->name;
    m_browser->showColumns({});
    m_form->setColumns({});
    inFront(m_browsing)
        .start("Listing the columns",
               [this, url = m_listed, table = *current, &stage = m_runner.stage()](const Progress& progress) {
                   return [this, table,
                           columns = remote::TapService(stage.engine, stage.executor, url).columns(table, progress)] {
                       m_edit->archive().columns = choicesOf(columns);
                       m_browser->showColumns(columns);
                       m_form->setColumns(columns);
                       writeQuery(false);
                       inFront(m_browsing).say(qt(table.description).simplified());
                   };
               });
}

void TapWindow::lookUpName() {
    if (const remote::Target target{m_form->position()->text().trimmed().toStdString()};
        !target.text.empty() && target.isName()) {
        inFront(m_browsing).start("Looking up the name", [this, target](const Progress& progress) {
            return [this, target, text = qt(remote::positionText(target.position(progress)))] {
                m_form->position()->setText(text);
                inFront(m_browsing).say(qt(target.text) + " is at " + text);
            };
        });
    }
}

void TapWindow::writeQuery(bool isAskedFor) {
    const bool isUsers = !m_edit->toPlainText().trimmed().isEmpty() && m_edit->toPlainText() != m_written;
    m_write->setVisible(!m_table.empty() && isUsers && !isAskedFor);
    if (m_table.empty() || (isUsers && !isAskedFor)) {
        return;
    }
    attempt([this] {
        // If no query can be written, the last one must not stand for it.
        m_edit->replaceQuery(m_written = {});
        remote::QueryWish wish = m_form->wish();
        wish.table = m_table;
        wish.chosen = m_browser->tickedColumns();
        if (wish.match) {
            wish.match->node = service().name.empty() ? namelessNode : service().name;
        }
        m_edit->replaceQuery(qt(remote::queryFor(wish)));
        m_written = m_edit->toPlainText();
        if (!m_browsing->isBusy()) {
            inFront(m_browsing).say({});
        }
    });
}

/// It only underlines, since an archive may have a dialect of its own.
void TapWindow::checkQuery() {
    const std::string text = m_edit->query();
    m_rowLimit->setEnabled(!remote::isFederated(text));
    try {
        remote::isFederated(text) ? remote::checkFederated(text) : adql::checkSyntax(text, m_functions);
        m_edit->markFault({});
        m_edit->setToolTip({});
    } catch (const ExpressionError& error) {
        m_edit->markFault(error.position());
        m_edit->setToolTip(text.empty() ? QString() : plainToolTip(sentence(error.what())));
    }
}

void TapWindow::run() {
    const std::string text = m_edit->query();
    const bool isFederated = remote::isFederated(text);
    if (trimmed(text).empty()) {
        fail("choose a table first, or write a query");
    }
    std::string line;
    if (isFederated) {
        remote::checkFederated(text);
        std::vector<remote::Node> nodes = nodesOf(m_preferences);
        if (!m_service->currentText().trimmed().isEmpty()) {
            nodes.insert(nodes.begin(), service());
            nodes[0].name = nodes[0].name.empty() ? namelessNode : nodes[0].name;
        }
        line = queryLine(text, nodes);
    } else {
        line = fmt::format("tap {} {}{}{}", scriptWord(service().urls[0]), scriptWord(text), m_form->uploadWords(text),
                           scriptOption("maxrec", m_rowLimit->text().remove(',').trimmed().toStdString()));
    }
    m_preferences.noteArchiveQuery(m_service->currentText().trimmed(), m_edit->toPlainText().trimmed());
    m_notes->listEarlier(m_preferences.recentArchiveQueries(), true);
    if (isFederated) {
        m_notes->beginPlan();
        m_texts->setSizes({370, 630});
    } else {
        m_notes->setCurrentIndex(0);
    }
    inFront(m_running).runLine("Querying", line + scriptFlag(m_isJob->isChecked(), "async"), [this, text, isFederated] {
        const TableState& made = *m_runner.session().table();
        const bool fillsTop = uppered(text).find(fmt::format("TOP {} ", made.info().rows)) != std::string::npos;
        const QString outcome = "The table " + qt(made.title) + " has " + rowsText(made.info().rows) +
                                (fillsTop ? ", all that its TOP allows. " : ". ");
        inFront(m_running).say(outcome + (made.warnings.empty() ? QString() : sentence(made.warnings[0])),
                               !made.warnings.empty());
        // It makes way for the views, unless it has a warning or a plan to be read.
        if (made.warnings.empty() && !isFederated &&
            geometry().contains(parentWidget()->window()->geometry().center())) {
            hide();
            emit m_runner.session().informed(outcome + "Shift+F4 brings the query back.");
        }
    });
}

} // namespace milliard
