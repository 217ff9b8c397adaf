#pragma once

#include "core/remote/replies.h"

// The images and spectra that a table lists: a reply of SIA or SSA, or rows of ObsCore. What takes a Progress blocks,
// and throws Error and Cancelled.
namespace milliard::remote {

/// Any part may be empty.
struct Dataset {
    std::string url;
    std::string title;
    std::string format;
    std::string band;
    /// The day of the observation.
    std::string date;
    std::optional<double> bytes;
};

/// SSA tells columns by their utypes, which no table keeps. So those that need it get a UCD that says the same.
void markDatasetColumns(Engine& engine, Fetched& reply, const Progress& progress);

bool listsDatasets(const TableInfo& table);
void requireDatasets(const TableInfo& table);

/// One for each of those rows.
std::vector<Dataset> readDatasets(Engine& engine, const TableRef& table, std::int64_t first, std::int64_t count,
                                  const Progress& progress);

} // namespace milliard::remote
