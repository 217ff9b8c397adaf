// Works the real window at random, and holds its counts against plain scans. It fails on a wrong count, a hang, or
// growth from one window to the next. MILLIARD_SEED and MILLIARD_ACTIONS choose the run, and MILLIARD_FIRST_WINDOW
// leaves out the windows before that one. A replay does the same things, though answers may come at other moments.

#include "tests/app/random_user/audit.h"
#include "tests/app/random_user/user.h"
#include "tests/app/random_user/vitals.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "widgets/look/wording.h"

#include <QClipboard>
#include <QThread>

using namespace milliard;
using namespace milliard::test;

namespace {

constexpr int actionsPerWindow = 100;
constexpr int actionsPerAudit = 10;

int numberFrom(const char* variable, int otherwise) {
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : otherwise;
}

/// A field with a cluster in it, and with nulls, sentinels, quantised values and text.
std::string starsText(int rows) {
    Dice dice(0, 0);
    std::string text = "id,ra,dec,pmra,pmdec,parallax,g_mag,bp_rp,chip,kind\n";
    for (int id = 0; id < rows; ++id) {
        const bool isMember = dice.oneIn(4);
        const double spread = isMember ? 0.1 : 1;
        text += fmt::format("{},{}", id, isMember ? dice.normal(56, 3) : dice.from(0, 35'999) / 100.0);
        text += fmt::format(",{}", std::clamp(dice.normal(24, 30 * spread), -90.0, 90.0));
        for (const double centre : {3, -4, 2}) {
            text += dice.oneIn(30) ? "," : fmt::format(",{}", dice.normal(isMember ? centre : 0, 5 * spread));
        }
        text += fmt::format(",{:.2f}", dice.oneIn(50) ? 99.99 : dice.normal(17, 2));
        text += fmt::format(",{:.1f}", dice.normal(1, 0.5));
        text += fmt::format(",{}", dice.from(1, 12));
        text += fmt::format(",{}\n", dice.among({"dwarf", "dwarf", "giant", "quasar", ""}));
    }
    return text;
}

QStringList writeSources(const Folder& folder) {
    folder.put("stars.csv", starsText(1500));
    folder.write("stars.fits", folder.open("stars.csv"));
    folder.write("stars.hdf5", folder.open("stars.csv"));
    folder.put("few.csv", "id,ra,dec,flux\n1,56,24,\n2,56,24,0.5\n3,359.5,-90,-2\n");
    folder.put("none.csv", "id,ra,dec\n");
    return {"stars.csv", "stars.fits", "stars.fits", "stars.hdf5", "stars.hdf5", "few.csv", "none.csv"};
}

/// Each window has files and a cache of its own, so that it can be replayed alone.
void liveOneWindow(int seed, int firstAction, int endAction, Watchdog& watchdog, Audited& audited) {
    const Folder folder;
    const QString outside = QDir::currentPath();
    QDir::setCurrent(qt((folder / "").string()));
    const QStringList sources = writeSources(folder);
    applyTheme(Theme::System);
    {
        QSettings store(qt((folder / "settings.ini").string()), QSettings::IniFormat);
        Tuning tuning = asIfLarge;
        tuning.holdOff = std::chrono::milliseconds(10);
        WindowDriver driver(tuning, &store);
        RandomUser user(driver, sources);
        for (int action = firstAction; action < endAction; ++action) {
            watchdog.feed();
            say(fmt::format("action {}", action));
            user.act(Dice(seed, action));
            if (action % actionsPerAudit == actionsPerAudit - 1) {
                user.comeToRest();
                audit(driver, audited);
            }
        }
        user.quit();
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QGuiApplication::clipboard()->clear();
    QDir::setCurrent(outside);
}

/// Libraries load fonts and start threads at first use, which the allowances are for. Qt 6.4 also keeps the key of
/// every pixmap that its style has cached, about a megabyte in a thousand actions.
bool hasGrown(const Vitals& first, const Vitals& last) {
    return last.heapMegabytes > first.heapMegabytes + 40 ||
           last.threads > first.threads + 4 + QThread::idealThreadCount() || last.descriptors > first.descriptors + 4 ||
           last.widgets > first.widgets + 4;
}

} // namespace

int main() {
    const int seed = numberFrom("MILLIARD_SEED", 1);
    const int actions = numberFrom("MILLIARD_ACTIONS", 200);
    // Nothing should ask for these, and if something does, it finds nobody.
    qputenv("SAMP_HUB", "std-lockurl:file:///nonexistent/samp-lock");
    qputenv("MILLIARD_REGISTRY", "nowhere");
    qputenv("MILLIARD_SESAME", "nowhere");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QStandardPaths::setTestModeEnabled(true);
    const Application application(Application::Screen::Needed);

    Watchdog watchdog;
    Audited audited;
    std::optional<Vitals> first;
    for (int window = numberFrom("MILLIARD_FIRST_WINDOW", 0); window * actionsPerWindow < actions; ++window) {
        const int end = std::min((window + 1) * actionsPerWindow, actions);
        say(fmt::format("to replay: MILLIARD_SEED={} MILLIARD_FIRST_WINDOW={} MILLIARD_ACTIONS={}", seed, window, end));
        liveOneWindow(seed, window * actionsPerWindow, end, watchdog, audited);
        const Vitals vitals = Vitals::now();
        first = first.value_or(vitals);
        say(fmt::format("after {} actions: {}", end, vitals.text()));
        if (hasGrown(*first, vitals)) {
            giveUp("that is more than the first window left: " + first->text());
        }
    }
    say(fmt::format("{} views, {} selections and {} answers agreed with a scan", audited.views, audited.selections,
                    audited.answers.load()));
    return audited.views > 0 ? 0 : 1;
}
