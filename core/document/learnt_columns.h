#pragma once

#include "core/document/commands.h"

// Clusters and classes as columns of the table that they were learnt from. These throw Error.
namespace milliard {

/// With `features` and any `classes` as they were typed, and the rest of `settings`. It learns from a selection's rows,
/// or with an empty name from all.
Learning learningOn(const TableState& table, std::string_view selection, Learning settings);

/// Makes each selection a class of its name. A single one is told from all other rows.
void learnFromSelections(Learning& settings, const TableState& table, const std::vector<std::string>& selections);

/// `cluster` or `class`, with a number if the table has something of that name that was not learnt.
std::string usualLearntName(const TableState& table, const Learning& learning);
/// Null unless the column of that name was learnt.
const Learning* learningBehind(const TableState& table, const std::string& name);
/// Only a column that was learnt gives way to a new one.
void requireFreeForLearning(const TableState& table, const std::string& name);

/// `name`, and unless it is k-means, NAME_probability.
std::vector<std::string> learntNames(const Learning& learning, const std::string& name);
/// Defines those. `learnt` is what a Learning has made.
void addLearntColumns(TableState& table, const TableRef& learnt, const std::string& name);

/// A map in their colours, and a histogram to pick from. `features` are as they were typed.
std::vector<ViewSettings> viewsOfLearnt(const TableState& table, const std::string& name,
                                        const std::vector<Expression>& features);

} // namespace milliard
