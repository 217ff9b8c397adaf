#include "core/insight/check/remedies.h"
#include "core/script/line.h"

namespace milliard::script {

// The verbs of the data check.

namespace {

void runAfterChecking(Line& line, std::string label, std::function<Command(const Progress&)> make) {
    line.later(std::move(label),
               [&stage = line.stage(), make = std::move(make)](const Progress& progress) -> Job::Sequel {
                   return [&stage, command = make(progress)] { stage.document.run(command); };
               });
}

void selectNumberedFinding(Line& line) {
    const std::int64_t number = line.whole("the number of a finding", 1, INT32_MAX);
    runAfterChecking(line, "Checking",
                     [&engine = line.stage().engine, table = line.table(), number](const Progress& progress) {
                         const checking::Findings found = checking::checkTable(engine, table, progress.part(0, 0.8));
                         if (number > std::ssize(found.each)) {
                             fail("there is no finding {}: the check has {}", number, found.tally());
                         }
                         return checking::selectFinding(engine, table, found.each[number - 1], progress.part(0.8, 1));
                     });
}

void nullifyAllSentinels(Line& line) {
    line.later("Checking", [&stage = line.stage(), table = line.table()](const Progress& progress) -> Job::Sequel {
        const std::vector<checking::Sentinel> sentinels =
            checking::sentinelsAmong(checking::checkTable(stage.engine, table, progress.part(0, 0.9)).each);
        if (sentinels.empty()) {
            return [&stage] { stage.inform("no sentinel was found"); };
        }
        return [&stage, command = checking::nullify(stage.engine, table, sentinels, progress.part(0.9, 1))] {
            stage.document.run(command);
        };
    });
}

void printFindings(Line& line) {
    line.later("Checking",
               [&stage = line.stage(), table = line.table(),
                noted = line.onTable("check")](const Progress& progress) -> Job::Sequel {
                   return [&stage, noted, text = checking::checkTable(stage.engine, table, progress).text()] {
                       stage.document.note(noted);
                       stage.print(text);
                   };
               });
}

void checkData(Line& line) {
    (line.take("select") ? selectNumberedFinding : line.take("nullify") ? nullifyAllSentinels : printFindings)(line);
}

void nullifyValues(Line& line) {
    std::vector<checking::Sentinel> sentinels;
    while (sentinels.empty() || line.take(",")) {
        std::string column = line.readColumn();
        sentinels.push_back({std::move(column), line.readExpression("a value")});
    }
    runAfterChecking(line, "Making nulls",
                     [&engine = line.stage().engine, table = line.table(), sentinels](const Progress& progress) {
                         return checking::nullify(engine, table, sentinels, progress);
                     });
}

void selectRepeatedKeys(Line& line) {
    const std::string name = line.next("a name");
    const Expression key = line.readExpression();
    runAfterChecking(line, "Finding duplicates",
                     [&engine = line.stage().engine, table = line.table(), name, key](const Progress& progress) {
                         return checking::selectDuplicates(engine, table, name, key, progress);
                     });
}

} // namespace

std::vector<Verb> checkingVerbs() {
    return {{"check", checkData}, {"nullify", nullifyValues}, {"duplicates", selectRepeatedKeys}};
}

} // namespace milliard::script
