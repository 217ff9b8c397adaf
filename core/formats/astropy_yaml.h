#pragma once

#include "core/table/schema.h"

// The YAML in which astropy describes a table: the header of ECSV, and a part of its HDF5 and Parquet files.
namespace milliard {

struct AstropyYaml {
    /// Without rows.
    TableInfo table;
    /// For each column, whether its type is one of ours.
    std::vector<bool> hasType;
    char delimiter = ' ';
};

/// Throws an Error that starts with `context`.
AstropyYaml parseAstropyYaml(const std::string& yaml, const std::string& context);

/// For values between commas. Times are declared as strings that are timestamps.
std::string composeAstropyYaml(const TableInfo& table);

} // namespace milliard
