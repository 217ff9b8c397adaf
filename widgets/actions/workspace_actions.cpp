#include "widgets/actions/workspace_actions.h"

#include "core/script/text_file.h"
#include "core/script/workspace_file.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/look/wording.h"

#include <QDateTime>
#include <QMessageBox>
#include <QPushButton>

namespace milliard {
namespace {

const FormatInfo workspaces{"Workspaces", {std::string(script::workspaceSuffix)}};
const FormatInfo scripts{"Scripts", {".mil"}};

std::string wordFor(const QString& file) {
    return scriptWord(file.toStdString());
}

} // namespace

WorkspaceActions::WorkspaceActions(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions,
                                   QWidget& window)
    : m_runner(runner), m_session(runner.session()), m_preferences(preferences), m_window(window),
      m_autosave(runner, preferences.recoveryFolder()),
      m_recovery(new Banner("Recovery", "Recover", [this] { open(m_abandoned); })) {
    runner.stage().adopt = [this](const std::filesystem::path& file) { adopt(qt(file.string())); };
    m_recovery->addButton("Discard", [this] {
        QFile::remove(m_abandoned);
        offerRecovery();
    });
    offerRecovery();

    const auto hasTable = [this] { return m_session.table() != nullptr; };
    const auto saveAs = [this] {
        askForFile(&m_window, "Save the Workspace", QFileDialog::AcceptSave,
                   m_file.isEmpty() ? suggested(".milliard") : m_file, workspaces,
                   std::bind_front(&WorkspaceActions::save, this));
    };
    const auto saveScript = [this] {
        askForFile(&m_window, "Save the History as a Script", QFileDialog::AcceptSave, suggested(".mil"), scripts,
                   [this](const QString& file) { m_runner.run("script save " + wordFor(file) + " force"); });
    };
    actions.add({"file.open-workspace", "Open &Workspace…", {}, {}, [this] {
                     askForFile(&m_window, "Open a Workspace", QFileDialog::AcceptOpen, m_file, workspaces,
                                std::bind_front(&WorkspaceActions::open, this));
                 }});
    actions.add({"file.continue",
                 "Continue Where You &Left Off",
                 "redo",
                 {},
                 [this] { open(m_autosave.last()); },
                 [hasLast = !m_autosave.last().isEmpty()] { return hasLast; }});
    actions.add({"file.save-workspace",
                 "Save Wor&kspace",
                 {},
                 "Ctrl+Shift+S",
                 [this, saveAs] { m_file.isEmpty() ? saveAs() : save(m_file); },
                 hasTable});
    actions.add({"file.save-workspace-as", "Save Workspace &As…", {}, {}, saveAs, hasTable});
    actions.add({"file.save-script", "Save &History as a Script…", {}, {}, saveScript, hasTable})
        ->setIconText("Save as Script…");
    actions
        .add({"file.run-script",
              "R&un a Script…",
              {},
              {},
              [this] {
                  askForFile(&m_window, "Run a Script", QFileDialog::AcceptOpen, {}, scripts,
                             std::bind_front(&WorkspaceActions::runScript, this));
              }})
        ->setIconText("Run a Script…");
}

QString WorkspaceActions::suggested(const QString& suffix) const {
    return (m_file.isEmpty() ? QDir::current() : QFileInfo(m_file).dir())
        .filePath(qt(m_session.table()->title).replace('/', '_') + suffix);
}

void WorkspaceActions::open(const QString& file) {
    settleEdits([this, file] { m_runner.run("workspace open " + wordFor(file) + " force"); });
}

void WorkspaceActions::save(const QString& file) {
    m_runner.run("workspace save " + wordFor(file) + " force");
}

void WorkspaceActions::runScript(const QString& file) {
    m_session.attempt([&] {
        m_runner.replay(script::linesOfScript(script::readTextFile(file.toStdString())),
                        QFileInfo(file).fileName().toStdString());
    });
}

void WorkspaceActions::adopt(const QString& file) {
    m_file = m_autosave.owns(file) ? QString() : file;
    if (!m_file.isEmpty()) {
        m_preferences.noteOpened(m_file);
    }
    if (!file.isEmpty() && file == m_abandoned && m_autosave.flush()) {
        QFile::remove(m_abandoned);
        offerRecovery();
    }
}

void WorkspaceActions::offerRecovery() {
    m_abandoned = m_autosave.abandoned();
    m_recovery->hide();
    if (!m_abandoned.isEmpty()) {
        m_recovery->showMessage("Milliard did not close in order. The workspace of " +
                                    QFileInfo(m_abandoned).lastModified().toString("d MMMM, HH:mm") +
                                    " can be recovered, with any unsaved edits.",
                                false);
    }
}

void WorkspaceActions::settleEdits(const std::function<void()>& proceed) {
    QStringList titles;
    std::vector<std::string> lines;
    for (const TableState& table : m_session.workspace().tables) {
        if (m_session.document().hasUnsavedEdits(table)) {
            titles << qt(table.title);
            lines.push_back(fmt::format("table {} save", static_cast<int>(table.id)));
        }
    }
    if (lines.empty()) {
        proceed();
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Warning, "Unsaved Edits",
                                "The edits of " + titles.join(", ") + " are not in the table's file yet.",
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->button(QMessageBox::Discard)->setText("Leave the File as It Is");
    connect(box->button(QMessageBox::Discard), &QPushButton::clicked, this, proceed, Qt::QueuedConnection);
    connect(box->button(QMessageBox::Save), &QPushButton::clicked, this, [this, lines, proceed] {
        m_runner.replay(lines, {}, [this, proceed](const std::string& error) {
            error.empty() ? proceed() : emit m_session.failed(sentence(error));
        });
    });
    box->open();
}

bool WorkspaceActions::mayClose() {
    if (m_isLeaving || !m_session.document().hasUnsavedEdits()) {
        m_autosave.retire();
        return true;
    }
    settleEdits([this] {
        m_isLeaving = true;
        m_window.close();
    });
    return false;
}

} // namespace milliard
