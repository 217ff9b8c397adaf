#include "core/formats/csv/importer.h"

#include "core/formats/csv/pass.h"

#include <numeric>

// Types are guessed from the first rows, and nearly always hold. A column with a late cell that calls for another is
// parsed again.
namespace milliard::csv {

void importSection(const MappedFile& file, const Section& section, const ReadContext& context, CacheWriter& entry) {
    Plan plan = planTable(section, context.options);
    std::vector<std::optional<ColumnAppender>> appenders(plan.columns.size());
    std::vector<std::size_t> unsettled(plan.columns.size());
    std::iota(unsettled.begin(), unsettled.end(), std::size_t{0});
    PassResult found{plan.sample.expectedRows};
    for (double left = 1; !unsettled.empty(); left /= 10) {
        for (const std::size_t place : unsettled) {
            appenders[place].emplace(entry.appender(plan.columns[place].info, found.rows, unsettled.size()));
        }
        found = parseColumns(file, plan, unsettled, appenders, context.executor,
                             context.progress.part(1 - left, 1 - left / 10));
        if (const std::optional<char> mark = plan.betterDecimalMark()) {
            ReadOptions options = context.options;
            options.decimalMark = mark;
            importSection(file, section, {context.executor, context.progress, options}, entry);
            return;
        }
        std::erase_if(unsettled,
                      [&](std::size_t place) { return !plan.columns[place].settle(plan.text, plan.dialect.spelling); });
    }

    TableInfo table = section.table;
    table.rows = found.rows;
    std::vector<ColumnAppender> kept;
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
        // A separator at the start or end of every line makes no column.
        const ColumnPlan& column = plan.columns[place];
        const bool isMargin =
            !section.dialect && (place + 1 == plan.columns.size() || place == 0 || plan.namesLine != 0);
        if (!column.info.name.empty() || appenders[place]->hasValues() || !isMargin || plan.columns.size() == 1) {
            table.columns.push_back(column.info);
            kept.push_back(std::move(*appenders[place]));
        }
    }
    std::vector<std::string> warnings = plan.allWarnings();
    // A table that has a name ends where the comments about the next begin.
    if (found.skippedLines > 0 && section.table.name.empty()) {
        warnings.push_back(
            fmt::format("lines among the rows that start with # or hold only separators were skipped: {}",
                        withCommas(found.skippedLines)));
    }
    entry.addTable(std::move(table), kept, std::move(warnings));
}

} // namespace milliard::csv
