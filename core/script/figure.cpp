#include "core/script/figure.h"

#include "core/base/text.h"
#include "core/document/commands.h"
#include "core/formats/source.h"
#include "core/script/line.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace milliard::script {
namespace {

/// Each after those that it uses.
std::vector<std::string> definitionLines(const TableState& table) {
    struct Waiting {
        Definition definition;
        std::string lines;
    };
    std::vector<Waiting> waiting;
    waiting.reserve(table.virtualColumns.size() + table.selections.size());
    for (const Definition& column : table.virtualColumns) {
        waiting.push_back(
            {column, fmt::format("column {} = {}", scriptWord(column.name), scriptWord(column.expression.text()))});
    }
    for (const NamedSelection& named : table.selections) {
        waiting.push_back(
            {{named.name, named.rows()},
             fmt::format("select {0} {1}\nstyle {0} {2:06x}{3}", scriptWord(named.name),
                         scriptWord(named.rows().text()), named.colour, scriptFlag(!named.isVisible, "hidden"))});
    }
    std::vector<std::string> lines;
    while (!waiting.empty()) {
        const auto ready = std::ranges::find_if(waiting, [&](const Waiting& next) {
            return std::ranges::none_of(waiting, [&](const Waiting& other) {
                return next.definition.expression.mentions(other.definition.name);
            });
        });
        lines.push_back(ready->lines);
        waiting.erase(ready);
    }
    if (table.filter) {
        lines.push_back(fmt::format("select {0} {1}\nkeep {0}", table.unusedName("kept"),
                                    scriptWord(table.filter->condition.text())));
    }
    return lines;
}

} // namespace

Figure::Format Figure::formatOf(const std::filesystem::path& file) {
    constexpr std::array<std::string_view, 3> suffixes{".png", ".pdf", ".svg"};
    const auto* const found = std::ranges::find(suffixes, lowered(file.extension().string()));
    if (found == suffixes.end()) {
        fail("{}: a picture's name must end in .png, .pdf or .svg", file.string());
    }
    return static_cast<Format>(found - suffixes.begin());
}

std::string scriptOfView(const Document& document, const ViewSettings& view, int width, int height) {
    const TableState& table = *document.workspace().findTable(view.table);
    const bool standsAlone =
        !table.table->source().empty() && !document.hasUnsavedEdits(table) && table.table == table.stored &&
        std::ranges::none_of(view.layers, [](const LayerSettings& layer) { return layer.table.has_value(); });
    std::vector<std::string> lines;
    std::string subject;
    if (standsAlone) {
        lines = definitionLines(table);
        lines.insert(lines.begin(),
                     "open " + scriptWord(Source::parse(table.table->source()).absolute().text()) + " bare");
        lines.push_back(view.script());
    } else {
        const QRegularExpression hasOutput(
            R"(^(table|view) \d+ (save|export|figure|grid|healpix|look|stats|fit|cuts)\b)");
        std::ranges::copy_if(document.script(), std::back_inserter(lines), [&](const std::string& line) {
            return !QString::fromStdString(line).contains(hasOutput);
        });
        subject = fmt::format("view {} ", static_cast<int>(view.id));
    }
    return fmt::format("version {}\n{}\n{}look{}\n{}figure figure.pdf size {}x{}\n", languageVersion,
                       fmt::join(lines, "\n"), subject, document.navigation().script(view), subject, width, height);
}

} // namespace milliard::script
