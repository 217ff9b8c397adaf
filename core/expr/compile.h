#pragma once

#include "core/expr/expression.h"
#include "core/expr/step.h"
#include "core/table/schema.h"

namespace milliard {

/// Checks types and picks kernels for a resolved expression. Reads no row. Throws ExpressionError.
StepPtr compile(const Expression& expression, const TableInfo& table);

/// The result is a Bool.
StepPtr compileCondition(const Expression& expression, const TableInfo& table);

/// The result is a scalar that is not text.
StepPtr compileNumber(const Expression& expression, const TableInfo& table);

} // namespace milliard
