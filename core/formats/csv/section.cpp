#include "core/formats/csv/section.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/astropy_yaml.h"
#include "core/formats/csv/fixed_width.h"

namespace milliard::csv {
namespace {

Section ecsvSection(Text text, Place start) {
    std::string yaml;
    const std::vector<std::string_view> comments = commentsAt(text.bytes, start.offset);
    for (const std::string_view comment : std::span(comments).subspan(1)) {
        if (!comment.starts_with('#')) {
            yaml.append(comment.substr(comment.starts_with(' ') ? 1 : 0));
        }
        yaml += '\n';
    }
    checkUtf8({yaml, text.name}, 2);
    AstropyYaml header = parseAstropyYaml(yaml, fmt::format("cannot read {}", text.name));
    Section section{.text = text, .start = start, .dialect = Dialect{header.delimiter, true}};
    for (std::size_t index = 0; index < header.hasType.size(); ++index) {
        section.columns.push_back(
            {header.table.columns[index], header.hasType[index] ? Declared::ByFile : Declared::Not});
    }
    header.table.columns.clear();
    section.table = std::move(header.table);
    return section;
}

/// From the rest of a line such as "#Column Size (F4.1) Long dimension [ucd=phys.angSize]", which has tabs.
ColumnPlan vizierColumn(std::string_view line) {
    ColumnPlan column{{std::string(trimmed(takeUntil(line, '\t')))}};
    const std::string format = lowered(takeUntil(line, '\t'));
    column.info.description = trimmed(takeUntil(line, '\t'));
    if (takeUntil(line, '=') == "[ucd") {
        column.info.ucd = takeUntil(line, ']');
    }
    // Numbers are left to the census: a position with the format F may be written as a sexagesimal angle.
    column.info.type = format.starts_with("(a") ? DataType::String : DataType::Float64;
    column.declared = column.info.type == DataType::String ? Declared::ByFile : Declared::Not;
    return column;
}

void readVizierComments(Section& section, std::span<const std::string_view> comments) {
    for (std::string_view comment : comments) {
        if (comment.starts_with("Column\t")) {
            takeUntil(comment, '\t');
            section.columns.push_back(vizierColumn(comment));
        } else if (comment.starts_with("Name:") || comment.starts_with("Title:")) {
            std::string& field = takeUntil(comment, ':') == "Name" ? section.table.name : section.table.description;
            field = trimmed(comment);
        } else if (comment.starts_with("Table") && comment.find('\t') == std::string_view::npos) {
            section.table.name = trimmed(comment);
        }
    }
}

/// VizieR tells of errors and of truncation in lines such as "#INFO Warning=truncated result".
void addVizierWarnings(Section& section) {
    const std::string_view text = section.text.bytes;
    for (const std::string_view mark :
         {"\n#INFO\tError=", "\n#INFO\tWarning=truncated", "\n#INFO\tQUERY_STATUS=OVERFLOW"}) {
        if (const std::size_t found = text.find(mark, section.start.offset); found != std::string_view::npos) {
            std::string_view rest = text.substr(text.find('\t', found) + 1);
            section.warnings.push_back(
                fmt::format("rows may be missing, since the service says: {}", trimmed(takeLine(rest))));
        }
    }
}

bool hasRows(std::string_view text) {
    while (!text.empty()) {
        if (const std::string_view line = trimmed(takeLine(text)); !line.empty() && !line.starts_with('#')) {
            return true;
        }
    }
    return false;
}

bool beginsTable(std::string_view comment) {
    const std::string_view rest = comment.substr(std::min<std::size_t>(comment.size(), 5));
    return comment.starts_with("Table") && (rest.starts_with('\t') || (numberIn<int>(rest) && rest[0] != ' '));
}

/// The offset of the next line after `from` that begins a table, or else the size of the text.
std::size_t nextTable(std::string_view text, std::size_t from) {
    for (; (from = text.find("#Table", from)) != std::string_view::npos; ++from) {
        std::string_view rest = text.substr(from + 1, 200);
        if ((from == 0 || text[from - 1] == '\n' || text[from - 1] == '\r' || from == 3) &&
            beginsTable(takeLine(rest))) {
            return from;
        }
    }
    return text.size();
}

} // namespace

std::vector<std::string_view> commentsAt(std::string_view text, std::size_t start) {
    std::vector<std::string_view> comments;
    for (std::string_view rest = text.substr(start, limits::headerBytes); !rest.empty();) {
        const std::string_view line = takeLine(rest);
        if (trimmed(line).starts_with('#')) {
            comments.push_back(line.substr(line.find('#') + 1));
        } else if (!trimmed(line).empty()) {
            break;
        }
    }
    return comments;
}

std::vector<Section> findSections(Text text) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    Place start{text.bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0};
    const std::vector<std::string_view> comments = commentsAt(text.bytes, start.offset);
    if (!comments.empty() && trimmed(comments.front()).starts_with("%ECSV")) {
        return {ecsvSection(text, start)};
    }
    if (const std::optional<Section> fixed = fixedWidthSection(text, start)) {
        return {*fixed};
    }
    if (std::ranges::none_of(comments, beginsTable)) {
        return {{text, start}};
    }
    std::vector<Section> sections;
    for (std::size_t first = nextTable(text.bytes, start.offset); first < text.bytes.size();) {
        const std::size_t end = nextTable(text.bytes, first + 1);
        start = {first, start.line + countLineEnds(text.bytes.substr(start.offset, first - start.offset))};
        Section section{{text.bytes.substr(0, end), text.name}, start};
        readVizierComments(section, commentsAt(section.text.bytes, first));
        addVizierWarnings(section);
        // VizieR names the tables in which it found nothing, too.
        if (hasRows(section.text.bytes.substr(first))) {
            sections.push_back(std::move(section));
        }
        first = end;
    }
    return sections;
}

} // namespace milliard::csv
