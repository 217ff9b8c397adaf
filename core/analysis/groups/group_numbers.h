#pragma once

#include "core/analysis/resources.h"

namespace milliard {

/// Numbers the different combinations of some keys as the workers meet them. Null is a key like any other.
class GroupNumbers {
public:
    /// Thrown when a number would reach the capacity.
    struct TooMany : std::exception {};

    /// The capacity is at most 2^24.
    GroupNumbers(std::vector<StepPtr> keys, std::size_t capacity, const Resources& resources);
    ~GroupNumbers();

    void number(Frame& frame, std::span<std::uint32_t> numbers, std::size_t worker);

    /// One row of each group, by its number; noRow where a number is not in use. Not while a worker is numbering.
    std::vector<std::uint64_t> rows() const;

private:
    template <class Key>
    class Dictionary;
    struct Level;

    std::vector<std::unique_ptr<Level>> m_levels;
};

} // namespace milliard
