#include "core/script/line.h"

#include "core/base/text.h"

#include <algorithm>

namespace milliard::script {

void Line::readSubject() {
    if (take("table")) {
        m_interpreter.m_table = readTable().id;
    }
    if (take("view")) {
        const ViewSettings* named = document().workspace().findView(ViewId{readId("a view's number")});
        if (named == nullptr) {
            fail("there is no view{}; 'list' shows those that there are", since(place() - 1));
        }
        m_namesView = true;
        m_interpreter.m_view = named->id;
        m_interpreter.m_table = named->table;
    }
}

int Line::readId(std::string_view what) {
    const std::string name = next(what);
    if (const auto alias = m_interpreter.m_aliases.find(name); alias != m_interpreter.m_aliases.end()) {
        return alias->second;
    }
    const std::vector<TableState>& tables = document().workspace().tables;
    const std::optional<int> number = numberIn<int>(name);
    if (!number && std::ranges::count(tables, name, &TableState::title) > 1) {
        fail("several tables are named {}; give one's number, which 'list' shows", name);
    }
    const auto titled = std::ranges::find(tables, name, &TableState::title);
    return number.value_or(titled != tables.end() ? static_cast<int>(titled->id) : 0);
}

const TableState& Line::readTable() {
    const TableState* named = document().workspace().findTable(TableId{readId("a table's number or name")});
    if (named == nullptr) {
        fail("there is no table{}; 'list' shows those that there are", since(place() - 1));
    }
    return *named;
}

const TableState& Line::table() const {
    const Workspace& workspace = document().workspace();
    const TableState* state = workspace.findTable(m_interpreter.m_table);
    if (workspace.tables.empty()) {
        fail("there is no open table");
    }
    if (state == nullptr && workspace.tables.size() > 1) {
        fail("write which table is meant, as in: table {} …", static_cast<int>(workspace.tables[0].id));
    }
    return state != nullptr ? *state : workspace.tables[0];
}

const ViewSettings& Line::view() const {
    const std::vector<ViewSettings>& views = document().workspace().views;
    if (const ViewSettings* settings = document().workspace().findView(m_interpreter.m_view);
        settings != nullptr && settings->table == table().id) {
        return *settings;
    }
    const auto first = std::ranges::find(views, table().id, &ViewSettings::table);
    if (first == views.end()) {
        fail("the table {} has no view", table().title);
    }
    return *first;
}

std::string Line::readColumn() {
    std::string name = next("a column");
    const Scope scope = table().scope();
    if (std::ranges::count(scope.names(), name) > 0) {
        return name;
    }
    const Expression named = readTyped(scope, name);
    if (named.kind() != Expression::Kind::Name) {
        fail("expected a column, and not the expression {}", name);
    }
    return named.name();
}

void Line::checkReplacing(const std::filesystem::path& file) {
    if (std::error_code ignored; !take("force") && !stage().mayReplace && std::filesystem::exists(file, ignored)) {
        fail("{} exists; end the line with 'force' to replace it", file.string());
    }
}

std::string Line::onTable(const std::string& words) const {
    return fmt::format("table {} {}", static_cast<int>(table().id), words);
}

void Line::run(const Command& command) {
    finish();
    document().run(command);
}

void Line::later(std::string label, Job::Work work) {
    finish();
    m_job = {std::move(label), std::move(work)};
}

void Line::draw(Figure figure) {
    finish();
    m_job.figure = std::move(figure);
}

std::function<void(const Command&)> Line::readAlias() {
    return [&script = m_interpreter, alias = readOption("as", "a name or a number")](const Command& command) {
        const Workspace& workspace = script.m_stage.document.workspace();
        const std::size_t tablesBefore = workspace.tables.size();
        script.m_stage.document.run(command);
        const bool isTable = workspace.tables.size() > tablesBefore;
        script.m_table = isTable ? workspace.tables.back().id : workspace.views.back().table;
        script.m_view = isTable ? ViewId{} : workspace.views.back().id;
        script.m_aliases[alias] = isTable ? static_cast<int>(script.m_table) : static_cast<int>(script.m_view);
    };
}

} // namespace milliard::script
