#pragma once

#include "core/expr/expression.h"
#include "core/table/table.h"

namespace milliard {

/// A thumbnail of each expression's values, from a few scattered rows, so it costs the same at any size.
struct SketchRequest {
    std::vector<Expression> expressions;
};

struct Sketch {
    double nullShare = 0;
    /// Each from 0 to 1, across all but the outermost values. None for text.
    std::vector<float> bars;
};

struct Sketches {
    std::vector<Sketch> each;
    /// Every row was looked at.
    bool areExact = false;
};

Sketches sketch(const SketchRequest& request, const Table& table);

} // namespace milliard
