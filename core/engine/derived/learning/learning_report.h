#pragma once

#include "core/table/chunk.h"
#include "core/table/schema.h"

#include <nlohmann/json_fwd.hpp>

namespace milliard {

/// What came of a Learning. It stays in the header of the table that was made.
struct LearningReport {
    /// A cluster or a class.
    struct Group {
        std::string name;
        /// That have been given it.
        std::int64_t rows = 0;
        /// Of a class, from its rows that were held out. They are NaN where there is nothing to divide by.
        std::int64_t heldOut = 0;
        double precision = nullNumber;
        double recall = nullNumber;
    };

    /// Those that passed the filter; and of them, those that lacked a feature, or were left as noise.
    std::int64_t rows = 0;
    std::int64_t incomplete = 0;
    std::int64_t noise = 0;
    std::int64_t fitted = 0;
    std::int64_t heldOut = 0;
    /// Those two are only some of the rows that could have been learnt from.
    bool isSampled = false;
    double accuracy = nullNumber;
    std::vector<Group> groups;

    static LearningReport of(const TableInfo& learnt);
    void storeIn(TableInfo& learnt) const;

    /// The command line and Python give this out, so a key can be added but never renamed.
    nlohmann::ordered_json json() const;
    /// The classes' scores, as lines for a terminal.
    std::string scoresText() const;
};

} // namespace milliard
