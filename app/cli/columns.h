#pragma once

#include "app/cli/context.h"

namespace milliard::cli {

/// It warns of the others.
std::vector<Definition> readableColumns(const TableRef& table);

/// Of the source: those that --column names, or else all.
std::vector<Definition> chosenColumns(Context& context, const std::vector<std::string>& texts);

} // namespace milliard::cli
