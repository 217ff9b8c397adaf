#include "core/document/reports.h"

#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "core/expr/compile.h"

#include <algorithm>

namespace milliard {
namespace {

std::string rounded(double value) {
    return std::isnan(value) ? "null" : fmt::format("{:.7g}", value);
}

std::string rowsName(const std::string& selection) {
    return selection.empty() ? "all" : selection;
}

std::int64_t rowsIn(const Answer& answer) {
    return answer.as<Summary>()->rows;
}

} // namespace

Report statisticsReport(const TableState& table, std::span<const Expression> expressions,
                        std::span<const std::string> selections) {
    Report report{.alignment = "<<>>>>>>>>>>"};
    const Scope scope = table.scope();
    std::vector<std::pair<ColumnInfo, std::string>> subjects;
    for (const Expression& expression : expressions) {
        const Expression value = scope.resolve(expression);
        compileNumber(value, scope.table());
        for (const std::string& selection : selections) {
            subjects.emplace_back(scope.describe(expression), rowsName(selection));
            report.queries.push_back({table.table, table.whereIn(selection), SummaryRequest{{value}}});
            report.queries.push_back(
                {table.table, table.whereIn(selection), QuantilesRequest{value, {0.5, 0.25, 0.75}, true}});
        }
    }
    report.fill = [subjects](std::span<const Answer> answers) {
        TextTable rows{
            {"column", "rows", "count", "nulls", "min", "max", "mean", "std", "median", "MAD", "25%", "75%"}};
        for (const auto& subject : subjects) {
            const auto text = [&](const Value& value) {
                return std::holds_alternative<double>(value)
                           ? rounded(toDouble(value))
                           : exactText(value, subject.first.type == DataType::Time ? subject.first : ColumnInfo());
            };
            const ColumnSummary& summary = answers[0].as<Summary>()->columns[0];
            const Quantiles& ranks = *answers[1].as<Quantiles>();
            rows.push_back({subject.first.name, subject.second, withCommas(summary.count),
                            withCommas(rowsIn(answers[0]) - summary.count), text(summary.min), text(summary.max),
                            rounded(summary.mean), rounded(summary.deviation), text(ranks.values[0]),
                            rounded(ranks.mad), text(ranks.values[1]), text(ranks.values[2])});
            answers = answers.subspan(2);
        }
        return rows;
    };
    return report;
}

FitRequest resolved(FitRequest request, const Scope& scope) {
    request.x = scope.resolve(request.x);
    request.y = scope.resolve(request.y);
    if (request.error) {
        request.error = scope.resolve(*request.error);
    }
    return request;
}

FitRequest fitOf(const ViewSettings& view) {
    FitRequest request{view.x.coordinate(), view.y.coordinate(), view.density.fitError,
                       view.density.fitDegree.value_or(1)};
    if (request.error && view.y.isLog) {
        // The slope of log10 at y.
        request.error = Expression::call(
            "/", {*request.error, Expression::call("*", {view.y.unscaled(), Expression::literal(std::log(10.0))})});
    }
    return request;
}

std::string equationText(const Fit& fit) {
    constexpr std::array<std::string_view, 10> powers{"", " x", " x²", " x³", " x⁴", " x⁵", " x⁶", " x⁷", " x⁸", " x⁹"};
    std::string text;
    for (std::size_t power = 0; power < fit.coefficients.size(); ++power) {
        text += fmt::format("{}({}){}", power == 0 ? "y = " : " + ",
                            shownText({fit.coefficients[power], fit.errors[power]}, {}, {}), powers.at(power));
    }
    return text.empty() ? "too few different x for a fit" : text;
}

Report fitReport(const TableState& table, const FitRequest& request, std::span<const std::string> selections) {
    Report report{.alignment = "<>>><"};
    for (const std::string& selection : selections) {
        report.queries.push_back({table.table, table.whereIn(selection), resolved(request, table.scope())});
    }
    report.fill = [request,
                   names = std::vector(selections.begin(), selections.end())](std::span<const Answer> answers) {
        TextTable rows{{"rows", "count", "correlation", request.error ? "χ² per degree of freedom" : "scatter",
                        fmt::format("fit, with x = {} and y = {}", request.x.text(), request.y.text())}};
        for (std::size_t index = 0; index < names.size(); ++index) {
            const Fit& fit = *answers[index].as<Fit>();
            const double reduced =
                fit.degreesOfFreedom() > 0 ? fit.chiSquared / static_cast<double>(fit.degreesOfFreedom()) : nullNumber;
            rows.push_back({rowsName(names[index]), withCommas(fit.rows), rounded(fit.correlation),
                            rounded(request.error ? reduced : std::sqrt(reduced)), equationText(fit)});
        }
        return rows;
    };
    return report;
}

std::vector<const NamedSelection*> chainOf(const TableState& table, const std::string& selection) {
    std::string last = selection;

    for (auto next = table.selections.rbegin(); next != table.selections.rend();) {
        if (next->refines == last) {
            last = next->name;
            next = table.selections.rbegin();
        } else {
            ++next;
        }
    }
    std::vector<const NamedSelection*> chain;
    for (const NamedSelection* named = table.findSelection(last); named != nullptr;
         named = table.findSelection(named->refines)) {
        chain.insert(chain.begin(), named);
    }
    return chain;
}

Report cutFlowReport(const TableState& table, const std::string& selection) {
    table.whereIn(selection);
    Report report{.queries = {{table.table, table.where(), SummaryRequest()}}, .alignment = "<>>>>><"};
    std::vector<NamedSelection> cuts;
    for (const NamedSelection* named : chainOf(table, selection)) {
        NamedSelection lost = cuts.emplace_back(*named);
        lost.selection = Selection(named->isApplied ? Expression::call("is null", {named->selection.condition()})
                                                    : Expression::literal(false));
        lost.isApplied = true;
        report.queries.push_back({table.table, table.where(lost.rows()), SummaryRequest()});
        report.queries.push_back({table.table, table.where(named->rows()), SummaryRequest()});
    }
    report.fill = [cuts](std::span<const Answer> answers) {
        TextTable rows{{"cut", "rows in", "rejected", "lost to nulls", "rows out", "share", "condition"}};
        for (const NamedSelection& cut : cuts) {
            const std::int64_t in = rowsIn(answers[0]);
            const std::int64_t lost = rowsIn(answers[1]);
            const std::int64_t out = rowsIn(answers[2]);
            rows.push_back(
                {cut.name, withCommas(in), withCommas(in - lost - out), withCommas(lost), withCommas(out),
                 in > 0 ? fmt::format("{:.3g}%", 100 * static_cast<double>(out) / static_cast<double>(in)) : "",
                 (cut.isApplied ? "" : "off: ") + shortened(cut.selection.condition().text())});
            answers = answers.subspan(2);
        }
        return rows;
    };
    return report;
}

} // namespace milliard
