#pragma once

#include "core/analysis/resources.h"
#include "core/engine/derivation.h"

namespace milliard {

/// `content` stands for the result. Only a ColumnEdit reads rows, and only if its values may not fit the column.
/// Throws Error and Cancelled.
Table applyEdit(const Editing& editing, const Digest& content, const Resources& resources, const Progress& progress);

} // namespace milliard
