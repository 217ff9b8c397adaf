#include "core/formats/csv/plan.h"

#include "core/base/error.h"
#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/cell_values.h"
#include "core/formats/csv/spellings.h"

#include <set>

namespace milliard::csv {
namespace {

Sample takeSample(Text text, const Heading& heading, Medium medium) {
    Sample sample{.text = text.bytes.begin()};
    Scanner scanner(text, heading.body, heading.dialect);
    for (;;) {
        try {
            if (!scanner.append(heading.body.offset + sampleBytes, heading.columns.size())) {
                break;
            }
            sample.lines.push_back(scanner.rowStart().line);
        } catch (const Error&) {
            if (medium == Medium::File) {
                throw;
            }
            scanner.skipMalformedRow();
        }
    }
    sample.cells.assign(scanner.cells().begin(), scanner.cells().end());
    const std::size_t read = scanner.place().offset - heading.body.offset;
    const std::size_t all = text.bytes.size() - heading.body.offset;
    if (medium == Medium::File) {
        checkUtf8({text.bytes.substr(heading.body.offset, read), text.name}, heading.body.line);
    }
    const double share = read == all ? 1 : 1.1 * static_cast<double>(all) / static_cast<double>(read);
    sample.expectedRows = static_cast<std::int64_t>(share * static_cast<double>(sample.lines.size()));
    return sample;
}

/// Whether some number of the last row of `body` is the sum of those above it.
bool endsWithSums(const Plan& plan) {
    std::vector<double> sums(plan.columns.size());
    bool addsUp = false;
    for (Scanner scanner(plan.text, plan.body, plan.dialect); scanner.append(std::string_view::npos, sums.size());
         scanner.forgetCells()) {
        addsUp = false;
        for (std::size_t place = 0; place < sums.size(); ++place) {
            const double value = numberOf<double>(scanner.cells()[place].value(), plan.dialect.spelling).value_or(0);
            addsUp = addsUp || (value != 0 && std::abs(value - sums[place]) < 1e-4 * std::abs(value));
            sums[place] += value;
        }
    }
    return addsUp;
}

/// A spreadsheet's last row may add up the others, and would double every sum.
bool leaveOutTotals(Plan& plan) {
    const std::string_view body = plan.text.bytes.substr(plan.body.offset);
    const std::string_view rows = body.substr(0, body.find_last_not_of(" \t\r\n") + 1);
    const std::size_t start = rows.find_last_of("\r\n") + 1;
    std::string_view last = rows.substr(start);
    const std::string label = lowered(trimmed(takeUntil(last, plan.dialect.separator)));
    const bool isLabelled = label == "total" || label == "totals" || label == "\"total\"" || label == "grand total";
    if (!isLabelled || std::ranges::count(last, '"') % 2 != 0 || !endsWithSums(plan)) {
        return false;
    }
    plan.warnings.push_back(
        fmt::format("the last row is left out, since it adds up the others: {}", shortened(rows.substr(start))));
    plan.text.bytes = plan.text.bytes.substr(0, plan.body.offset + start);
    return true;
}

Census censusOf(const Sample& sample, std::size_t place, const Spelling& spelling) {
    Census census;
    for (std::size_t row = 0; row < sample.lines.size(); ++row) {
        const std::string_view text = sample.column(place)[row].value();
        census.add(kindOf(text, spelling), {text, sample.lines[row]});
    }
    return census;
}

/// A file has one decimal mark. Commas are also common in lists, so without semicolons between the cells they must
/// be beyond doubt.
void chooseDecimalMark(Plan& plan) {
    int points = 0;
    int surePoints = 0;
    int commas = 0;
    int sureCommas = 0;
    bool hasBothMarks = false;
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
        const CellKind byPoint = censusOf(plan.sample, place, {'.', true}).kind;
        const CellKind byComma = censusOf(plan.sample, place, {',', true}).kind;
        const bool isSurePoint = byPoint.isNumeric() && !byComma.isNumeric();
        points += isSurePoint || (byPoint.isNumeric() && byPoint.has(CellKind::DecimalMark)) ? 1 : 0;
        surePoints += isSurePoint ? 1 : 0;
        hasBothMarks = hasBothMarks ||
                       (byComma.isNumeric() && byComma.has(CellKind::DecimalMark) && byComma.has(CellKind::Grouped));
        commas += byComma.isNumeric() && byComma.has(CellKind::DecimalMark) ? 1 : 0;
        sureCommas += byComma.isNumeric() && byComma.has(CellKind::DecimalMark) && !byPoint.isNumeric() ? 1 : 0;
    }
    const bool hasSemicolons = plan.dialect.separator == ';';
    const bool isComma = hasSemicolons ? commas > surePoints || points == 0
                                       : sureCommas > 0 && (hasBothMarks ? surePoints : points) == 0;
    plan.knowsDecimalMark = isComma ? commas > 0 : points > 0;
    plan.dialect.spelling = {isComma ? ',' : '.', plan.knowsDecimalMark};
    if (isComma && plan.dialect.separator == ',') {
        plan.warnings.emplace_back(
            "commas in quoted numbers are read as decimal marks; if that is wrong, set the decimal mark");
    }
}

void adoptUsersTypes(Plan& plan, const ReadOptions& options) {
    std::vector<ColumnInfo> named;
    std::ranges::transform(plan.columns, std::back_inserter(named), &ColumnPlan::info);
    makeNamesUnique(named);
    for (const auto& [name, type] : options.types) {
        const auto found = std::ranges::find(named, name, &ColumnInfo::name);
        if (found == named.end()) {
            plan.warnings.push_back(fmt::format("there is no column '{}' to set the type of", name));
            continue;
        }
        ColumnPlan& column = plan.columns[static_cast<std::size_t>(found - named.begin())];
        column.info.type = type;
        column.info.shape.clear();
        column.info.isRagged = false;
        column.declared = Declared::ByUser;
    }
}

/// Among numbers, and among text that is otherwise always quoted, as R's is.
void findNullWords(Plan& plan) {
    std::vector<std::string>& words = plan.dialect.nullWords;
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
        const ColumnPlan& column = plan.columns[place];
        const CellRun cells = plan.sample.column(place);
        std::set<std::string> found;
        bool hasQuotedText = false;
        bool hasBareText = false;
        for (std::size_t row = 0; row < cells.size(); ++row) {
            const bool isNull = !cells[row].isQuoted && isWordForNull(cells[row].text);
            if (isNull) {
                found.emplace(cells[row].text);
            }
            hasQuotedText = hasQuotedText || (cells[row].isQuoted && !cells[row].text.empty() &&
                                              !needsQuotes(cells[row].text, plan.dialect.separator));
            hasBareText = hasBareText || (!isNull && !cells[row].isQuoted && !cells[row].text.empty());
        }
        const bool hasValues = column.declared != Declared::Not || column.census.numbers + column.census.words > 0;
        if (column.info.type == DataType::String ? hasQuotedText && !hasBareText : hasValues) {
            std::ranges::copy_if(found, std::back_inserter(words),
                                 [&](std::string_view word) { return std::ranges::count(words, word) == 0; });
        }
    }
}

} // namespace

