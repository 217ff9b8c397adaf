#include "core/formats/csv/heading.h"

#include "core/base/error.h"

#include "core/formats/csv/cell_text.h"
#include "core/formats/csv/first_rows.h"

namespace milliard::csv {
namespace {

std::vector<ColumnPlan> columnsNamedBy(const Row& row, const Dialect& dialect) {
    std::vector<ColumnPlan> columns;
    columns.reserve(row.cells.size());
    std::string scratch;
    for (const Cell& cell : row.cells) {
        columns.push_back({{std::string(textOf(cell, dialect, scratch))}});
    }
    return columns;
}

/// From SExtractor's comments, such as "  2 X_IMAGE  Object position along x  [pixel]". An array skips numbers.
std::vector<ColumnPlan> numberedColumns(std::span<const std::string_view> comments, std::size_t width) {
    std::vector<ColumnPlan> columns;
    const auto continueArray = [&](std::size_t end) {
        for (const std::size_t first = columns.size(); first > 0 && columns.size() < end;) {
            columns.push_back(ColumnPlan(columns[first - 1]));
            columns.back().info.name += fmt::format("_{}", columns.size() - first);
        }
    };
    for (std::string_view comment : comments) {
        comment = trimmed(comment);
        const std::size_t number = numberIn<std::size_t>(takeUntil(comment, ' ')).value_or(0);
        comment = trimmed(comment);
        if (number <= columns.size() || number > width || comment.empty() || (columns.empty() && number != 1)) {
            continue;
        }
        continueArray(number - 1);
        ColumnInfo column{std::string(takeUntil(comment, ' '))};
        if (const std::size_t bracket = comment.rfind('[');
            bracket != std::string_view::npos && comment.ends_with(']')) {
            column.unit = comment.substr(bracket + 1, comment.size() - bracket - 2);
            comment = comment.substr(0, bracket);
        }
        column.description = trimmed(comment);
        columns.push_back({std::move(column)});
    }
    if (columns.size() < 2) {
        return {};
    }
    continueArray(width);
    return columns;
}

/// Whether a comment with the right number of cells is prose or units all the same.
bool cannotBeNames(const Row& row) {
    constexpr std::string_view words[]{"are",  "is",   "by",  "the", "of",  "in",     "for",
                                       "from", "with", "and", "deg", "mas", "arcsec", "km/s"};
    return row.values() > 0 || isRuler(row) || std::ranges::any_of(row.cells, [&](const Cell& cell) {
               return std::ranges::count(words, cell.text) > 0 || cell.text.find_first_of("[(") == 0 ||
                      cell.text.ends_with(':');
           });
}

/// From a comment such as numpy.savetxt's "# ra,dec": the last one that names `width` columns.
std::vector<ColumnPlan> commentedColumns(std::span<const std::string_view> comments, const Dialect& dialect,
                                         std::size_t width) {
    constexpr std::size_t mostTried = 4;
    for (std::size_t back = 1; back <= std::min(comments.size(), mostTried); ++back) {
        std::vector<Row> rows = firstRows({comments[comments.size() - back]}, {}, dialect);
        if (!rows.empty() && rows[0].cells.size() == width && !cannotBeNames(rows[0])) {
            for (Cell& cell : rows[0].cells) {
                cell.text.remove_suffix(!cell.isQuoted && cell.text.ends_with(',') ? 1 : 0);
            }
            return columnsNamedBy(rows[0], dialect);
        }
    }
    return numberedColumns(comments, width);
}

class HeadingReader {
public:
    HeadingReader(const Section& section, const ReadOptions& options)
        : m_section(section), m_options(options), m_text(section.text), m_start(section.start) {}

    Heading read() {
        findStart();
        m_rows = firstRows(m_text, m_start, m_heading.dialect);
        if (m_rows.empty()) {
            // It throws, if the first row is malformed.
            Scanner(m_text, m_start, m_heading.dialect).next();
            fail("{} holds no table, only blank lines or comments", m_text.name);
        }
        std::span<const Row> body = m_rows;
        if (m_options.headerLine == 0) {
            m_heading.columns.resize(body[0].cells.size());
        } else if (m_options.headerLine || m_section.dialect) {
            body = takeNames(body);
        } else {
            body = findNames(body);
        }
        if (!m_section.dialect && m_heading.namesLine != 0) {
            body = takeUnits(body);
        }
        m_heading.body = body.data() == m_rows.data() ? body[0].start : body.data()[-1].next;
        const std::size_t start = m_section.start.offset;
        checkUtf8({m_text.bytes.substr(start, m_heading.body.offset - start), m_text.name}, m_section.start.line);
        dropTrailingSeparators(body);
        adoptDeclarations();
        return std::move(m_heading);
    }

private:
    void findStart() {
        constexpr std::string_view excelHint = "sep=";
        std::optional<char> separator = m_options.separator;
        std::string_view rest = m_text.bytes.substr(m_start.offset);
        if (const std::string_view first = takeLine(rest);
            first.starts_with(excelHint) && first.size() == excelHint.size() + 1) {
            separator = separator.value_or(first.back());
            m_start = {m_text.bytes.size() - rest.size(), m_start.line + 1};
        }
        for (; m_start.line < m_options.headerLine.value_or(0); ++m_start.line) {
            m_start.offset = lineStartFrom(m_text.bytes, m_start.offset + 1);
            if (m_start.offset >= m_text.bytes.size()) {
                fail("{} has no line {}", m_text.name, *m_options.headerLine);
            }
        }
        if (m_start.line == m_options.headerLine && m_text.bytes.substr(m_start.offset).starts_with('#')) {
            ++m_start.offset;
        }
        m_heading.dialect = m_section.dialect.value_or(Dialect());
        if (separator || !m_section.dialect) {
            m_heading.dialect.separator = separator ? *separator : chooseSeparator(m_text, m_start);
        }
    }

