#pragma once

#include "core/formats/row_source.h"

#include <optional>

namespace milliard {

/// What a writer must know of a column before it lays out a file.
struct ColumnSurvey {
    /// Never set for floats, whose nulls need no room.
    bool hasNulls = false;
    std::uint64_t textBytes = 0;
    std::size_t longestText = 0;
    bool isAscii = true;
    bool fitsInt64 = true;
    /// Of integers and times with nulls: the bits of a value that no row has, if one was found. The search covers the
    /// 65,536 lowest values of a signed type, or the highest of an unsigned one.
    std::optional<std::uint64_t> unusedValue;
};

struct Survey {
    std::vector<ColumnSurvey> columns;
    /// The part of the progress that is left for writing.
    Progress remaining;
};

/// Reads only strings, the columns that may need a null marker, and those of the type `also`; with none of those, it
/// reads nothing.
Survey surveyColumns(const RowSource& rows, const Progress& progress, DataType also = DataType::String);

/// Reads every column, and throws Error unless exactly the promised number of rows comes.
void readAllColumns(const RowSource& rows, const RowSource::Consumer& consume, const Progress& progress);

/// For a writer that meets other rows than the survey did.
[[noreturn]] void failBecauseRowsChanged();

} // namespace milliard
