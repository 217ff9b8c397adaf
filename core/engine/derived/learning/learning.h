#pragma once

#include "core/engine/derivation.h"
#include "core/table/column_appender.h"

namespace milliard {

/// The label and its probability. Throws Error for whatever can be seen to be wrong without reading a row.
std::vector<ColumnInfo> learntColumns(const Learning& learning);

/// Fits a model to some of the rows, and then labels all in one pass, a few at a time. It describes what it did in
/// `learnt`, and returns warnings. Throws Error and Cancelled.
std::vector<std::string> writeLearnt(const Learning& learning, const ChosenRows& rows, TableInfo& learnt,
                                     std::span<ColumnAppender> to, const Resources& resources,
                                     const Progress& progress);

} // namespace milliard