    std::span<const Row> takeNames(std::span<const Row> rows) {
        m_heading.columns = columnsNamedBy(rows[0], m_heading.dialect);
        m_heading.namesLine = rows[0].start.line;
        return rows.subspan(1);
    }

    std::span<const Row> findNames(std::span<const Row> rows) {
        if (lacksNameOfRowNames(rows)) {
            const std::span<const Row> body = takeNames(rows);
            m_heading.columns.insert(m_heading.columns.begin(), ColumnPlan());
            return body;
        }
        if (const std::size_t title = countTitleRows(rows); title > 0) {
            m_heading.warnings.push_back(fmt::format(
                "the column names are taken from line {}, and what is above it as a title", rows[title].start.line));
            return takeNames(rows.subspan(title));
        }
        const std::size_t width = rows[0].cells.size();
        if (!hasNameAboveValues(rows)) {
            m_heading.columns = commentedColumns(commentsAt(m_text.bytes, m_start.offset), m_heading.dialect, width);
        }
        const auto isPhrase = [](const ColumnPlan& column) { return std::ranges::count(column.info.name, ' ') > 0; };
        const bool isData = startsWithData(rows);
        if (!m_heading.columns.empty() &&
            (rows[0].values() > 0 || isData || (width > 1 && std::ranges::none_of(m_heading.columns, isPhrase)))) {
            return rows;
        }
        if (isData) {
            m_heading.columns.assign(width, {});
            m_heading.warnings.emplace_back(
                "the first row is like the others, so it is read as data and not as column names");
            return rows;
        }
        if (rows[0].values() > 0 && !hasNameAboveValues(rows)) {
            m_heading.warnings.emplace_back(
                "the first row is read as column names, though it has numbers; if it is data, set the header row to 0");
        }
        return takeNames(rows);
    }

    std::span<const Row> takeUnits(std::span<const Row> rows) {
        if (startsWithUnits(rows) && rows[0].cells.size() == m_heading.columns.size()) {
            for (std::size_t place = 0; place < m_heading.columns.size(); ++place) {
                const std::string_view unit = rows[0].cells[place].value();
                const bool isBracketed = unit.starts_with('[') && unit.ends_with(']') && !isRuler(rows[1]);
                m_heading.columns[place].info.unit = isBracketed ? unit.substr(1, unit.size() - 2) : unit;
            }
            if (!isRuler(rows[1])) {
                m_heading.warnings.push_back(fmt::format("line {} is read as the columns' units", rows[0].start.line));
            }
            rows = rows.subspan(1);
        }
        if (rows.empty() || isRuler(rows[0])) {
            return rows.subspan(rows.empty() ? 0 : 1);
        }
        if (!holdsOnlyDashes(rows[0]) || rows[0].filled() < 2 || rows.data()[-1].start.line != m_heading.namesLine) {
            return rows;
        }
        if (m_section.table.name.empty()) {
            m_heading.warnings.push_back(
                fmt::format("line {} holds only dashes, and is not read as a row", rows[0].start.line));
        }
        return rows.subspan(1);
    }

    /// Of the names, where the rows have none.
    void dropTrailingSeparators(std::span<const Row> body) {
        std::vector<ColumnPlan>& columns = m_heading.columns;
        while (!body.empty() && columns.size() > body[0].cells.size() && columns.back().info.name.empty()) {
            columns.pop_back();
        }
    }

    void adoptDeclarations() {
        const std::vector<ColumnPlan>& declared = m_section.columns;
        const auto nameOf = [](const ColumnPlan& column) -> const std::string& { return column.info.name; };
        if (m_heading.dialect.isEcsv && declared.size() != m_heading.columns.size()) {
            fail("{}, line {}: the row of names has {} cells, but the YAML header lists {} columns", m_text.name,
                 m_rows[0].start.line, m_heading.columns.size(), declared.size());
        }
        if (!m_heading.dialect.isEcsv && !std::ranges::equal(declared, m_heading.columns, {}, nameOf, nameOf)) {
            return;
        }
        for (std::size_t place = 0; place < declared.size(); ++place) {
            const std::string unit = m_heading.columns[place].info.unit;
            ColumnInfo& column = (m_heading.columns[place] = declared[place]).info;
            column.unit = unit.empty() ? column.unit : unit;
        }
    }

    const Section& m_section;
    const ReadOptions& m_options;
    Text m_text;
    Place m_start;
    std::vector<Row> m_rows;
    Heading m_heading;
};

} // namespace

Heading readHeading(const Section& section, const ReadOptions& options) {
    if (section.dialect && !section.dialect->fields.empty()) {
        return {*section.dialect, section.columns, 0, section.start};
    }
    return HeadingReader(section, options).read();
}

} // namespace milliard::csv
