#include "core/script/manual.h"

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/expr/function.h"

#include <QDir>
#include <QFile>

#include "core/base/error.h"
#include <algorithm>

namespace milliard::script {

const std::vector<ManualPage>& manualPages() {
    static const std::vector<ManualPage> pages = [] {
        QStringList files{"window.md",      "views.md",     "workbench.md", "scripts.md",
                          "expressions.md", "functions.md", "cli.md"};
        files += QDir(":/docs").entryList({"*.md"});
        files.removeDuplicates();
        std::vector<ManualPage> all;
        for (const QString& name : std::as_const(files)) {
            QFile file(":/docs/" + name);
            const std::string text = name == "functions.md"       ? functionsPage()
                                     : file.open(QFile::ReadOnly) ? file.readAll().toStdString()
                                                                  : "# \n";
            all.push_back({name.chopped(3).toStdString(), text.substr(2, text.find('\n') - 2), text});
        }
        return all;
    }();
    return pages;
}

std::string functionsPage() {
    std::string page = "# Functions\n\nThese can be used in any [expression](expressions.md). Sky positions are in "
                       "degrees.\n\n| Function | Gives |\n|---|---|\n";
    for (const Function& function : allFunctions()) {
        page += function.usage.empty() ? "" : fmt::format("| `{}` | {} |\n", function.usage, function.help);
    }
    return page;
}

std::string helpOn(std::string_view topic) {
    const std::string name = lowered(trimmed(topic));
    TextTable contents;
    std::string found;
    for (const ManualPage& page : manualPages()) {
        if (page.name == name) {
            return page.markdown;
        }
        contents.push_back({"  " + page.name, page.title});
        for (std::string_view rest =
                 page.name == "scripts" || page.name == "functions" ? std::string_view(page.markdown) : "";
             !rest.empty();) {
            const std::string_view row = takeUntil(rest, '\n');
            const std::string start = "| `" + name;
            if (!name.empty() && row.starts_with(start) &&
                std::string_view(" (`").find(row[start.size()]) != std::string_view::npos) {
                found += std::string(row) + '\n';
            }
        }
    }
    if (!name.empty() && found.empty()) {
        fail("there is no page, command or function '{}'; plain 'help' lists the pages", shortened(name));
    }
    return name.empty() ? "'help' takes the name of a command, a function, or one of these pages:\n" +
                              alignedText(contents, "<<")
                        : found;
}

} // namespace milliard::script
