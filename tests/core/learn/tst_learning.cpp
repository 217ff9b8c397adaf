#include "core/learn/draws.h"
#include "core/learn/methods.h"
#include "core/learn/tiles/tile_kernels.h"
#include "tests/support/instruction_sets.h"

#include <QTest>

#include <numbers>
#include <set>

using namespace milliard;
using namespace milliard::learn;
using namespace milliard::test;

namespace {

struct Verdicts {
    std::vector<Label> labels;
    std::vector<float> probabilities;

    Verdicts(const Model& model, Points points) : labels(points.size(), noise), probabilities(points.size(), -1) {
        model.label(points, labels, probabilities);
    }

    bool operator==(const Verdicts&) const = default;

    std::size_t distinct() const { return std::set(labels.begin(), labels.end()).size(); }

    bool areProper(int count) const {
        return std::ranges::all_of(labels, [&](Label label) { return label >= 0 && label < count; }) &&
               std::ranges::all_of(probabilities, [](float share) { return share > 0 && share <= 1; });
    }
};

enum class Learner { KMeans, Mixture, Forest, Neighbours };
constexpr std::array allLearners{Learner::KMeans, Learner::Mixture, Learner::Forest, Learner::Neighbours};

/// Points whose true labels are known.
struct Planted {
    std::size_t dimensions;
    Draws draws;
    std::vector<float> values;
    std::vector<Label> truth;

    explicit Planted(std::size_t axes, std::uint64_t seed = 1) : dimensions(axes), draws(seed, 0) {}

    Points points() const { return {values, dimensions}; }

    float normal() {
        const double radius = std::sqrt(-2 * std::log(1 - draws.share()));
        return static_cast<float>(radius * std::cos(2 * std::numbers::pi * draws.share()));
    }

    /// The centre has zeros for the coordinates that it lacks.
    Planted& add(Label label, std::size_t count, std::vector<float> centre, float width) {
        centre.resize(dimensions);
        truth.insert(truth.end(), count, label);
        for (std::size_t index = 0; index < count * dimensions; ++index) {
            values.push_back(centre[index % dimensions] + width * normal());
        }
        return *this;
    }

    /// The number is that of the clusters, the trees or the neighbours.
    std::unique_ptr<Model> fit(Learner learner, int number, int threads = 1, std::uint64_t seed = 0,
                               const Progress& progress = {}) const {
        const Executor executor(threads, Executor::Threads::OfItsOwn);
        const Fitting fitting{points(), seed, executor, progress};
        const Classes classes{truth, std::ranges::max(truth) + 1};
        switch (learner) {
        case Learner::KMeans:
            return fitKMeans(fitting, number);
        case Learner::Mixture:
            return fitMixture(fitting, number);
        case Learner::Forest:
            return fitForest(fitting, classes, number);
        default:
            return fitNeighbours(fitting, classes, number);
        }
    }

    Verdicts verdicts(Learner learner, int number) const { return {*fit(learner, number), points()}; }

    /// Whether the clusters are the true ones, under whatever numbers.
    bool isPartedBy(const Verdicts& found) const {
        std::set<std::pair<Label, Label>> pairs;
        for (std::size_t row = 0; row < truth.size(); ++row) {
            pairs.emplace(truth[row], found.labels[row]);
        }
        return pairs.size() == found.distinct() && pairs.size() == std::set(truth.begin(), truth.end()).size();
    }

    /// The share of the points with a label that the model gives it too.
    double recall(const Model& model, Label label) const {
        const Verdicts found(model, points());
        double hits = 0;
        for (std::size_t row = 0; row < truth.size(); ++row) {
            hits += truth[row] == label && found.labels[row] == label;
        }
        return hits / static_cast<double>(std::ranges::count(truth, label));
    }
};

template <class T>
double squareBetween(const float* point, const T* other, std::size_t dimensions) {
    double square = 0;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        square += std::pow(static_cast<double>(point[axis]) - other[axis], 2);
    }
    return square;
}

} // namespace

