#pragma once

#include "core/formats/format.h"
#include "core/formats/survey.h"

#include <map>

// VOTables that a service sends and receives, and that are no user's file.
namespace milliard::votable {

struct Layout {
    /// TABLEDATA, in place of BINARY2.
    bool isText = false;
    std::string resourceType;
    /// The resource's INFO elements, on either side of the table.
    std::vector<HeaderEntry> before;
    std::vector<HeaderEntry> after;
    /// By place, of larger columns that these are parts of. They get the types of those, whatever rows are among them.
    std::map<std::size_t, ColumnSurvey> wholeColumns;
};

void writeDocument(const RowSource& rows, const Layout& layout, OutputFile& file, const Progress& progress);
std::shared_ptr<const Writer> makeWriter(Layout layout);

/// The first table. It leaves nothing in the cache, and reads nothing but `file`, which messages call `name`. Throws
/// Error and Cancelled.
Table readOnce(const MappedFile& file, const std::string& name, const Progress& progress);

} // namespace milliard::votable
