#pragma once

#include "core/document/commands.h"
#include "core/insight/check/findings.h"

// What is done about findings. The functions that take an engine block, and throw Error and Cancelled.
namespace milliard::checking {

/// A value that is to become null in a stored column.
struct Sentinel {
    std::string column;
    Expression value;
};

/// Findings of other kinds are passed over.
std::vector<Sentinel> sentinelsAmong(std::span<const Finding> findings);

/// An edit for each column, in the rows that the filter keeps.
std::vector<ColumnEdit> nullingEdits(const TableState& table, std::span<const Sentinel> sentinels);
/// Those edits as one step. The table need not be unlocked.
Command nullify(Engine& engine, const TableState& table, std::span<const Sentinel> sentinels, const Progress& progress);

/// Selects the rows whose `key` another has too.
Command selectDuplicates(Engine& engine, const TableState& table, const std::string& name, const Expression& key,
                         const Progress& progress);
Command selectFinding(Engine& engine, const TableState& table, const Finding& finding, const Progress& progress);

/// That of a selection which holds the finding already, or else a free one.
std::string selectionNameFor(const TableState& table, const Finding& finding);

} // namespace milliard::checking
