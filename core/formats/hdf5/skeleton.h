#pragma once

#include "core/formats/survey.h"
#include "core/table/column_writer.h"

namespace milliard::hdf5 {

/// Where one column's datasets lie.
struct ColumnPlaces {
    ColumnExtents extents;
    /// Of strings with nulls, for which vaex knows no byte mask.
    std::optional<std::uint64_t> bitmap;
    /// Not 0 for an array of strings. vaex's offsets cannot describe one, so its strings are padded to this width.
    std::size_t paddedWidth = 0;
};

/// Writes all of a native file but its values: groups, attributes, and contiguous datasets that read as zeros.
std::vector<ColumnPlaces> writeSkeleton(const OutputFile& file, const TableInfo& table,
                                        const std::vector<ColumnSurvey>& surveys);

} // namespace milliard::hdf5
