#pragma once

#include "core/engine/derived/learning/examples.h"
#include "core/engine/derived/learning/learning_report.h"
#include "core/learn/methods.h"

namespace milliard {

/// What has been learnt from some examples, ready to be applied to all rows.
struct Lesson {
    /// It has labels only for HDBSCAN, whose examples keep them.
    learn::Partition partition;
    /// For each of the model's labels, its place among the report's groups. Clusters are in the order of their size.
    std::vector<std::uint32_t> places;
    /// Without the counts of all rows.
    LearningReport report;
    /// Such as "k-means (seed 0)".
    std::string method;
    std::vector<std::string> warnings;
};

/// Throws Error if a setting is past its limit, or belongs to another method.
void checkSettings(const Learning& learning);
std::int64_t examplesWanted(const Learning& learning);

/// `points` are those of the examples. Throws Error and Cancelled.
Lesson learnFrom(const Learning& learning, const Examples& examples, learn::Points points, const Resources& resources,
                 const Progress& progress);

} // namespace milliard