Plan planTable(const Section& section, const ReadOptions& options, Medium medium) {
    Plan plan{readHeading(section, options), section.text};
    plan.warnings.insert(plan.warnings.begin(), section.warnings.begin(), section.warnings.end());

    plan.sample = takeSample(plan.text, plan, medium);
    if (options.decimalMark) {
        plan.dialect.spelling = {*options.decimalMark, true};
    } else if (!section.dialect) {
        chooseDecimalMark(plan);
    }
    plan.dialect.spelling.dateOrder = options.dateOrder;
    if (medium == Medium::File && !section.dialect && leaveOutTotals(plan)) {
        plan.sample = takeSample(plan.text, plan, medium);
    }
    adoptUsersTypes(plan, options);
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
        plan.columns[place].census = censusOf(plan.sample, place, plan.dialect.spelling);
        plan.columns[place].settle(plan.text, plan.dialect.spelling);
    }
    findNullWords(plan);
    return plan;
}

std::optional<char> Plan::betterDecimalMark() const {
    const char other = dialect.spelling.decimalMark == '.' ? ',' : '.';
    const auto usesThis = [](const ColumnPlan& column) {
        return column.census.kind.isNumeric() && column.census.kind.has(CellKind::DecimalMark);
    };
    const auto usesOther = [&](const ColumnPlan& column) {
        const std::string_view word = column.census.firstWord.text;
        return column.declared == Declared::Not && kindOf(word, {other}).isNumber() &&
               (other == '.' || !kindOf(word, {'.', true}).isNumber());
    };
    const bool wasWrong = !knowsDecimalMark && dialect.separator != ',' && std::ranges::none_of(columns, usesThis) &&
                          std::ranges::any_of(columns, usesOther);
    return wasWrong ? std::optional(other) : std::nullopt;
}

std::vector<std::string> Plan::allWarnings() const {
    constexpr std::size_t mostColumnWarnings = 5;
    std::vector<std::string> all = warnings;
    std::size_t count = 0;
    for (const ColumnPlan& column : columns) {
        if (const std::optional<std::string> warning = column.warning(); warning && count++ < mostColumnWarnings) {
            all.push_back(*warning);
        }
    }
    if (count > mostColumnWarnings) {
        all.push_back(fmt::format("more columns with such a warning: {}", count - mostColumnWarnings));
    }
    return all;
}

} // namespace milliard::csv
