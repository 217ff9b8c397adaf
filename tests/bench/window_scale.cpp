// Does the same things in the real window with a large input and with a tenth of it, and prints their CPU times.
// A ratio of up to about 10 is right, and one of 100 is a fault.
// usage: window_scale [columns|views|selections|vertices]

#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "widgets/look/wording.h"

#include <ctime>
#include <numbers>
#include <random>

using namespace milliard;
using namespace milliard::test;

namespace {

using Timings = std::vector<std::pair<std::string, double>>;

/// A window on 2,000 rows of the columns c0, c1 and so on.
class Trial : public WindowDriver {
public:
    explicit Trial(int columns) {
        std::mt19937 random(1);
        std::normal_distribution normal;
        std::string text;
        for (int row = -1; row < 2000; ++row) {
            for (int column = 0; column < columns; ++column) {
                text += row < 0 ? fmt::format("c{},", column) : fmt::format("{:.4f},", normal(random));
            }
            text.back() = '\n';
        }
        m_folder.put("stars.csv", text);
        m_folder.write("stars.hdf5", m_folder.open("stars.csv"));
        QObject::connect(&session, &Session::failed, &window, [this](const QString& why) { m_failure = why; });
    }

    void time(const std::string& step, const std::function<void()>& work) {
        const std::clock_t start = std::clock();
        work();
        settle();
        timings.emplace_back(step, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        if (!m_failure.isEmpty()) {
            fail("{}: {}", step, m_failure.toStdString());
        }
    }

    std::string file(std::string_view name) const { return scriptWord((m_folder / name).string()); }

    void run(std::vector<std::string> lines) {
        window.runner().replay(std::move(lines), {});
        settle();
    }
    void timeLine(const std::string& step, const std::string& line) {
        time(step, [&] { run({line}); });
    }
    void timeAction(const std::string& step, const QString& id) {
        time(step, [&] { window.registry()[id]->trigger(); });
    }
    /// Of a panel or a dialog, which is then closed.
    void timeOpening(const std::string& step, const QString& id) {
        timeAction(step, id);
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            dialog->close();
        } else {
            window.registry()[id]->trigger();
        }
        settle();
    }

    /// About the middle of the first view, with twenty frames however many moves there are.
    void drawLasso(int moves) {
        const View& first = view(0);
        const QRect area = first.canvas().plotArea();
        const auto at = [&](int move) {
            const double angle = 2 * std::numbers::pi * move / moves;
            // A move of under three pixels would add no vertex.
            const double radius = 0.3 * std::min(area.width(), area.height()) + 5 * (move % 2);
            return first.mapTo(&window, area.center() + (radius * QPointF(std::cos(angle), std::sin(angle))).toPoint());
        };
        session.setTool(Tool::Lasso);
        QTest::mousePress(window.windowHandle(), Qt::LeftButton, Qt::ShiftModifier, at(0));
        for (int move = 1; move < moves; ++move) {
            // QTest::mouseMove would draw a frame for each.
            QMouseEvent event(QEvent::MouseMove, at(move), window.mapToGlobal(at(move)), Qt::NoButton, Qt::LeftButton,
                              Qt::ShiftModifier);
            QCoreApplication::sendEvent(window.windowHandle(), &event);
            if (move % (moves / 20) == 0) {
                settle();
            }
        }
        QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, Qt::ShiftModifier, at(moves - 1));
    }

    void timeUsualWork(int lassoMoves = 20) {
        time("draw a lasso", [&] { drawLasso(lassoMoves); });
        time("zoom", [this] { turnWheel(pixelOf(view(0), {0, 0}), 2); });
        timeAction("undo", "edit.undo");
        timeAction("redo", "edit.redo");
        timeLine("define a column", "column sum = c0 + c1");
        timeOpening("show the rows", "window.rows");
        timeOpening("show the statistics", "window.statistics");
        timeOpening("show the history", "window.history");
        timeLine("save the workspace", "workspace save " + file("work.milliard"));
        timeLine("open the workspace", "workspace open " + file("work.milliard"));
    }

