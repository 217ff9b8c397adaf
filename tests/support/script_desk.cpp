#include "tests/support/script_desk.h"

#include "core/document/cell_format.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace milliard::test {

ScriptDesk::ScriptDesk(const Folder& folder) {
    std::filesystem::current_path(folder / "");
    stage.warn = [this](const std::string& warning) { warnings += warning + '\n'; };
}

ScriptDesk::~ScriptDesk() {
    std::error_code ignored;
    std::filesystem::current_path(m_earlierFolder, ignored);
}

std::string ScriptDesk::run(std::string_view lines) {
    QString printed;
    stage.print = [&printed](const std::string& text) { printed += QString::fromStdString(text); };
    for (const std::string& line : script::linesOfScript(lines)) {
        if (const script::Job job = m_interpreter.start(line); job.work) {
            job.work({})();
        }
    }
    return printed.replace(QRegularExpression(" +"), " ").toStdString();
}

std::string ScriptDesk::valuesOf(const TableState& table, const Expression& expression) {
    const ColumnInfo column = table.scope().describe(expression);
    std::string text;
    engine.await(
        {table.table, table.where(), RowsRequest{{table.scope().resolve(expression)}}}, {}, [&](const Batch& batch) {
            for (std::size_t row = 0; row < batch.rows; ++row) {
                text += (text.empty() ? "" : " ") + exactText(batch.columns[0], row, column, column.valuesPerRow());
            }
        });
    return text;
}

std::string ScriptDesk::values(std::string_view title, std::string_view expression) {
    const std::vector<TableState>& tables = document.workspace().tables;
    const TableState& table = tables.at(std::ranges::find(tables, title, &TableState::title) - tables.begin());
    return valuesOf(table, table.scope().read(expression));
}

std::string ScriptDesk::state() {
    std::string text;
    for (const TableState& table : document.workspace().tables) {
        text += fmt::format("{}: {} rows, unlocked {}, chance {},{}\n", table.title, table.info().rows,
                            table.isUnlocked, table.chance ? table.chance->info().rows : -1, table.sheet.script());
        for (const std::string& name : table.scope().names()) {
            const ColumnInfo column = table.scope().describe(Expression::named(name));
            text += fmt::format(" {} [{}]{} {}\n", name, column.unit, table.lookOf(name).script(),
                                std::hash<std::string>()(valuesOf(table, Expression::named(name))));
        }
        for (const NamedSelection& named : table.selections) {
            text += fmt::format(" {} {:x} {} {}\n", named.name, named.colour, named.isVisible, named.rows().text());
        }
        for (const HeaderEntry& entry : table.info().header) {
            text += fmt::format(" {} = {}\n", entry.key, entry.value);
        }
    }
    for (const ViewSettings& view : document.workspace().views) {
        text += view.script() + document.navigation().script(view) + '\n';
    }
    return text;
}

} // namespace milliard::test
