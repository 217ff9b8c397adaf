#pragma once

#include "core/node/catalogue.h"

namespace milliard::node {

/// Appends the five tables that describe all of `tables`, and themselves.
void addTapSchema(std::vector<PublishedTable>& tables, Engine& engine, const Adopt& adopt);

} // namespace milliard::node
