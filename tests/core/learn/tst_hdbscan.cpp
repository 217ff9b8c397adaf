#include "core/learn/hdbscan/spanning_tree.h"
#include "tests/support/check.h"
#include "tests/support/script_desk.h"
#include "tests/support/tables.h"

#include <random>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Clumps on a field. Rounded, they are full of ties and of points that coincide.
std::vector<float> clumpyValues(std::size_t count, std::size_t dimensions, bool areRounded) {
    std::mt19937 random(static_cast<unsigned>(count));
    std::normal_distribution<float> normal;
    std::vector<float> values;
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            const float value = row % 3 == 0 ? 9 * normal(random) : 10 * static_cast<float>(row % 3) + normal(random);
            values.push_back(areRounded ? std::round(value) : value);
        }
    }
    return values;
}

/// The squared core distances, and the rising squared lengths of Prim's tree.
std::pair<std::vector<float>, std::vector<float>> byPrim(learn::Points points, std::size_t neighbours) {
    const std::size_t count = points.size();
    std::vector<std::vector<float>> apart(count, std::vector<float>(count));
    std::vector<float> cores;
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < count; ++b) {
            for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
                apart[a][b] += (points[a][axis] - points[b][axis]) * (points[a][axis] - points[b][axis]);
            }
        }
        std::vector<float> sorted = apart[a];
        std::ranges::sort(sorted);
        cores.push_back(sorted[std::min(neighbours, count) - 1]);
    }
    std::vector<float> lengths;
    std::vector<float> reach(count, HUGE_VALF);
    std::vector<bool> isJoined(count);
    for (std::size_t last = 0; lengths.size() + 1 < count; lengths.push_back(reach[last])) {
        isJoined[last] = true;
        for (std::size_t other = 0; other < count; ++other) {
            reach[other] = isJoined[other]
                               ? HUGE_VALF
                               : std::min(reach[other], std::max({apart[last][other], cores[last], cores[other]}));
        }
        last = std::ranges::min_element(reach) - reach.begin();
    }
    std::ranges::sort(lengths);
    return {cores, lengths};
}

/// Two tight groups of 30 rows, one stray row, and one without x.
struct TwoGroupsFolder : Folder {
    TwoGroupsFolder() {
        std::string text = "id,x,y,one,name\n";
        for (int id = 0; id < 60; ++id) {
            text += fmt::format("{},{},{},1,{}\n", id, (id < 30 ? 0 : 50) + id % 6 * 0.11, id % 5 * 0.1,
                                id < 30 ? "left" : "right");
        }
        put("t.csv", text + "60,25,90,1,\n61,,0,1,left\n");
    }
};

} // namespace

class TestHdbscan : public QObject {
    Q_OBJECT

private slots:
    void theTreeIsAsShortAsPrims() {
        const Executor executor(3);
        for (const auto& [count, dimensions, neighbours] :
             {std::array<std::size_t, 3>{1, 2, 5}, {2, 1, 1}, {33, 1, 50}, {600, 2, 1}, {700, 3, 7}, {500, 9, 40}}) {
            for (const bool areRounded : {false, true}) {
                const std::vector<float> values = clumpyValues(count, dimensions, areRounded);
                const Progress progress;
                const learn::Fitting fitting{{values, dimensions}, 0, executor, progress};
                const learn::BoxTree tree(fitting);
                const auto [cores, lengths] = byPrim(fitting.points, neighbours);
                const std::vector<float> found = learn::coreDistances(fitting, tree, neighbours);
                for (std::uint32_t place = 0; place < count; ++place) {
                    QCOMPARE(found[place], cores[tree.rowAt(place)]);
                }
                QVERIFY(
                    std::ranges::equal(learn::spanningTree(fitting, tree, found), lengths, {}, &learn::Edge::length));
            }
        }
    }

