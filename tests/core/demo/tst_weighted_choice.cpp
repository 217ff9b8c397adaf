#include "core/demo/weighted_choice.h"

#include <QTest>

using namespace milliard::demo;

class TestWeightedChoice : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void drawsFollowTheWeights() {
        const std::vector<double> percents{0, 50, 0.1, 0, 29.9, 20, 0};
        const WeightedChoice choice(percents);
        std::vector<int> counts(percents.size());
        Random random(1, 0);
        for (int draw = 0; draw < 1'000'000; ++draw) {
            ++counts.at(choice.draw(random));
        }
        for (std::size_t index = 0; index < counts.size(); ++index) {
            const double expected = percents[index] * 10'000;
            QCOMPARE_LE(std::abs(counts[index] - expected), 4 * std::sqrt(expected));
        }
    }
};

QTEST_GUILESS_MAIN(TestWeightedChoice)
#include "tst_weighted_choice.moc"
