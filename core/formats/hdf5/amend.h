#pragma once

#include "core/formats/changes.h"

#include <filesystem>

namespace milliard::hdf5 {

/// An Amender, for tables in vaex's layout, groups of datasets, and datasets of records.
void amend(const std::filesystem::path& copy, std::size_t place, const Changes& changes, const Executor& executor,
           const Progress& progress);

} // namespace milliard::hdf5
