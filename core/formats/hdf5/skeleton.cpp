#include "core/formats/hdf5/skeleton.h"

#include "core/formats/hdf5/types.h"
#include "core/formats/numpy_time.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace milliard::hdf5 {
namespace {

constexpr hsize_t alignment = 64;

/// Each aligned object leaves a gap, and the library searches all gaps for each further one. In a wide table that
/// would cost the square of the columns, so there the small objects, which are mostly its own, stay unaligned.
hsize_t leastAlignedBytes(const TableInfo& table) {
    return table.columns.size() > 256 ? 4096 : 1;
}

Handle createGroup(const Handle& parent, const std::string& name) {
    return Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Handle paddedTextType(std::size_t width) {
    Handle type(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, width));
    check(H5Tset_strpad(type, H5T_STR_NULLPAD));
    return type;
}

/// Gives the dataset its place in the file at once, and returns that.
std::uint64_t createDataset(const Handle& group, const char* name, const Handle& type,
                            const std::vector<hsize_t>& extent, std::string_view numpyType = {}) {
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    // Without timestamps, the same rows give the same bytes.
    check(H5Pset_obj_track_times(creation, false));
    const Handle space(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
    const Handle dataset(H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    writeAttribute(dataset, "dtype", std::string(numpyType));
    return extent.front() == 0 ? 0 : H5Dget_offset(dataset);
}

ColumnPlaces createDatasets(const Handle& group, const ColumnInfo& column, const ColumnSurvey& survey, hsize_t rows) {
    ColumnPlaces places;
    if (column.type == DataType::String && !column.isArray()) {
        places.extents.values = createDataset(group, "data", paddedTextType(1), {survey.textBytes}, "str");
        places.extents.bounds = createDataset(group, "indices", memoryType(DataType::Int64), {rows + 1});
        if (survey.hasNulls) {
            places.bitmap = createDataset(group, "null_bitmap", memoryType(DataType::UInt8), {(rows + 7) / 8});
        }
        return places;
    }
    std::vector<hsize_t> extent{rows};
    extent.insert(extent.end(), column.shape.begin(), column.shape.end());
    if (column.type == DataType::String) {
        places.paddedWidth = std::max<std::size_t>(survey.longestText, 1);
        places.extents.values = createDataset(group, "data", paddedTextType(places.paddedWidth), extent);
        return places;
    }
    places.extents.values = createDataset(group, "data", memoryType(column.type), extent,
                                          column.type == DataType::Time ? numpyTimeType(column.timeUnit) : "");
    if (survey.hasNulls) {
        places.extents.mask = createDataset(group, "mask", memoryType(DataType::Bool), extent);
    }
    return places;
}

/// A group's name cannot hold a slash, nor an entry of `column_order` a comma; such columns go by an alias.
std::vector<std::string> groupNames(const std::vector<ColumnInfo>& columns) {
    std::set<std::string> taken{"", "."};
    for (const ColumnInfo& column : columns) {
        taken.insert(column.name);
    }
    std::vector<std::string> names;
    for (const ColumnInfo& column : columns) {
        std::string name = column.name;
        if (name.empty() || name == "." || name.find_first_of("/,") != std::string::npos) {
            std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == ','; }, '_');
            while (!taken.insert(name).second) {
                name += '_';
            }
        }
        names.push_back(std::move(name));
    }
    return names;
}

std::vector<ColumnPlaces> createTable(const Handle& file, const TableInfo& table,
                                      const std::vector<ColumnSurvey>& surveys) {
    const Handle tableGroup = createGroup(file, "table");
    writeAttribute(tableGroup, "type", "table");
    writeAttribute(tableGroup, "milliard_format", formatVersion);
    writeAttribute(tableGroup, "description", table.description);
    writeAttribute(tableGroup, "source", table.origin.source);
    writeAttribute(tableGroup, "selection", table.origin.selection);

    const Handle columnGroup = createGroup(tableGroup, "columns");
    const std::vector<std::string> names = groupNames(table.columns);
    std::vector<std::string_view> order;
    std::vector<ColumnPlaces> places;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const ColumnInfo& column = table.columns[index];
        const Handle group = createGroup(columnGroup, names[index]);
        writeAttribute(group, "alias", names[index] != column.name ? column.name : "");
        writeAttribute(group, "unit", column.unit);
        writeAttribute(group, "ucd", column.ucd);
        writeAttribute(group, "description", column.description);
        // vaex orders by alias, so that is listed where it can be.
        order.emplace_back(column.name.find(',') == std::string::npos ? column.name : names[index]);
        places.push_back(createDatasets(group, column, surveys[index], static_cast<hsize_t>(table.rows)));
    }
    writeAttribute(columnGroup, "column_order", fmt::format("{}", fmt::join(order, ",")));
    return places;
}

} // namespace

std::vector<ColumnPlaces> writeSkeleton(const OutputFile& file, const TableInfo& table,
                                        const std::vector<ColumnSurvey>& surveys) {
    return withLibrary("cannot write " + file.destination().string(), [&] {
        const Handle access = fileAccess();
        check(H5Pset_alignment(access, leastAlignedBytes(table), alignment));
        const Handle created(H5Fcreate(file.path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
        std::vector<ColumnPlaces> places = createTable(created, table, surveys);
        // A Handle cannot report that closing failed.
        check(H5Fflush(created, H5F_SCOPE_LOCAL));
        return places;
    });
}

} // namespace milliard::hdf5
