#pragma once

#include "core/engine/derived/learning/features.h"

namespace milliard {

/// The rows that are learnt from. For clustering they are all of one class.
struct Examples {
    struct Class {
        /// Any row that has it.
        std::uint64_t row = 0;
        std::string name;
        /// Of the complete rows: how many have it, and how many of those were drawn.
        std::int64_t total = 0;
        std::int64_t drawn = 0;
    };

    /// Rising.
    std::vector<std::uint64_t> rows;
    std::vector<learn::Label> labels;
    /// In the order of their values.
    std::vector<Class> classes;
    /// Rows that pass the filter, and those of them that lack a feature.
    std::int64_t passing = 0;
    std::int64_t incomplete = 0;
};

/// About `wanted` complete rows, or all if there are no more. A rare class gets more than its share. Throws Error and
/// Cancelled.
Examples drawExamples(const Learning& learning, const ChosenRows& rows, const Features& features, std::int64_t wanted,
                      const Resources& resources, const Progress& progress);

} // namespace milliard
