#pragma once

#include "core/formats/changes.h"

#include <filesystem>

namespace milliard::fits {

/// An Amender. Every column keeps its form, and every card and HDU that no change concerns stays as it is.
void amend(const std::filesystem::path& copy, std::size_t place, const Changes& changes, const Executor& executor,
           const Progress& progress);

} // namespace milliard::fits