    Timings timings;

private:
    Folder m_folder;
    QString m_failure;
};

Timings withColumns(int columns) {
    Trial trial(columns);
    trial.timeLine("open the table", "open " + trial.file("stars.hdf5"));
    trial.timeUsualWork();
    trial.timeOpening("rank the columns", "window.special");
    trial.timeOpening("check the data", "window.check");
    trial.timeOpening("open the export dialog", "file.export-table");
    trial.timeOpening("open the join dialog", "analyse.join");
    trial.timeAction("add a view", "view.add-density");
    trial.run({"unlock"});
    trial.timeLine("edit a cell", "cell 5 c1 0");
    trial.timeLine("export", "export " + trial.file("copy.hdf5"));
    trial.timeLine("sort", "sort by c0");
    trial.timeLine("join", "join stars on c0");
    trial.timeLine("query", "query \"SELECT * FROM stars WHERE c0 > 0\"");
    return trial.timings;
}

Timings withViews(int views) {
    Trial trial(20);
    trial.run({"open " + trial.file("stars.hdf5") + " bare"});
    std::vector<std::string> lines(views);
    for (int view = 0; view < views; ++view) {
        lines[view] =
            view % 2 == 0 ? fmt::format("density x c{} y c{}", view, view + 1) : fmt::format("histogram x c{}", view);
    }
    trial.time("add them all", [&] { trial.run(lines); });
    trial.timeUsualWork();
    return trial.timings;
}

Timings withSelections(int selections) {
    Trial trial(4);
    trial.run({"open " + trial.file("stars.hdf5") + " bare", "density x c0 y c1", "histogram x c2"});
    std::vector<std::string> lines(selections);
    for (int index = 0; index < selections; ++index) {
        lines[index] = fmt::format("select s{} in_ellipse(c0, c1, {:.3f}, {:.3f}, 0.2, 0.2)", index, std::cos(index),
                                   std::sin(1.7 * index));
    }
    trial.time("add them all", [&] { trial.run(lines); });
    trial.timeUsualWork();
    return trial.timings;
}

Timings withVertices(int vertices) {
    Trial trial(4);
    trial.run({"open " + trial.file("stars.hdf5") + " bare", "density x c0 y c1", "histogram x c2"});
    trial.timeUsualWork(vertices);
    const std::size_t drawn = trial.session.selection()->selection.regions().at(0).outline().size();
    if (std::cmp_less(drawn, vertices * 9 / 10)) {
        fail("the lasso has only {} of {} vertices", drawn, vertices);
    }
    return trial.timings;
}

struct Dimension {
    std::string_view name;
    int small;
    int large;
    Timings (*measure)(int);
};

} // namespace

int main(int argc, char** argv) {
    const Application application(Application::Screen::Needed);
    // Fonts and OpenGL load at first use.
    withViews(2);
    for (const Dimension& dimension :
         {Dimension{"columns", 200, 2000, withColumns}, Dimension{"views", 2, 16, withViews},
          Dimension{"selections", 20, 200, withSelections}, Dimension{"vertices", 1000, 10'000, withVertices}}) {
        if (argc > 1 && argv[1] != dimension.name) {
            continue;
        }
        const Timings small = dimension.measure(dimension.small);
        const Timings large = dimension.measure(dimension.large);
        fmt::print("| CPU time to | {0} {2} | {1} {2} | Ratio |\n|---|---|---|---|\n", dimension.small, dimension.large,
                   dimension.name);
        for (std::size_t step = 0; step < small.size(); ++step) {
            fmt::print("| {} | {:.0f} ms | {:.0f} ms | {:.1f} |\n", small[step].first, small[step].second,
                       large[step].second, large[step].second / small[step].second);
        }
        fmt::print("\n");
    }
}
