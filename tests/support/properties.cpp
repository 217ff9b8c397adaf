#include "tests/support/properties.h"

#include <QTest>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <bit>
#include <cmath>

namespace milliard::test {
namespace {

std::uint64_t drawBits() {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
}

} // namespace

void checkProperty(const std::function<void()>& property, int cases) {
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = cases;
    // Shrinking raw bits tends to end in a degenerate case that fails for another reason.
    parameters.disableShrinking = true;
    rc::detail::TestListenerAdapter silent;
    const rc::detail::TestResult result =
        rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), parameters, silent,
                                  std::unordered_map<std::string, rc::detail::Reproduce>());
    // RapidCheck's own report would list the raw bits of every draw.
    if (result.is<rc::detail::FailureResult>()) {
        QFAIL(result.get<rc::detail::FailureResult>().description.c_str());
    }
    QVERIFY2(result.is<rc::detail::SuccessResult>(), "too many cases were discarded");
}

std::int64_t drawInteger(std::int64_t least, std::int64_t most) {
    return static_cast<std::int64_t>(least + drawBits() % (__int128{most} - least + 1));
}

bool drawChance(double probability) {
    return drawBetween(0, 1) >= 1 - probability;
}

double drawBetween(double low, double high) {
    return low + (high - low) * (static_cast<double>(drawBits() >> 11) * 0x1p-53);
}

double drawAwkward() {
    using Limits = std::numeric_limits<double>;
    const auto sign = drawOneOf({1.0, -1.0});
    switch (drawInteger(0, 4)) {
    case 0:
        return sign * static_cast<double>(drawInteger(0, 20)) / 2;
    case 1:
        return sign * std::pow(10.0, drawBetween(-3, 6));
    case 2:
        return sign * std::nextafter(drawOneOf({0.5, 1.0, 360.0, 0x1p31, 0x1p52, 0x1p63}), drawOneOf({0.0, HUGE_VAL}));
    case 3:
        return sign * drawOneOf({0.0, Limits::quiet_NaN(), Limits::infinity(), Limits::denorm_min(), Limits::min(),
                                 Limits::max(), 1e10, 709.0, 745.0});
    default:
        return std::bit_cast<double>(drawBits());
    }
}

bool isSame(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

bool isClose(double actual, double expected, double tolerance, double floor) {
    return isSame(actual, expected) ||
           (std::isfinite(expected) && std::abs(actual - expected) <= tolerance * std::max(floor, std::abs(expected)));
}

} // namespace milliard::test
