#pragma once

#include "core/formats/hdf5/columns.h"
#include "core/table/column_cache.h"

// The ways in which HDF5 files lay out a table.
namespace milliard::hdf5 {

/// With the description and the other attributes of `object`.
TableInfo describeTable(const Handle& object);

/// Opens the columns that have the length that most have. The others are listed as unreadable.
Table assemble(TableInfo info, const std::vector<ColumnPlan>& plans, Opening& opening);

/// Whether `group` is a table in vaex's second layout: a group `columns` with a group for each column.
bool isVaexTable(const Handle& group, const std::vector<Member>& members);
Table openVaexTable(const Handle& group, Opening& opening);

/// The columns that the named datasets of `group` are, in its `column_order` if it has one.
std::vector<ColumnPlan> plainColumns(const Handle& group, const std::vector<std::string>& datasets);

/// A Gadget snapshot leaves out the masses of a type of particle that all have the same, and has it in its header.
void addGadgetMasses(std::vector<ColumnPlan>& plans, const Handle& root, std::string_view path);

/// A DataFrame in pandas's "fixed" format, whose columns lie in one block for each type.
Table openPandasTable(const Handle& group, Opening& opening);

/// A dataset whose rows are records, as astropy and PyTables write them.
LoadedTable openCompoundTable(const Handle& group, const std::string& name, Opening& opening);

/// Of the sibling dataset in which astropy keeps a table's units.
inline constexpr std::string_view astropyMetaSuffix = ".__table_column_meta__";

} // namespace milliard::hdf5
