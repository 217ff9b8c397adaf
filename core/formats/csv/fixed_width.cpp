#include "core/formats/csv/fixed_width.h"

#include "core/base/error.h"
#include "core/base/limits.h"

namespace milliard::csv {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view takeWord(std::string_view& text) {
    text = trimmed(text);
    return takeUntil(text, ' ');
}

/// `body` is the rest of the text.
Section sectionAt(Text text, Place start, std::string_view body) {
    const std::size_t offset = text.bytes.size() - body.size();
    const std::string_view header = text.bytes.substr(start.offset, offset - start.offset);
    checkUtf8({header, text.name}, start.line);
    return {.text = text, .start = {offset, start.line + countLineEnds(header)}, .dialect = Dialect()};
}

void addColumn(Section& section, ColumnInfo info, bool isText, FixedField field) {
    if (section.columns.size() == limits::columns) {
        fail("{} has more than the limit of {} columns", section.text.name, limits::columns);
    }
    info.type = isText ? DataType::String : DataType::Float64;
    section.columns.push_back({std::move(info), isText ? Declared::ByFile : Declared::Not});
    section.dialect->fields.push_back(std::move(field));
}

/// Lines of keywords that start with a backslash; then names, and perhaps types, units and nulls, between bars.
std::optional<Section> ipacSection(Text text, Place start) {
    std::string_view rest = text.bytes.substr(start.offset);
    std::vector<std::string_view> header;
    while (rest.substr(0, 1).find_first_of("\\|\r\n") == 0 && header.size() <= 4) {
        if (const std::string_view line = takeLine(rest); line.starts_with('|')) {
            header.push_back(line);
        }
    }
    std::string_view body = rest;
    if (header.empty() || header.size() > 4 || !trimmed(header[0]).ends_with('|') || !takeLine(body).starts_with(' ')) {
        return std::nullopt;
    }
    header.resize(4);
    Section section = sectionAt(text, start, rest);
    for (std::size_t begin = 1, end = 0; (end = header[0].find('|', begin)) != none; begin = end + 1) {
        const auto cell = [&](std::size_t row) {
            const std::string_view own = header[row].substr(std::min(begin, header[row].size()), end - begin);
            const std::size_t first = std::min(own.find_first_not_of(row < 2 ? " -" : " "), own.size());
            return std::string(own.substr(first, own.find_last_not_of(" -") + 1 - first));
        };
        addColumn(section, {.name = cell(0), .unit = cell(2)}, cell(1).starts_with('c'), {begin, end + 1, cell(3)});
    }
    return section.columns.empty() ? std::nullopt : std::optional(section);
}

/// From a line such as "  21- 25 F5.2  mag  Vmag  ?=99.99 Magnitude". One that continues a description is none.
void addMrtColumn(Section& section, std::string_view line) {
    const std::size_t letter = std::min(line.find_first_not_of(" -0123456789"), line.size());
    std::string_view range = line.substr(0, letter);
    const std::optional<std::uint16_t> first = numberIn<std::uint16_t>(takeUntil(range, '-'));
    const std::optional<std::uint16_t> last = trimmed(range).empty() ? first : numberIn<std::uint16_t>(range);
    line.remove_prefix(letter);
    const std::string_view format = takeWord(line);
    if (first < 1 || last < first || format.find_first_of("AIFE") != 0 || !numberIn<double>(format.substr(1))) {
        return;
    }
    const std::string_view unit = takeWord(line);
    const ColumnInfo info{.name = std::string(takeWord(line)),
                          .unit = std::string(unit == "---" ? "" : unit),
                          .description = std::string(trimmed(line))};
    std::string_view null = line.substr(std::min(line.find("?="), line.size()));
    takeUntil(null, '=');
    addColumn(section, info, format[0] == 'A', {*first - 1U, *last, std::string(takeUntil(null, ' '))});
}

/// A title, a description of the bytes between rulers, perhaps notes and another ruler, and the rows.
std::optional<Section> mrtSection(Text text, Place start) {
    const std::string_view all = text.bytes.substr(start.offset);
    const std::string_view head = all.substr(0, std::size_t{1} << 20);
    const std::size_t description = all.starts_with("Title:") ? head.find("Byte-by-byte Description") : none;
    const std::size_t lastRuler = description == none ? none : head.rfind("\n--------------------");
    if (lastRuler == none || lastRuler < description) {
        return std::nullopt;
    }
    std::string_view body = all.substr(lastRuler + 1);
    takeLine(body);
    Section section = sectionAt(text, start, body);
    std::string_view lines = head.substr(description, lastRuler - description);
    for (int rulers = 0; rulers < 3 && !lines.empty();) {
        const std::string_view line = takeLine(lines);
        rulers += line.starts_with("-----") ? 1 : 0;
        addMrtColumn(section, line);
    }
    return section.columns.empty() ? std::nullopt : std::optional(section);
}

} // namespace

std::optional<Section> fixedWidthSection(Text text, Place start) {
    const std::optional<Section> ipac = ipacSection(text, start);
    return ipac ? ipac : mrtSection(text, start);
}

} // namespace milliard::csv
