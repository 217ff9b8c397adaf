#include "core/formats/csv/plan.h"

namespace milliard::csv {
namespace {

constexpr std::size_t mostColumnWarnings = 5;

/// A file has one decimal mark: the one that more of its columns of numbers use.
CellKind::Mark chooseDecimalMark(const Census& census) {
    const auto columnsWith = [&](CellKind::Mark mark) {
        return std::ranges::count_if(census.columns, [mark](const ColumnCensus& column) {
            return column.kind.fits(DataType::Float64) && column.kind.has(mark);
        });
    };
    return columnsWith(CellKind::DecimalComma) > columnsWith(CellKind::DecimalPoint) ? CellKind::DecimalComma
                                                                                     : CellKind::DecimalPoint;
}

/// The kind without the types that its cells rule out together, though none does alone.
CellKind reconciled(CellKind kind, CellKind::Mark decimalMark) {
    const bool mixesMarks =
        kind.has(decimalMark == CellKind::DecimalPoint ? CellKind::DecimalComma : CellKind::DecimalPoint);
    if (mixesMarks || (kind.has(CellKind::DistantTime) && kind.timeUnit == TimeUnit::Nanosecond)) {
        kind.types = 0;
    }
    return kind;
}

DataType inferType(CellKind kind) {
    if (!kind.isNumber() && !kind.has(CellKind::Word)) {
        return DataType::Float64;
    }
    for (const DataType type : {DataType::Bool, DataType::Int64, DataType::UInt64, DataType::Time}) {
        // 12.0 is a float, but an id that was saved with such a tail keeps its digits.
        if (kind.fits(type) && (!kind.has(CellKind::Real) || kind.has(CellKind::LongInteger))) {
            return type;
        }
    }
    // Whole numbers that no integer type holds are ids or codes, whose digits a float would lose.
    return kind.fits(DataType::Float64) && kind.has(CellKind::Real) ? DataType::Float64 : DataType::String;
}

/// Such as 1,234.5, 1.234,5 or 1 234 with a no-break space.
bool looksLikeLocalNumber(std::string_view text) {
    return text.find_first_not_of("+-0123456789.,\u00a0\u202f") == std::string_view::npos &&
           text.find_first_not_of("+-0123456789.") != std::string_view::npos;
}

/// For a column that looks like numbers and became text all the same.
std::optional<std::string> whyText(const std::string& name, const ColumnCensus& column) {
    constexpr std::size_t longestQuotation = 60;
    if (column.words == 0 && column.kind.has(CellKind::Real)) {
        return fmt::format("column '{}' is read as text, because the file mixes decimal points and commas", name);
    }
    const bool isLocal = looksLikeLocalNumber(column.firstWord);
    if (column.words == 0 || (column.numbers <= column.words && !isLocal)) {
        return std::nullopt;
    }
    return fmt::format("column '{}' is read as text, because line {} holds '{}'{}", name, column.firstWordLine,
                       column.firstWord.size() > longestQuotation ? "…" : column.firstWord,
                       isLocal ? "; save numbers with a decimal point and no thousands separators" : "");
}

std::optional<std::string> columnWarning(const ColumnInfo& column, const ColumnCensus& found) {
    if (column.type == DataType::Float64 && found.kind.has(CellKind::LongInteger)) {
        return fmt::format("column '{}' is read as float64, which rounds its long integers, because it also holds "
                           "numbers that are not written as integers",
                           column.name);
    }
    return column.type == DataType::String ? whyText(column.name, found) : std::nullopt;
}

std::vector<std::string> fileWarnings(const Heading& heading, const Census& census, const Sidecar& sidecar) {
    std::vector<std::string> warnings;
    if (!sidecar.warning.empty()) {
        warnings.push_back(sidecar.warning);
    }
    if (heading.lineAfterTitle) {
        warnings.push_back(fmt::format("the column names are taken from line {}, and what is above it as a title",
                                       *heading.lineAfterTitle));
    }
    if (!heading.hasNames) {
        warnings.emplace_back("the first row holds only numbers, so it is read as data and not as column names");
    }
    if (census.skippedLines > 0) {
        warnings.push_back(
            fmt::format("lines among the rows that start with # or hold only separators were skipped: {}",
                        withCommas(census.skippedLines)));
    }
    return warnings;
}

} // namespace

Plan planTable(const Heading& heading, const Census& census, const Sidecar& sidecar) {
    const CellKind::Mark decimalMark = chooseDecimalMark(census);
    const bool isDeclared = std::ranges::equal(sidecar.columns, heading.names, {}, &ColumnInfo::name);
    Plan plan{.contents = {.rows = census.rows, .warnings = fileWarnings(heading, census, sidecar)},
              .decimalMark = decimalMark == CellKind::DecimalComma ? ',' : '.'};
    std::size_t columnWarnings = 0;
    for (std::size_t cell = 0; cell < heading.names.size(); ++cell) {
        const ColumnCensus& found = census.columns[cell];
        // A separator at the end of every line makes no column.
        if (cell > 0 && heading.names[cell].empty() && found.textBytes == 0) {
            continue;
        }
        const CellKind kind = reconciled(found.kind, decimalMark);
        ColumnInfo column = isDeclared ? sidecar.columns[cell] : ColumnInfo{heading.names[cell]};
        if (!isDeclared || !kind.fits(column.type)) {
            column.type = inferType(kind);
            const std::optional<std::string> warning = columnWarning(column, found);
            if (warning && columnWarnings++ < mostColumnWarnings) {
                plan.contents.warnings.push_back(*warning);
            }
        }
        if (column.type == DataType::Time) {
            column.timeUnit = kind.timeUnit;
        }
        column.mayHoldNulls = kind.has(CellKind::Missing);
        plan.contents.columns.push_back(std::move(column));
        plan.contents.textBytes.push_back(found.textBytes);
        plan.cells.push_back(cell);
    }
    if (columnWarnings > mostColumnWarnings) {
        plan.contents.warnings.push_back(
            fmt::format("more columns with such a warning: {}", columnWarnings - mostColumnWarnings));
    }
    return plan;
}

} // namespace milliard::csv
