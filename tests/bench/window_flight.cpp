// Flies through a table in the real window, and prints how long the GUI thread kept the hand waiting.
// usage: window_flight FILE      The first view must be a density map or the sky.

#include "tests/app/window_driver.h"
#include <QElapsedTimer>
#include <QThread>

#include <fstream>
#include <numbers>

using namespace milliard;
using namespace milliard::test;

namespace {

double anonymousGigabytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "RssAnon:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e9;
}

/// Each turn of the event loop is time in which no event of the hand could be answered.
class Pilot {
public:
    void wait(int milliseconds) {
        QElapsedTimer whole;
        whole.start();
        do {
            act([] { QCoreApplication::processEvents(); });
            QThread::usleep(500);
        } while (whole.elapsed() < milliseconds);
        m_peak = std::max(m_peak, anonymousGigabytes());
    }

    void act(const std::function<void()>& action) {
        QElapsedTimer turn;
        turn.start();
        action();
        if (const double length = static_cast<double>(turn.nsecsElapsed()) / 1e6; length >= 1) {
            m_stalls.push_back(length);
        }
    }

    void report(std::string_view phase) {
        std::ranges::sort(m_stalls);
        if (!m_stalls.empty()) {
            fmt::print("| {} | {:.0f} ms | {:.0f} ms | {:.2f} GB |\n", phase, m_stalls[m_stalls.size() / 2],
                       m_stalls.back(), m_peak);
        }
        m_stalls.clear();
    }

private:
    std::vector<double> m_stalls;
    double m_peak = 0;
};

constexpr int frame = 25;

void fly(WindowDriver& driver, Pilot& pilot) {
    const View& view = driver.view(0);
    QWindow* window = driver.window.windowHandle();
    const QPoint hand = view.mapTo(&driver.window, view.canvas().plotArea().center() + QPoint(9, 4));
    for (const int direction : {1, -1}) {
        for (int notch = 0; notch < 42; ++notch) {
            QWheelEvent wheel(hand, driver.window.mapToGlobal(hand), {}, {0, 120 * direction}, {}, {},
                              Qt::NoScrollPhase, false);
            pilot.act([&] { QCoreApplication::sendEvent(window, &wheel); });
            pilot.wait(frame);
            if (notch % 14 == 7) {
                QTest::mousePress(window, Qt::MiddleButton, {}, hand);
                for (int step = 1; step <= 20; ++step) {
                    pilot.act([&] { QTest::mouseMove(window, hand + QPoint(20 * (10 - std::abs(10 - step)), 0)); });
                    pilot.wait(frame);
                }
                QTest::mouseRelease(window, Qt::MiddleButton, {}, hand);
            }
        }
    }
}

void lasso(WindowDriver& driver, Pilot& pilot, double radius) {
    const View& view = driver.view(0);
    QWindow* window = driver.window.windowHandle();
    const auto at = [&](int step) {
        const double angle = 2 * std::numbers::pi * step / 64;
        return view.mapTo(&driver.window, view.canvas().plotArea().center() +
                                              (radius * QPointF(std::cos(angle), std::sin(angle))).toPoint());
    };
    driver.session.setTool(Tool::Lasso);
    QTest::mousePress(window, Qt::LeftButton, {}, at(0));
    for (int step = 1; step < 64; ++step) {
        pilot.act([&] { QTest::mouseMove(window, at(step)); });
        pilot.wait(frame);
    }
    pilot.act([&] { QTest::mouseRelease(window, Qt::LeftButton, {}, at(63)); });
    while (!driver.session.isSettled()) {
        pilot.wait(frame);
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        fmt::print(stderr, "usage: window_flight FILE\n");
        return 2;
    }
    const Application application(Application::Screen::Needed);
    WindowDriver driver({.preparation = Tuning::Preparation::Afresh});
    driver.window.resize(1600, 1000);
    driver.window.files().open(QString::fromLocal8Bit(argv[1]));
    driver.settle();
    if (driver.session.view() == nullptr) {
        fmt::print(stderr, "{} gives no view; milliard info says why\n", argv[1]);
        return 1;
    }

    Pilot pilot;
    fmt::print("{} views\n\n| While | Median stall | Longest stall | Anonymous memory so far |\n|---|---|---|---|\n",
               driver.session.workspace().views.size());
    fly(driver, pilot);
    while (!driver.engine.indexing().isIdle) {
        pilot.wait(frame);
    }
    pilot.report("flying during indexing");
    fly(driver, pilot);
    pilot.report("flying with the index");
    for (const double radius : {15, 40, 120}) {
        lasso(driver, pilot, radius);
    }
    pilot.report("drawing three lassos");
    fly(driver, pilot);
    pilot.report("flying with a selection");
}
