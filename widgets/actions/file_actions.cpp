#include "widgets/actions/file_actions.h"

#include "core/demo/demo.h"
#include "core/document/degree_columns.h"
#include "core/document/first_views.h"
#include "core/formats/formats.h"
#include "core/script/workspace_file.h"
#include "core/table/cache_folder.h"
#include "widgets/dialogs/database_dialog.h"
#include "widgets/dialogs/export_dialog.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/dialogs/import_dialog.h"
#include "widgets/dialogs/table_chooser.h"
#include "widgets/look/wording.h"

#include <QFileInfo>

namespace milliard {

FileActions::FileActions(ScriptRunner& runner, WorkspaceActions& workspaces, Preferences& preferences,
                         ActionRegistry& actions, QWidget& window)
    : m_runner(runner), m_workspaces(workspaces), m_session(runner.session()), m_executor(runner.stage().executor),
      m_preferences(preferences), m_window(window) {
    Session& session = m_session;
    const auto hasTable = [&session] { return session.table() != nullptr; };
    const auto hasRows = [&session] {
        return session.selection() != nullptr && !session.selection()->selection.isBlank();
    };
    const auto browse = [this](void (FileActions::*use)(const QString&)) {
        askForFilesToOpen(&m_window, lastFolder(), [this, use](const QStringList& files) {
            std::ranges::for_each(files, std::bind_front(use, this));
        });
    };
    const auto isText = [this] {
        const std::string source = m_session.table() != nullptr ? m_session.table()->table->source() : "";
        return m_textSources.contains(source) || (!source.empty() && Source::parse(source).options.isGrowing);
    };
    actions.add({"file.open", "&Open…", "open", "Ctrl+O", std::bind_front(browse, &FileActions::open)});
    actions.add({"file.open-folder", "Open &Folder as One Table…", {}, {}, [this] {
                     askForFolderToOpen(&m_window, lastFolder(), std::bind_front(&FileActions::open, this));
                 }});
    actions.add({"file.open-database", "Open Data&base…", {}, {}, [this] { askForDatabase(); }});
    actions.add({"file.import", "&Import Text…", {}, "Ctrl+Shift+O", std::bind_front(browse, &FileActions::import)});
    actions.add({"file.reopen",
                 "Reopen &with Options…",
                 {},
                 {},
                 [this] { askForOptions(qt(m_session.table()->table->source()), {}, m_session.table()->id); },
                 isText});
    const auto follows = [this] { return m_followers.follows(m_session.table()->id); };
    const auto toggleFollowing = [this, follows] {
        m_session.attempt(
            [&] { follows() ? m_followers.stop(m_session.table()->id) : m_followers.start(*m_session.table()); });
    };
    actions.add({"file.follow", "Fo&llow as It Grows", {}, {}, toggleFollowing, isText, follows})
        ->setToolTip("Show the rows that are appended to the table's text file");
    connect(&m_followers, &Followers::changed, &actions, &ActionRegistry::update);
    actions.add({"file.demo", "Open the &Demo", "galaxy", {}, [this] { openDemo(); }});
    actions
        .add({"file.export-selection", "&Export Selection…", "export", "Ctrl+E",
              [this] { askForExport(m_session.selection()->name); }, hasRows})
        ->setIconText("Export");
    actions.add({"file.export-table", "Export &Table…", {}, "Ctrl+Shift+E", [this] { askForExport({}); }, hasTable});
    actions.add({"file.close",
                 "&Close Table",
                 {},
                 "Ctrl+Shift+W",
                 [&session] { session.run(commands::closeTable(session.table()->id)); },
                 hasTable});
    actions.add({"file.quit", "&Quit", {}, "Ctrl+Q", [&window] { window.close(); }});
}

void FileActions::listRecentIn(QMenu& menu) {
    const auto fill = [this, &menu] {
        menu.clear();
        for (const QString& source : m_preferences.recentSources()) {
            menu.addAction(QString(source).replace("&", "&&"), this, [this, source] { open(source); });
        }
        menu.setEnabled(!menu.isEmpty());
    };
    connect(&m_preferences, &Preferences::changed, &menu, fill);
    fill();
}

QString FileActions::lastFolder() const {
    const Source latest = Source::parse(m_preferences.recentSources().value(0).toStdString());
    const QFileInfo file(qt(latest.file.string()));
    return latest.scheme().empty() && !latest.file.empty() ? file.absolutePath() : QDir::currentPath();
}

Tasks::Sequel FileActions::prepare(const Engine::Opened& opened, const QString& title, const Progress& progress) {
    const std::vector<Definition> degrees = degreeColumns(m_session.engine(), opened.table, progress);
    return [this, opened, title, degrees, views = firstViews(m_session.engine(), opened.table, progress, degrees),
            isText = csv::isText(Source::parse(opened.table->source()))] {
        if (isText) {
            m_textSources.insert(opened.table->source());
        }
        m_session.run(commands::openTable(opened, title.toStdString(), views, degrees));
        if (m_followsAll && m_session.table() != nullptr && m_session.table()->stored == opened.table) {
            m_session.attempt(
                [&] { isText ? m_followers.start(*m_session.table()) : fail("only a text file can be followed"); });
        }
        QStringList warnings;
        std::ranges::transform(opened.warnings, std::back_inserter(warnings), sentence);
        if (!warnings.isEmpty()) {
            emit m_session.informed(warnings.join('\n'));
        }
    };
}

void FileActions::open(const QString& source) {
    if (source.endsWith(qt(script::workspaceSuffix), Qt::CaseInsensitive)) {
        m_workspaces.open(source);
        return;
    }
    m_session.attempt([&] { openInPlaceOf(Source::parse(source.toStdString()), {}); });
}

void FileActions::openInPlaceOf(const Source& source, std::optional<TableId> old) {
    m_tasks.start("Opening " + qt(source.stem()), [this, source, old](const Progress& progress) -> Tasks::Sequel {
        std::vector<Engine::Opened> tables;
        try {
            tables = m_session.engine().open(source.text(), progress);
        } catch (const Error& error) {
            if (source.isManyFiles() || !csv::isText(source)) {
                throw;
            }
            return [this, source, old, trouble = sentence(error.what())] {
                emit m_session.failed(trouble);
                askForOptions(qt(source.text()), trouble, old);
            };
        }
        const Tasks::Sequel next = tables.size() == 1 ? prepare(tables[0], qt(titleFor(tables[0].table)), progress)
                                                      : [this, source, tables] { offer(source, tables); };
        return [this, source, old, next] {
            m_preferences.noteOpened(qt(source.absolute().text()));
            if (old && m_session.workspace().findTable(*old) != nullptr) {
                m_session.run(commands::closeTable(*old));
            }
            next();
        };
    });
}

void FileActions::offer(const Source& source, const std::vector<Engine::Opened>& tables) {
    chooseTables(&m_window, qt(source.file.filename().string()), tables, [this](const Engine::Opened& chosen) {
        m_tasks.start("Opening " + qt(titleFor(chosen.table)),
                      std::bind_front(&FileActions::prepare, this, chosen, qt(titleFor(chosen.table))));
    });
}

void FileActions::import(const QString& source) {
    askForOptions(source, {}, {});
}

void FileActions::askForOptions(const QString& source, const QString& trouble, std::optional<TableId> old) {
    const auto open = [this, old](const QString& chosen) { openInPlaceOf(Source::parse(chosen.toStdString()), old); };
    (new ImportDialog(m_session, Source::parse(source.toStdString()), trouble, open, &m_window))->open();
}

void FileActions::askForDatabase() {
    QString address = "postgresql://localhost/";
    for (const QString& recent : m_preferences.recentSources()) {
        if (const Source source = Source::parse(recent.toStdString()); source.isDatabase()) {
            address = qt(source.file.string());
            break;
        }
    }
    (new DatabaseDialog(m_session, address, std::bind_front(&FileActions::open, this), &m_window))->open();
}

void FileActions::openDemo() {
    m_tasks.start("Making the demo", [this](const Progress& progress) {
        const std::filesystem::path file = cacheDirectory() / fmt::format("demo-{}.hdf5", demoVersion);
        if (!std::filesystem::exists(file)) {
            writeTable(*makeDemo({}, m_executor), file, IfExists::Replace, m_executor, progress);
        }
        return prepare(m_session.engine().open(file.string(), progress).front(), "synthetic galaxy", progress);
    });
}

void FileActions::askForExport(const std::string& selection) {
    const TableState& table = *m_session.table();
    (new ExportDialog(
         m_session, m_executor, table, selection, m_exportFolder,
         [this](const std::string& line, const QString& file) {
             m_exportFolder = QFileInfo(file).absolutePath();
             m_runner.run(line);
         },
         &m_window))
        ->open();
}

} // namespace milliard
