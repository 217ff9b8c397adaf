#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/reports.h"
#include "core/query/dialects/dialects.h"
#include "core/script/line.h"
#include "core/script/manual.h"

namespace milliard::script {

// The verbs that print.

namespace {

void print(Line& line, std::size_t verb, std::string label, const Report& report) {
    line.later(std::move(label),
               [report, &stage = line.stage(),
                noted = line.onTable(line.since(verb).substr(1))](const Progress& progress) -> Job::Sequel {
                   std::vector<Answer> answers;
                   const double share = 1 / static_cast<double>(report.queries.size());
                   for (const Query& query : report.queries) {
                       const double done = share * static_cast<double>(answers.size());
                       answers.push_back(stage.engine.await(query, progress.part(done, done + share)));
                   }
                   return [noted, &stage, text = alignedText(report.fill(answers), report.alignment)] {
                       stage.document.note(noted);
                       stage.print(text);
                   };
               });
}

/// All rows, and beside them the selection after `of`.
std::vector<std::string> readRows(Line& line) {
    std::vector<std::string> names(1);
    if (line.take("of")) {
        names.push_back(line.next("a selection"));
    }
    return names;
}

void statistics(Line& line) {
    const std::size_t verb = line.place() - 1;
    std::vector<Expression> expressions;
    while (expressions.empty() || line.take(",")) {
        expressions.push_back(line.readExpression());
    }
    const Report report = statisticsReport(line.table(), expressions, readRows(line));
    print(line, verb, "Summing up", report);
}

void fit(Line& line) {
    const std::size_t verb = line.place() - 1;
    FitRequest request;
    line.expect("x");
    request.x = line.readExpression();
    line.expect("y");
    request.y = line.readExpression();
    if (line.take("degree")) {
        request.degree = static_cast<int>(line.whole("a degree", 0, limits::fitDegree));
    }
    if (line.take("error")) {
        request.error = line.readExpression();
    }
    const Report report = fitReport(line.table(), request, readRows(line));
    print(line, verb, "Fitting", report);
}

void cuts(Line& line) {
    const std::size_t verb = line.place() - 1;
    const Report report = cutFlowReport(line.table(), line.next("a selection"));
    print(line, verb, "Counting", report);
}

void translate(Line& line) {
    const TableState& table = line.table();
    const Expression condition = table.whereIn(line.next("a selection")).value_or(Expression::literal(true));
    line.expect("to");
    const bool isAdql = line.choice(std::array<std::string_view, 2>{"adql", "numpy"}) == 0;
    line.finish();
    line.stage().print(translated(table, condition, isAdql ? Language::Adql : Language::Numpy) + "\n");
}

void list(Line& line) {
    line.finish();
    TextTable rows;
    const Workspace& workspace = line.document().workspace();
    for (const TableState& table : workspace.tables) {
        rows.push_back({fmt::format("table {}", static_cast<int>(table.id)),
                        fmt::format("{}: {} rows", table.title, withCommas(table.info().rows))});
        for (const ViewSettings& view : workspace.views) {
            if (view.table == table.id) {
                rows.push_back({fmt::format("  view {}", static_cast<int>(view.id)),
                                view.x.expression.text() + (view.hasOneAxis() ? "" : ", " + view.y.expression.text())});
            }
        }
    }
    line.stage().print(alignedText(rows, "<<"));
}

} // namespace

std::vector<Verb> reportingVerbs() {
    return {{"stats", statistics},
            {"fit", fit},
            {"cuts", cuts},
            {"translate", translate},
            {"list", list},
            {"help", [](Line& line) { line.stage().print(helpOn(line.atEnd() ? "" : line.rest("a topic"))); }}};
}

} // namespace milliard::script
