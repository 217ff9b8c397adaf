#pragma once

#include <rapidcheck.h>

#include <functional>

namespace milliard::test {

/// Fails the running test unless `property` holds each time. It draws its input with the functions below, from a fixed
/// seed, and checks with RC_ASSERT.
void checkProperty(const std::function<void()>& property, int cases = 100);

/// Both ends are included.
std::int64_t drawInteger(std::int64_t least, std::int64_t most);
bool drawChance(double probability);
double drawBetween(double low, double high);
/// Of any size and sign, and often a zero, a half, a subnormal, an infinity or NaN.
double drawAwkward();

template <class T>
T drawOneOf(std::initializer_list<T> choices) {
    return choices.begin()[drawInteger(0, std::ssize(choices) - 1)];
}

template <class Draw>
auto drawMany(std::size_t count, const Draw& draw) {
    std::vector<decltype(draw())> values;
    values.reserve(count);
    while (values.size() < count) {
        values.push_back(draw());
    }
    return values;
}

/// Equal, or both NaN.
bool isSame(double a, double b);
/// The same, or within `tolerance` times the greater of `floor` and the size of `expected`.
bool isClose(double actual, double expected, double tolerance, double floor = 0);

} // namespace milliard::test