    void threadsDoNotChangeThePartition() {
        const std::vector<float> values = clumpyValues(20'000, 3, true);
        const auto fit = [&](int threads) {
            return learn::fitHdbscan({{values, 3}, 0, Executor(threads), {}}, {10, 10});
        };
        const learn::Partition alone = fit(1);
        QVERIFY(std::ranges::max(alone.labels) > 0);
        QCOMPARE(fit(4).labels, alone.labels);
    }

    void newPointsJoinOnlyClustersThatAreNear() {
        const std::vector<float> values = clumpyValues(3'000, 2, false);
        const learn::Partition partition = learn::fitHdbscan({{values, 2}, 0, Executor(1), {}}, {400, 20});
        std::vector<learn::Label> labels(3);
        std::vector<float> probabilities(3);
        partition.model->label({std::vector<float>{10, 10, 20, 20, 500, 500}, 2}, labels, probabilities);
        QCOMPARE(labels, (std::vector{partition.labels[1], partition.labels[2], learn::noise}));
        QVERIFY(labels[0] != labels[1] && probabilities[0] > 0.5);
    }

    void unitsOfAnySizeGiveTheSameClusters() {
        const TwoGroupsFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv bare\nselect part id != 0");
        const std::string expected = "if(id between 1 and 29, 2, if(id between 30 and 59, 1, null))";
        // As of luminosities in erg/s, and of fluxes in W/m²/Hz.
        for (const std::string_view unit : {"1e33", "1e-29"}) {
            desk.run(fmt::format("cluster on x*{0}, y*{0} unscaled min-size 10 of part bare", unit));
            COMPARE_TEXT(desk.values("t", "cluster"), desk.values("t", expected));
        }
    }

    void clustersAreColumnsLikeAnyOther() {
        const TwoGroupsFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv bare\nselect part id != 0");
        const std::string before = desk.state();
        desk.run("cluster on x, y unscaled min-size 10 of part");
        const std::string expected = "if(id between 1 and 29, 2, if(id between 30 and 59, 1, null))";
        COMPARE_TEXT(desk.values("t", "cluster"), desk.values("t", expected));
        QCOMPARE(desk.document.workspace().views.size(), 2U);
        QVERIFY(!desk.document.hasUnsavedEdits());
        desk.run("undo");
        COMPARE_TEXT(desk.state(), before);

        desk.run("redo\nrename cluster group\nselect first group = 1\ntable t copy of first named copied\n"
                 "table t join copied on id named joined\ntable t classify by group on x method neighbours\n"
                 "unlock\nappend\nscript save s.mil\nworkspace save w.milliard");
        COMPARE_TEXT(desk.values("t", "class"), desk.values("t", "if(x > 25.3, 1, if(x < 25.3, 2, null))"));
        COMPARE_TEXT(desk.values("joined", "`t.first`"), desk.values("joined", "true"));
        for (const std::string& lines : {folder.bytesOf("s.mil"), std::string("workspace open w.milliard")}) {
            std::filesystem::remove_all(folder / "cache");
            ScriptDesk other(folder);
            other.run(lines);
            COMPARE_TEXT(other.state(), desk.state());
        }
        desk.run("table t save");
        QVERIFY(folder.bytesOf("t.csv").starts_with("id,x,y,one,name\n"));
    }

    void clusteringAgainReplacesTheColumn() {
        const TwoGroupsFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv bare\ncluster on x, y min-size 10\nselect sure cluster_probability > 0.5\ncluster on x "
                 "method kmeans clusters 1");
        QCOMPARE(desk.document.workspace().tables[0].annexes.size(), 2U);
        QCOMPARE(desk.document.workspace().views.size(), 2U);
        COMPARE_TEXT(desk.values("t", "cluster"), desk.values("t", "if(id < 61, 1, null)"));

        const std::string probabilities = desk.values("t", "cluster_probability");
        desk.run("rename cluster first\ncluster on x, y min-size 10 bare");
        COMPARE_TEXT(desk.values("t", "cluster_probability"), probabilities);
        QVERIFY(desk.values("t", "cluster2") != desk.values("t", "first"));
    }

    void clustersOutlastASaveOfTheirInputs() {
        const TwoGroupsFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv bare\ncluster on x, y min-size 10\nunlock\nset x id%3*100\nsave\nworkspace save "
                 "w.milliard");
        for (const bool isCached : {true, false}) {
            ScriptDesk other(folder);
            other.run("workspace open w.milliard");
            QCOMPARE(other.state() == desk.state(), isCached);
            QCOMPARE(other.warnings.find("learnt again") == std::string::npos, isCached);
            std::filesystem::remove_all(folder / "cache");
        }
    }

    void whatCannotBeLearntSaysWhy() {
        const TwoGroupsFolder folder;
        ScriptDesk desk(folder);
        desk.run("open t.csv bare\nselect none id < 0\nselect single id = 3\nselect gap id = 61\nselect all id >= 0");
        for (const auto& [line, cause] : {std::pair("cluster on x of none", "no rows"),
                                          {"cluster on x of single", "only one row"},
                                          {"cluster on x of gap", "no row has a value"},
                                          {"cluster on one", "the same values"},
                                          {"cluster on name", "is text"},
                                          {"cluster on x clusters 3", "takes no number of clusters"},
                                          {"cluster on x method gmm clusters 1001", "1 to 1,000"},
                                          {"cluster on x named y", "already"},
                                          {"cluster on x method forest", "hdbscan"},
                                          {"classify like none on x", "only 'other'"},
                                          {"classify like all on x", "only 'all'"},
                                          {"classify like nothing on x", "no selection"},
                                          {"classify by one on x", "two classes"}}) {
            VERIFY_CONTAINS(errorOf([&, line = line] { desk.run(line); }), cause);
        }
        desk.run("cluster on x, one min-size 40\nclassify like single on x");
        for (const char* warning : {"one has the same value", "all rows are noise", "'single' has fewer than 5"}) {
            VERIFY_CONTAINS(desk.warnings, warning);
        }
    }
};

QTEST_GUILESS_MAIN(TestHdbscan)
#include "tst_hdbscan.moc"
