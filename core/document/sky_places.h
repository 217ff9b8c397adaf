#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"

// A table's sky view, and where that and the table's rows are in ICRS.
namespace milliard {

/// `preferred` if that is a sky view of the table, or else the table's first. Null if it has none.
const ViewSettings* skyViewOf(const Workspace& workspace, TableId table, ViewId preferred = {});

/// It turns into a globe, on which an image is not sheared.
ViewSettings withImage(ViewSettings skyView, const std::filesystem::path& image);

SkyPosition inIcrs(const ViewSettings& skyView, SkyPosition position);

/// A row's position, by the axes of its table's sky view, or else by the columns that look like one.
class RowPlace {
public:
    /// Throws Error if the table has no position.
    RowPlace(const Workspace& workspace, const TableState& table, std::int64_t row);

    /// Blocks. Throws Error and Cancelled.
    SkyPosition read(Engine& engine, const Progress& progress) const;

private:
    ViewSettings m_view;
    TableRef m_table;
    RowsRequest m_request;
};

} // namespace milliard
