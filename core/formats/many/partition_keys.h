#pragma once

#include "core/formats/many/table_union.h"

namespace milliard::many {

/// A folder named KEY=VALUE below `root`, as Hive and HATS make them, stands for a column that its files leave out.
void addPartitionKeys(std::vector<Part>& parts, const std::filesystem::path& root);

} // namespace milliard::many
