#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"
#include "core/scan/executor.h"

namespace milliard::ranking {

/// Where a ranking gets its rows, and what it is computed on.
struct Means {
    Engine& engine;
    const Executor& executor;
    const TableState& table;
};

/// A column, an element of one, or any other scalar expression that is ranked.
struct Subject {
    std::string name;
    /// As a view is given it, and as the engine is.
    Expression shown;
    Expression resolved;
    DataType type = DataType::Float64;
    TimeUnit timeUnit = TimeUnit::Second;
    bool isIdentifier = false;
    bool isMagnitude = false;
    /// It is customary to draw it backwards in a plane.
    bool isFlipped = false;
    /// Among all that were asked for.
    std::size_t place = 0;
};

/// Whether `one` goes along the x axis of their plane: the earlier does, unless only that is a magnitude.
inline bool belongsAcross(const Subject& one, const Subject& other) {
    return std::pair(one.isMagnitude, one.place) < std::pair(other.isMagnitude, other.place);
}

inline ViewSettings viewOf(const Subject& x, const Subject& y) {
    return {.x = {.expression = x.shown, .isFlipped = x.isFlipped},
            .y = {.expression = y.shown, .isFlipped = y.isFlipped}};
}

/// Without any `chosen`, every stored and virtual scalar and the elements of short arrays. Throws Error.
std::vector<Subject> subjectsOf(const TableState& table, std::span<const Expression> chosen);
std::vector<Expression> resolvedOf(std::span<const Subject> subjects);

/// At most `most` of the rows, and fewer of very many columns.
std::shared_ptr<const Page> drawSample(const Means& means, const std::optional<Expression>& where,
                                       std::vector<Expression> expressions, std::int64_t most,
                                       const Progress& progress);

/// Of a chunk that is not text; NaN for null.
std::span<const double> numbersOf(const Chunk& values, ChunkBuffer& buffer);
/// At most `most` of the finite values, from all over the list, rising.
std::vector<double> sortedExcerpt(std::span<const double> values, std::size_t most);

} // namespace milliard::ranking
