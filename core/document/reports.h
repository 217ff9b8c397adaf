#pragma once

#include "core/base/text_table.h"
#include "core/document/workspace.h"

namespace milliard {

/// A table of text, and the queries whose answers fill it. A panel shows it, and a script prints it.
struct Report {
    std::vector<Query> queries;
    /// Gets their exact answers. The first row holds the headings.
    std::function<TextTable(std::span<const Answer>)> fill;
    /// A < or > for each column.
    std::string alignment;
};

// In these an empty name stands for all rows that the filter keeps. They throw Error.

/// A row for each expression and each of the selections.
Report statisticsReport(const TableState& table, std::span<const Expression> expressions,
                        std::span<const std::string> selections);

/// A row for each of the selections. The request is not yet resolved.
Report fitReport(const TableState& table, const FitRequest& request, std::span<const std::string> selections);
FitRequest resolved(FitRequest request, const Scope& scope);
/// In the coordinates that the view shows; a line, if it draws no fit.
FitRequest fitOf(const ViewSettings& view);
/// "y = (1.52 ± 0.03) + (2.001 ± 0.005) x".
std::string equationText(const Fit& fit);

/// The selections that lead to this one, the widest first, and then the latest that go on from it.
std::vector<const NamedSelection*> chainOf(const TableState& table, const std::string& selection);
/// A row for each of that chain.
Report cutFlowReport(const TableState& table, const std::string& selection);

} // namespace milliard
