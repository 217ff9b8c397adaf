#include "core/formats/csv/preview.h"

#include "core/formats/csv/encoding.h"
#include "core/formats/csv/plan.h"
#include "core/formats/csv/sidecar.h"
#include "core/formats/gzip.h"
#include "core/formats/many/file_list.h"
#include "core/formats/registry.h"
#include "core/table/exact_text.h"

namespace milliard::csv {
namespace {

constexpr std::size_t previewBytes = std::size_t{1} << 20;
constexpr std::size_t previewRows = 100;

std::string startOf(const Input& input) {
    if (!input.isCompressed()) {
        return std::string(input.start().substr(0, previewBytes));
    }
    std::string start(previewBytes, '\0');
    start.resize(Inflater(input.file()->bytes(), "cannot read " + input.name()).read(start));
    return start;
}

std::vector<std::optional<std::string>> valuesOf(ColumnPlan& column, const Plan& plan, CellRun cells) {
    cells.lines = cells.lines.first(std::min(cells.size(), previewRows));
    std::optional<CellParser> parser;
    do {
        parser.emplace(column, plan.dialect).parse(cells);
        column.census.firstMisfit = parser->census().firstMisfit;
    } while (column.settle(plan.text, plan.dialect.spelling));

    const Chunk chunk = parser->chunk();
    std::vector<std::optional<std::string>> values(cells.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (column.info.isArray()) {
            values[row] = shortened(cells[row].text);
        } else if (!chunk.isNull(row)) {
            values[row] = shortened(exactText(valueAt(chunk, row), column.info));
        }
    }
    return values;
}

void fill(Preview& preview, const Input& input, const ReadOptions& options) {
    std::string text = startOf(input);
    if (const std::string encoding = encodingOf(text, options.encoding); !encoding.empty()) {
        toUtf8(std::exchange(text, {}), encoding, input.name(), [&](std::string_view piece, double) { text += piece; });
    }
    for (std::string_view rest = text; !rest.empty() && preview.lines.size() < previewRows;) {
        preview.lines.emplace_back(takeLine(rest).substr(0, 1000));
    }
    std::vector<Section> sections = findSections({text, input.name()});
    if (sections.empty()) {
        fail("{} holds no table", input.name());
    }
    readSidecar(*input.file()).describe(sections.front());
    Plan plan = planTable(sections.front(), options);
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
        preview.values.push_back(valuesOf(plan.columns[place], plan, plan.sample.column(place)));
        preview.columns.push_back(plan.columns[place].info);
    }
    makeNamesUnique(preview.columns);
    preview.separator = plan.dialect.separator;
    preview.namesLine = plan.namesLine;
    preview.decimalMark = plan.dialect.spelling.decimalMark;
    preview.warnings = plan.allWarnings();
}

Input firstFileOf(const Source& source) {
    return Input(source.isManyFiles() ? many::listFiles(source.file).files.front() : source.file);
}

} // namespace

bool isText(const Source& source) {
    try {
        return readerFor(firstFileOf(source)).takesOptions();
    } catch (const Error&) {
        return false;
    }
}

Preview previewText(const Source& source) {
    Preview preview;
    try {
        const Input input = firstFileOf(source);
        if (const Reader& reader = readerFor(input); !reader.takesOptions()) {
            fail("{} is {} and not text; it needs no options, so just open it", input.name(), reader.info().name);
        }
        fill(preview, input, source.options);
        return preview;
    } catch (const Error& error) {
        return {preview.lines, error.what()};
    }
}

} // namespace milliard::csv