class TestLearning : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void kMeansEndsWhereEachPointIsNearestToItsOwnMean() {
        constexpr int clusters = 7;
        for (const std::size_t dimensions : {1, 3, 64}) {
            Planted planted(dimensions);
            const Points points = planted.add(0, 300, {}, 1).add(0, 201, {2}, 2).points();
            const Verdicts found = planted.verdicts(Learner::KMeans, clusters);
            QCOMPARE(found.distinct(), clusters);
            QCOMPARE(std::ranges::min(found.probabilities), 1.0F);

            std::vector<std::vector<double>> means(clusters, std::vector<double>(dimensions));
            for (std::size_t row = 0; row < points.size(); ++row) {
                const auto members = static_cast<double>(std::ranges::count(found.labels, found.labels[row]));
                for (std::size_t axis = 0; axis < dimensions; ++axis) {
                    means[found.labels[row]][axis] += points[row][axis] / members;
                }
            }
            for (std::size_t row = 0; row < points.size(); ++row) {
                const auto nearest = std::ranges::min_element(
                    means, {}, [&](const auto& mean) { return squareBetween(points[row], mean.data(), dimensions); });
                QCOMPARE(found.labels[row], nearest - means.begin());
            }
        }
    }

    void kMeansFindsEachClumpOfALattice() {
        Planted planted(2);
        for (Label clump = 0; clump < 36; ++clump) {
            const auto [across, up] = std::div(clump, 6);
            planted.add(clump, 10 + clump, {static_cast<float>(across), static_cast<float>(up)}, 0.05F);
        }
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::KMeans, 36)));
    }

    void clusteringsOfManyPointsMissNoFarOne() {
        Planted planted(2);
        planted.add(0, 30'000, {-5}, 0.5).add(1, 1, {0, 3000}, 0).add(2, 20'000, {5}, 0.5).add(3, 1, {3000}, 0);
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::KMeans, 4)));
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::Mixture, 4)));
    }

    void kMeansFindsPlacesThatItsSampleLacks() {
        Planted planted(1);
        planted.add(0, 60'000, {1}, 0).add(1, 1, {0.5}, 0).add(2, 1, {0.25}, 0).add(3, 1, {0}, 0);
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::KMeans, 5)));
    }

    /// Two thin streaks cross, which no centres could part.
    void mixtureGivesTheProbabilitiesOfPlantedGaussians() {
        constexpr float thinness = 0.1F;
        for (const float unit : {1.0F, 1e-6F, 1e6F}) {
            Planted planted(2);
            planted.add(0, 3000, {}, 1).add(1, 1000, {}, 1);
            std::vector<double> firstShares;
            for (std::size_t row = 0; row < planted.truth.size(); ++row) {
                float* point = &planted.values[2 * row];
                const bool isFirst = planted.truth[row] == 0;
                const float along = isFirst ? point[0] : thinness * point[0] + 1;
                const float across = isFirst ? thinness * point[1] : point[1] + 1;
                const double first = 3 * std::exp(-(std::pow(along, 2) + std::pow(across / thinness, 2)) / 2);
                const double second = std::exp(-(std::pow((along - 1) / thinness, 2) + std::pow(across - 1, 2)) / 2);
                firstShares.push_back(first / (first + second));
                point[0] = (along + across) * unit;
                point[1] = (along - across) * unit;
            }
            const Verdicts found = planted.verdicts(Learner::Mixture, 2);
            const Label first = found.labels[std::ranges::max_element(firstShares) - firstShares.begin()];
            for (std::size_t row = 0; row < firstShares.size(); ++row) {
                const double share =
                    found.labels[row] == first ? found.probabilities[row] : 1 - found.probabilities[row];
                QVERIFY2(std::abs(share - firstShares[row]) < 0.1, qPrintable(QString::number(row)));
            }
        }
    }

    void mixtureKernelsAgreeWithPlainSums() {
        Planted planted(2);
        const Points points = planted.add(0, 77, {}, 1).points();
        const std::vector<Gaussian> gaussians{{{0, 1}, {1, 0.5, 2}, -1}, {{-1, 0}, {3, -1, 0.5}, 0.25}};
        TiledPoints tiled(2);
        double likelihood = 0;
        std::array<double, momentCount(2)> expected{};
        for (std::size_t row = 0; row < points.size(); ++row) {
            const auto weight = static_cast<float>(1 + row % 3);
            tiled.add(points[row], weight);
            const double x = points[row][0];
            const double y = points[row][1] - 1.0;
            const double first = std::exp(-1 - (x * x + std::pow(0.5 * x + 2 * y, 2)) / 2);
            const double second = std::exp(0.25 - (std::pow(3 * (x + 1), 2) + std::pow(0.5 * (y + 1) - x - 1, 2)) / 2);
            likelihood += weight * std::log(first + second);
            const std::array products{1.0, x, x * x, y, x * y, y * y};
            for (std::size_t index = 0; index < products.size(); ++index) {
                expected[index] += weight * first / (first + second) * products[index];
            }
        }
        std::vector<Strip<double>> shares(2);
        QVERIFY(std::abs(shareOut(tiled.tile(0), gaussians, shares) - likelihood) < 1e-9);
        std::array<double, momentCount(2)> moments{};
        addMoments(tiled.tile(0), gaussians[0], shares[0], moments.data());
        for (std::size_t index = 0; index < moments.size(); ++index) {
            QVERIFY(std::abs(moments[index] - expected[index]) < 1e-9);
        }
    }

    void mixtureSurvivesEqualAxesAndRepeatedPoints() {
        for (const float unit : {1.0F, 1e12F}) {
            Planted line(1);
            line.add(0, 200, {-20}, 1).add(1, 100, {0}, 0).add(2, 200, {20}, 1);
            Planted planted(4);
            for (std::size_t row = 0; row < line.truth.size(); ++row) {
                const float along = line.values[row] * unit;
                planted.add(line.truth[row], 1, {along, along, -2 * along, 7}, 0);
            }
            const Verdicts found = planted.verdicts(Learner::Mixture, 3);
            QVERIFY(found.areProper(3));
            QVERIFY(planted.isPartedBy(found));
        }
    }

    void forestFindsATightRareClumpInAWideField() {
        const auto field = [](std::uint64_t seed) {
            Planted planted(3, seed);
            return planted.add(0, 10'000, {}, 1000).add(0, 10'000, {}, 0.01F).add(2, 40, {0.01F, 0.01F}, 1e-5F);
        };
        const auto model = field(1).fit(Learner::Forest, 10);
        QVERIFY(field(2).recall(*model, 0) > 0.999);
        QVERIFY(field(2).recall(*model, 2) > 0.9);
    }

    void forestLearnsWhatNoSingleAxisShows() {
        const auto quadrants = [](std::uint64_t seed) {
            Planted planted(4, seed);
            planted.add(0, 3000, {}, 1);
            for (std::size_t row = 0; row < planted.truth.size(); ++row) {
                planted.truth[row] = planted.points()[row][1] * planted.points()[row][3] > 0;
            }
            return planted;
        };
        const auto model = quadrants(1).fit(Learner::Forest, 20);
        QVERIFY(quadrants(2).recall(*model, 0) > 0.97);
        QVERIFY(quadrants(2).recall(*model, 1) > 0.97);
    }

    void forestRemembersAThousandClassesOfNoise() {
        Planted planted(2);
        for (Label label = 0; label < 1000; ++label) {
            planted.add(label, 2, {}, 1);
        }
        const Verdicts found = planted.verdicts(Learner::Forest, 30);
        QVERIFY(std::transform_reduce(found.labels.begin(), found.labels.end(), planted.truth.begin(), 0, std::plus(),
                                      std::equal_to()) > 1980);
        // A point is in 1 − 1/e of the bags.
        const double mean = std::reduce(found.probabilities.begin(), found.probabilities.end(), 0.0) / 2000;
        QVERIFY(std::abs(mean - 0.632) < 0.01);
    }

    void forestGivesTheSharesOfEqualPointsAndCutsMidway() {
        Planted planted(1);
        planted.add(0, 300, {-0.0F}, 0)
            .add(1, 700, {0}, 0)
            .add(2, 100, {4}, 0)
            .add(3, 100, {std::nextafter(4.0F, 5.0F)}, 0);
        const std::vector<float> asked{-1e15F, 1.99F, 2.01F, 4, std::nextafter(4.0F, 5.0F), 1e15F};
        const Verdicts found(*planted.fit(Learner::Forest, 50), {asked, 1});
        QCOMPARE(found.labels, (std::vector<Label>{1, 1, 2, 2, 3, 3}));
        QVERIFY(std::abs(found.probabilities[0] - 0.7) < 0.01);
        QCOMPARE(found.probabilities[2], 1.0F);
    }

    /// A tree serves the few dimensions, and plain comparison the many.
    void neighboursAgreeWithASortOfAllPoints() {
        for (const auto& [dimensions, neighbours] : {std::pair{1, 1}, {2, 6}, {5, 40}, {33, 6}}) {
            Planted planted(dimensions);
            planted.add(0, 800, {}, 1).add(1, 700, {1}, 1).add(3, 500, {-1}, 2);
            Planted asked(dimensions, 2);
            const Verdicts found(*planted.fit(Learner::Neighbours, neighbours), asked.add(0, 135, {}, 2).points());
            for (std::size_t row = 0; row < found.labels.size(); ++row) {
                std::vector<std::pair<double, Label>> all;
                all.reserve(planted.truth.size());
                for (const Label label : planted.truth) {
                    all.emplace_back(squareBetween(asked.points()[row], planted.points()[all.size()], dimensions),
                                     label);
                }
                std::ranges::partial_sort(all, all.begin() + neighbours);
                all.resize(neighbours);
                const auto votes = [&](const auto& one) {
                    return std::ranges::count(all, one.second, &std::pair<double, Label>::second);
                };
                const auto winner = *std::ranges::max_element(all, {}, votes);
                QCOMPARE(found.labels[row], winner.second);
                QCOMPARE(found.probabilities[row], static_cast<float>(votes(winner)) / static_cast<float>(neighbours));
            }
        }
    }

    void neighboursAreAllPointsIfThereAreFewer() {
        const Verdicts found = Planted(2).add(0, 1, {}, 1).add(1, 3, {9}, 1).verdicts(Learner::Neighbours, 1000);
        QCOMPARE(found.labels, std::vector<Label>(4, 1));
        QCOMPARE(found.probabilities, std::vector<float>(4, 0.75));
    }

    void onePlaceIsOneClusterOrClass() {
        for (const Learner learner : allLearners) {
            for (const std::size_t count : {1, 2, 25'000}) {
                for (const float place : {0.0F, 0.1F, -1e15F}) {
                    const std::vector<float> asked{place, 0, 1e15F, -1e15F};
                    const Verdicts found(*Planted(2).add(0, count, {place}, 0).fit(learner, 3), {asked, 2});
                    QCOMPARE(found.labels, std::vector<Label>(2, 0));
                    QCOMPARE(found.probabilities, std::vector<float>(2, 1));
                }
            }
        }
    }

    void fewerPlacesThanClustersGetOneEach() {
        Planted planted(3);
        planted.add(0, 200, {0.1F}, 0).add(1, 1, {0.1F, 0.3F}, 0).add(2, 50, {-7, 0, 1}, 0);
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::KMeans, 1000)));
        QVERIFY(planted.isPartedBy(planted.verdicts(Learner::Mixture, 1000)));
    }

    void theLargestCoordinatesOverflowNothing() {
        Planted planted(64);
        planted.add(0, 70, std::vector<float>(64, 1e15F), 0).add(1, 70, std::vector<float>(64, -1e15F), 0);
        planted.add(2, 70, {}, 1);
        for (const Learner learner : allLearners) {
            const Verdicts found = planted.verdicts(learner, 3);
            QVERIFY(found.areProper(3));
            QVERIFY(planted.isPartedBy(found));
        }
    }

    void theSeedCountsAndTheThreadsDoNot() {
        Planted planted(2);
        planted.add(0, 20'000, {}, 1).add(1, 11'000, {3}, 1);
        const Points asked = planted.points().part(15'000, 9000);
        for (const Learner learner : allLearners) {
            const Verdicts alone(*planted.fit(learner, 3), asked);
            QVERIFY(alone.areProper(3));
            QVERIFY(alone == Verdicts(*planted.fit(learner, 3, 3), asked));
            QCOMPARE(alone == Verdicts(*planted.fit(learner, 3, 1, 1), asked), learner == Learner::Neighbours);
        }
    }

    void progressRisesAndCancellingStopsIt() {
        Planted planted(2);
        planted.add(0, 40'000, {-4}, 1).add(1, 40'000, {4}, 1);
        for (const Learner learner : allLearners) {
            std::vector<double> told;
            planted.fit(learner, 2, 2, 0, Progress({}, [&](double done) { told.push_back(done); }));
            QVERIFY(told.size() > 2 && told.front() >= 0 && told.back() <= 1);
            QVERIFY(std::ranges::is_sorted(told));

            std::stop_source stop;
            const Progress stopping(stop.get_token(), [&](double /*done*/) { stop.request_stop(); });
            QVERIFY_THROWS_EXCEPTION(Cancelled, planted.fit(learner, 2, 2, 0, stopping));
        }
    }
};

QTEST_GUILESS_MAIN(TestLearning)
#include "tst_learning.moc"
