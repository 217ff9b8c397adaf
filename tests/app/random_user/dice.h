#pragma once

#include <QList>

#include <random>

namespace milliard::test {

/// Each action has dice of its own, so one that finds the window in another state does not shift those after it.
class Dice {
public:
    Dice(int seed, int action) {
        std::seed_seq sequence{seed, action};
        m_random.seed(sequence);
    }

    int from(int least, int most) { return std::uniform_int_distribution(least, most)(m_random); }
    bool oneIn(int times) { return from(1, times) == 1; }
    double normal(double mean, double deviation) { return std::normal_distribution(mean, deviation)(m_random); }

    /// Of at least one.
    template <class Items>
    auto among(const Items& items) {
        return items[from(0, static_cast<int>(std::size(items)) - 1)];
    }
    template <class Item>
    Item among(std::initializer_list<Item> items) {
        return among(QList<Item>(items));
    }

private:
    std::mt19937 m_random;
};

} // namespace milliard::test
