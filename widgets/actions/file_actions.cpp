#include "widgets/actions/file_actions.h"

#include "core/demo/demo.h"
#include "core/document/first_views.h"
#include "core/engine/queried_rows.h"
#include "core/formats/formats.h"
#include "core/table/cache_folder.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/dialogs/table_chooser.h"
#include "widgets/look/wording.h"

#include <QFileInfo>

namespace milliard {
namespace {

/// Without its folder or suffix.
QString shortName(const QString& text) {
    const Source source = Source::parse(text.toStdString());
    return qt(source.file.stem().string() + (source.table ? "#" + *source.table : ""));
}

} // namespace

FileActions::FileActions(Session& session, const Executor& executor, Preferences& preferences, ActionRegistry& actions,
                         QWidget& window)
    : m_session(session), m_executor(executor), m_preferences(preferences), m_window(window) {
    const auto hasTable = [&session] { return session.table() != nullptr; };
    const auto hasRows = [&session] {
        return session.selection() != nullptr && !session.selection()->selection.isBlank();
    };
    const auto browse = [this] {
        askForFilesToOpen(&m_window, QFileInfo(m_preferences.recentSources().value(0, "./.")).absolutePath(),
                          [this](const QStringList& files) {
                              std::ranges::for_each(files, std::bind_front(&FileActions::open, this));
                          });
    };
    actions.add({"file.open", "&Open…", "open", "Ctrl+O", browse});
    actions.add({"file.demo", "Open the &Demo", "galaxy", {}, [this] { openDemo(); }});
    actions
        .add({"file.export-selection", "&Export Selection…", "export", "Ctrl+E",
              [this] { exportRows(*m_session.selection()); }, hasRows})
        ->setIconText("Export");
    actions.add(
        {"file.export-table", "Export &Table…", {}, "Ctrl+Shift+E", [this] { exportRows(std::nullopt); }, hasTable});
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

Tasks::Sequel FileActions::prepare(const Engine::Opened& opened, const QString& title, const Progress& progress) {
    return [this, opened, title, views = firstViews(m_session.engine(), opened.table, progress)] {
        m_session.run(commands::openTable(opened, title.toStdString(), views));
        QStringList warnings;
        std::ranges::transform(opened.warnings, std::back_inserter(warnings), sentence);
        if (!warnings.isEmpty()) {
            emit m_session.informed(warnings.join('\n'));
        }
    };
}

void FileActions::open(const QString& source) {
    m_tasks.start("Opening " + QFileInfo(source).fileName(), [this, source](const Progress& progress) -> Tasks::Sequel {
        const std::vector<Engine::Opened> tables = m_session.engine().open(source.toStdString(), progress);
        const Tasks::Sequel next = tables.size() == 1 ? prepare(tables[0], shortName(source), progress)
                                                      : [this, source, tables] { offer(source, tables); };
        return [this, source, next] {
            m_preferences.noteOpened(QFileInfo(source).absoluteFilePath());
            next();
        };
    });
}

void FileActions::offer(const QString& source, const std::vector<Engine::Opened>& tables) {
    chooseTables(&m_window, QFileInfo(source).fileName(), tables, [this, source](const Engine::Opened& chosen) {
        const QString title = shortName(source) + "#" + qt(chosen.table->info().name);
        m_tasks.start("Opening " + title, std::bind_front(&FileActions::prepare, this, chosen, title));
    });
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

void FileActions::exportRows(const std::optional<NamedSelection>& selection) {
    const TableState table = *m_session.table();
    const auto write = [this, table, selection](const QString& file) {
        m_tasks.start("Exporting " + QFileInfo(file).fileName(),
                      [this, table, selection, file](const Progress& progress) -> Tasks::Sequel {
                          checkDestination(file.toStdString(), IfExists::Replace);
                          const QueriedRows::Choice choice{
                              table.columns(),
                              table.where(selection ? std::optional(selection->selection.condition()) : std::nullopt)};
                          const QueriedRows rows(m_session.engine(), table.table, table.scope(), choice,
                                                 progress.part(0, 0.1));
                          writeTable(rows, file.toStdString(), IfExists::Replace, m_executor, progress.part(0.1, 1));

                          QString news = "Exported " + rowsText(rows.info().rows) + " to " + file;
                          if (const auto unread =
                                  std::ranges::count_if(table.info().columns, std::not_fn(&ColumnInfo::isReadable));
                              unread > 0) {
                              news += QString(", without the columns that cannot be read (%1)").arg(unread);
                          }
                          return [this, news] { emit m_session.informed(news); };
                      });
    };
    const QString stem = qt(selection ? selection->name : table.title + " export").replace('/', '_');
    askForFileToWrite(&m_window, selection ? "Export " + qt(selection->name) : "Export Table", stem, write);
}

} // namespace milliard
