#include "core/sky/frames.h"
#include "core/sky/sphere.h"

#include <QTest>
#include <erfa.h>

#include <random>

using namespace milliard;

namespace {

/// The poles, the seam, and points all over the sky.
std::vector<SkyPosition> positions() {
    std::vector<SkyPosition> result{{0, 90}, {0, -90}, {0, 0}, {359.999999, 0}, {192.85948, 27.12825}};
    std::mt19937 random(1);
    std::uniform_real_distribution<double> fraction;
    while (result.size() < 1'000) {
        result.push_back({360 * fraction(random), 180 * fraction(random) - 90});
    }
    return result;
}

using ErfaRotation = void (*)(double, double, double*, double*);

/// In radians.
double worstDifference(Vector3 (*ours)(const Vector3&), ErfaRotation erfa) {
    double worst = 0;
    for (const SkyPosition& from : positions()) {
        double longitude = 0;
        double latitude = 0;
        erfa(from.longitude * degree, from.latitude * degree, &longitude, &latitude);
        const SkyPosition to = skyPosition(ours(unitVector(from)));
        const double difference = eraSeps(longitude, latitude, to.longitude * degree, to.latitude * degree);
        worst = difference <= worst ? worst : difference;
    }
    return worst;
}

} // namespace

class TestFrames : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rotationsAgreeWithErfa() {
        QCOMPARE_LT(worstDifference(galacticFromEquatorial, eraIcrs2g), 1e-14);
        QCOMPARE_LT(worstDifference(equatorialFromGalactic, eraG2icrs), 1e-14);
    }

    void longitudesStayBelow360() {
        QCOMPARE(skyPosition({1, -1e-20, 0}).longitude, 0.0);
        QCOMPARE(skyPosition({0, -2, 0}).longitude, 270.0);
    }

    void tangentsPointEastAndNorth() {
        constexpr double step = 1e-6;
        for (const auto [longitude, latitude] : positions()) {
            const Vector3 here = unitVector({longitude, latitude});
            const auto [east, north] = tangentPlane(here);
            const Vector3 eastwards = 1 / (step * degree) * (unitVector({longitude + step, latitude}) - here);
            const Vector3 northwards = 1 / (step * degree) * (unitVector({longitude, latitude + step}) - here);
            QCOMPARE_LT(length(eastwards - std::cos(latitude * degree) * east), 1e-6);
            QCOMPARE_LT(length(northwards - north), 1e-6);
        }
        QCOMPARE(tangentPlane({0, 0, 1}).east.y, 1.0);
    }
};

QTEST_GUILESS_MAIN(TestFrames)
#include "tst_frames.moc"
