#include "core/base/limits.h"
#include "core/insight/ranking/wording.h"
#include "core/script/line.h"

namespace milliard::script {

// The verbs that print what is worth plotting.

namespace {

using Ranker = std::function<std::string(const ranking::Means&, std::span<const Expression> among, std::size_t most,
                                         const Progress&)>;

/// Reads `[among E, …] [top N]`, which end the line.
void printRanking(Line& line, std::size_t verb, std::string label, const Ranker& rank) {
    constexpr std::int64_t usualEntries = 12;
    std::vector<Expression> among;
    for (bool hasMore = line.take("among"); hasMore; hasMore = line.take(",")) {
        among.push_back(line.readExpression());
    }
    const std::size_t most = line.take("top") ? line.whole("a number of lines", 1, limits::columns) : usualEntries;
    line.later(std::move(label),
               [rank, among, most, table = line.table(), &stage = line.stage(),
                noted = line.onTable(line.since(verb).substr(1))](const Progress& progress) -> Job::Sequel {
                   return [noted, &stage, text = rank({stage.engine, stage.executor, table}, among, most, progress)] {
                       stage.document.note(noted);
                       stage.print(text);
                   };
               });
}

void rankSpecial(Line& line) {
    const std::size_t verb = line.place() - 1;
    const std::string name = line.next("a selection");
    const NamedSelection* named = line.table().findSelection(name);
    if (named == nullptr) {
        fail("{} has no selection {}", line.table().title, quotedName(name));
    }
    printRanking(line, verb, "Ranking columns",
                 [rows = named->rows()](const auto& means, auto among, std::size_t most, const Progress& progress) {
                     return reportOn(ranking::findSpecial(means, rows, among, progress), most);
                 });
}

void rankPlanes(Line& line) {
    const std::size_t verb = line.place() - 1;
    const std::optional<Expression> where = line.table().whereIn(line.readOption("of", "a selection"));
    printRanking(line, verb, "Ranking planes",
                 [where](const auto& means, auto among, std::size_t most, const Progress& progress) {
                     return reportOn(ranking::findPlanes(means, where, among, progress), most);
                 });
}

} // namespace

std::vector<Verb> rankingVerbs() {
    return {{"special", rankSpecial}, {"planes", rankPlanes}};
}

} // namespace milliard::script
