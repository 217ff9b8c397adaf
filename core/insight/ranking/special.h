#pragma once

#include "core/insight/ranking/subjects.h"
#include "core/insight/ranking/thumbnail.h"

namespace milliard::ranking {

/// How some rows lie in the bins of a column. In an estimate they are the rows of a sample.
struct Spread {
    std::vector<std::int64_t> counts;
    std::int64_t nulls = 0;

    std::int64_t values() const;
    double nullShare() const;
};

struct SpecialColumn {
    /// In the order in which they are listed. A column that is made only of those that define the selection is special
    /// as a matter of course.
    enum class Standing : std::uint8_t { Ordinary, Identifier, Defining };
    /// Of text with many values only the presence counts, which is one bin.
    enum class Binning : std::uint8_t { Numbers, Texts, Presence };

    Subject subject;
    Standing standing = Standing::Ordinary;
    /// From 0, for no more than chance, to 1, for a column that tells of every row whether it is selected.
    double score = 0;
    Binning binning = Binning::Numbers;
    /// One more than there are bins of numbers. If the first or the last is infinite, its bin has no end.
    std::vector<double> edges;
    /// The commonest first.
    std::vector<std::string> texts;
    Spread selected;
    Spread rest;
};

struct SpecialPair {
    Subject x;
    Subject y;
    double score = 0;
    /// Over the better of its columns.
    double gain = 0;
    Thumbnail selected;
    Thumbnail rest;
};

struct Special {
    std::int64_t selectedRows = 0;
    std::int64_t restRows = 0;
    /// The columns stand on all rows. The pairs always stand on samples.
    bool isExact = false;
    /// By standing and then by score; none if no row is selected, or all are.
    std::vector<SpecialColumn> columns;
    /// By gain.
    std::vector<SpecialPair> pairs;
};

/// Compares the rows where `condition` is true with the rest of those that the table's filter keeps. The expressions
/// are not resolved. `onEstimate` is called on this thread. Blocks; throws Error and Cancelled.
Special findSpecial(const Means& means, const Expression& condition, std::span<const Expression> chosen,
                    const Progress& progress, const std::function<void(const Special&)>& onEstimate = {});

} // namespace milliard::ranking
