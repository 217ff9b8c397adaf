#include "core/script/workspace_file.h"

#include "core/base/limits.h"
#include "core/formats/json_text.h"
#include "core/script/recipes.h"
#include "core/script/text_file.h"
#include "core/script/workspace_format.h"

namespace milliard::script {
namespace {

using Json = nlohmann::json;

Json jsonOf(const TableState& table, RecipeWriter& recipes) {
    Json json{{"id", table.id},
              {"title", table.title},
              {"recipe", recipes.refer(table.stored)},
              {"unlocked", table.isUnlocked},
              {"browse", table.sheet.script()},
              {"columns", Json::array()},
              {"selections", Json::array()},
              {"formats", Json::object()}};
    for (const Definition& column : table.virtualColumns) {
        json["columns"].push_back({{"name", column.name}, {"expression", column.expression.text()}});
    }
    for (const NamedSelection& named : table.selections) {
        json["selections"].push_back({{"name", named.name},
                                      {"condition", named.selection.condition().text()},
                                      {"colour", named.colour},
                                      {"visible", named.isVisible},
                                      {"refines", named.refines},
                                      {"applied", named.isApplied},
                                      {"guest", named.isGuest}});
    }
    for (const auto& [name, look] : table.looks) {
        json["formats"][name] = look.script();
    }
    if (table.filter) {
        json["filter"] = {{"condition", table.filter->condition.text()}, {"label", table.filter->label}};
    }
    if (table.link) {
        json["link"] = {{"left", table.link->left}, {"right", table.link->right}};
    }
    if (table.annexed) {
        json["annexes"] = recipes.refer(table.annexed);
    }
    if (table.chance) {
        json["chance"] = recipes.refer(table.chance);
    }
    return json;
}

/// Long lists of rows soon make one that no workspace file could hold.
std::vector<std::string> historyToKeep(const Document& document) {
    constexpr std::size_t mostBytes = limits::scriptBytes / 8;
    std::size_t bytes = 0;
    for (const Document::Step& step : std::span(document.steps()).first(document.presentStep() + 1)) {
        for (const std::string& line : step.lines) {
            bytes += line.size();
        }
    }
    return bytes <= mostBytes ? document.script()
                              : std::vector<std::string>{"# The history up to here was too long to be kept."};
}

} // namespace

void saveWorkspace(const Document& document, const Layout& layout, const std::filesystem::path& file,
                   AtomicFile::Flush flush) {
    const Workspace& workspace = document.steps()[document.presentStep()].result;
    RecipeWriter recipes(document, workspaceFolder(file));
    Json json{{"format", workspaceFormat},  {"version", workspaceVersion},
              {"lastId", workspace.lastId}, {"history", historyToKeep(document)},
              {"layout", layout},           {"tables", Json::array()},
              {"views", Json::array()}};
    for (const TableState& table : workspace.tables) {
        json["tables"].push_back(jsonOf(table, recipes));
    }
    for (ViewSettings view : workspace.views) {
        if (view.sky.image) {
            view.sky.image->file = view.sky.image->file.lexically_proximate(workspaceFolder(file));
        }
        json["views"].push_back({{"id", view.id},
                                 {"table", view.table},
                                 {"settings", view.script()},
                                 {"look", document.navigation().script(view)}});
    }
    json["recipes"] = recipes.recipes();
    writeTextFile(file, jsonText(json, 1) + '\n', flush);
}

} // namespace milliard::script
