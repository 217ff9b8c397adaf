#include "app/gui/application.h"

#include "app/gui/attachment.h"
#include "app/gui/main_window.h"
#include "core/routing/routing_engine.h"
#include "widgets/look/wording.h"
#include "widgets/session/activity.h"

#include <QLoggingCategory>

namespace milliard {
namespace {

/// Qt keeps pointers to its arguments, and gets none of the user's.
int& qtArgumentCount(Application::Screen screen) {
    static int count = 0;
    const auto isSet = [](const char* name) { return !qEnvironmentVariableIsEmpty(name); };
    if (screen == Application::Screen::Needed &&
        std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, isSet)) {
        fail("there is no display for the window; --screenshot OUT.png draws it without one, and --help lists the "
             "subcommands");
    }
    if (screen == Application::Screen::None) {
        // The stand-in for a display warns of all that it lacks, and none of that concerns the user.
        QLoggingCategory::setFilterRules("*.warning=false");
    }
    count = screen == Application::Screen::None ? 3 : 1;
    return count;
}

char** qtArguments() {
    static std::array<std::string, 3> words{"milliard", "-platform", "offscreen"};
    static std::array<char*, 4> pointers{words[0].data(), words[1].data(), words[2].data(), nullptr};
    return pointers.data();
}

/// A window with all that it needs, in the order in which they must end.
struct Assembly {
    Assembly(QSettings* store, const std::vector<std::string>& sources, bool opensDemo) : preferences(store) {
        applyTheme(preferences.theme());
        if (opensDemo) {
            window.files().openDemo();
        }
        for (const std::string& source : sources) {
            window.files().open(qt(source));
        }
    }

    Executor executor;
    RoutingEngine engine{executor};
    Session session{engine};
    Preferences preferences;
    MainWindow window{session, executor, preferences};
};

} // namespace

Application::Application(Screen screen) : QApplication(qtArgumentCount(screen), qtArguments()) {
    setApplicationName("milliard");
    setOrganizationName("milliard");
    setApplicationVersion(MILLIARD_VERSION);
    setDesktopFileName("milliard");
    applyTheme(Theme::System);
}

void waitUntilSettled(const Session& session, const Progress& progress) {
    QTimer wakeUp;
    wakeUp.start(50);
    // The last answer still has to be drawn. It may also change the layout, and a view of a new size asks again.
    constexpr int quietRoundsNeeded = 3;
    for (int quietRounds = 0; quietRounds < quietRoundsNeeded;
         quietRounds = session.isSettled() ? quietRounds + 1 : 0) {
        if (session.isSettled()) {
            QCoreApplication::processEvents();
        } else {
            progress.report(session.activities().front()->progress());
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
}

void runWindow(const std::vector<std::string>& sources, bool opensDemo, bool follows, const std::string& script) {
    const Application application(Application::Screen::Needed);
    QSettings store;
    Assembly assembly(&store, sources, opensDemo);
    if (follows) {
        assembly.window.files().followAll();
    }
    const auto attachment = script.empty() ? nullptr : std::make_unique<Attachment>(assembly.window, script);
    assembly.window.show();
    QApplication::exec();
    if (attachment && !attachment->failure().empty()) {
        throw Error(attachment->failure());
    }
}

QImage drawWindow(const std::vector<std::string>& sources, bool opensDemo) {
    Assembly assembly(nullptr, sources, opensDemo);
    assembly.preferences.setTheme(Theme::Dark);
    QString failure;
    QObject::connect(&assembly.session, &Session::failed, &assembly.window,
                     [&failure](const QString& message) { failure = message; });
    assembly.window.resize(1600, 960);
    assembly.window.show();
    waitUntilSettled(assembly.session);
    for (QDialog* chooser = nullptr;
         failure.isEmpty() && (chooser = qobject_cast<QDialog*>(QApplication::activeModalWidget())) != nullptr;) {
        chooser->accept();
        waitUntilSettled(assembly.session);
    }
    if (!failure.isEmpty()) {
        throw Error(failure.toStdString());
    }
    return assembly.window.grab().toImage();
}

} // namespace milliard
