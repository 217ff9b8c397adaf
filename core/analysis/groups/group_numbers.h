#pragma once

#include "core/analysis/groups/dictionary.h"

namespace milliard {

/// Numbers the different combinations of some keys as the workers meet them. Null is a key like any other.
class GroupNumbers {
public:
    /// The capacity is at most 2^24. Beyond it, number() throws TooManyKeys.
    GroupNumbers(std::vector<StepPtr> keys, std::size_t capacity, const Resources& resources);
    ~GroupNumbers();

    void number(Frame& frame, std::span<std::uint32_t> numbers, std::size_t worker);

    /// One row of each group, by its number; noRow where a number is not in use. Not while a worker is numbering.
    std::vector<std::uint64_t> rows() const;

private:
    struct Level;

    std::vector<std::unique_ptr<Level>> m_levels;
};

} // namespace milliard
