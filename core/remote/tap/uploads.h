#pragma once

#include "core/document/workspace.h"
#include "core/remote/tap/tap.h"

namespace milliard::remote {

/// Rows that a query may call TAP_UPLOAD.name.
struct Offer {
    std::string name;
    Extract rows;
};

/// Each table under its title, with the rows that its filter keeps.
std::vector<Offer> offersOf(std::span<const TableState> tables);

/// Only the tables that `adql` names, the first offer of a name counting, and only the columns that it may use. Blocks;
/// throws Error and Cancelled.
std::vector<TapQuery::Upload> uploadsFor(Engine& engine, std::string_view adql, std::span<const Offer> offers,
                                         const Progress& progress);

} // namespace milliard::remote
