#pragma once

#include "app/python/native/answers.h"

namespace milliard::python {

/// Two expressions, the limits of each if any are given, and whether they are a position on the sky.
using PlaneTuple = std::tuple<std::string, std::string, std::optional<std::pair<double, double>>,
                              std::optional<std::pair<double, double>>, bool>;

/// The fields of a Clump for each.
std::vector<std::array<double, 7>> clumpsIn(const TableState& state, const PlaneTuple& plane);
/// The condition for the clump at a place.
std::string wandAt(const TableState& state, const PlaneTuple& plane, double x, double y, int level);

} // namespace milliard::python
