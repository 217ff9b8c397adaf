#include "core/script/workspace_file.h"

#include "core/document/views/view_reader.h"
#include "core/expr/compile.h"
#include "core/script/recipes.h"
#include "core/script/settings_words.h"
#include "core/script/text_file.h"
#include "core/script/workspace_format.h"

#include <algorithm>

namespace milliard::script {
namespace {

using Json = nlohmann::json;

/// Restores all that the sources still allow, and says what they do not.
class Restorer {
public:
    Restorer(const Json& json, std::filesystem::path folder, Cooked cooked)
        : m_json(json), m_folder(std::move(folder)), m_cooked(std::move(cooked)),
          m_loaded{.history = json.at("history"),
                   .layout = json.at("layout"),
                   .warnings = m_cooked.warnings,
                   .isWhole = m_cooked.hasAllEdits} {}

    LoadedWorkspace restore() {
        Workspace& workspace = m_loaded.workspace;
        workspace.lastId = m_json.at("lastId");
        for (const Json& table : m_json.at("tables")) {
            attempt("the table " + table.at("title").get<std::string>(), [&] { addTable(table); });
        }
        // Definitions and guests may use each other, so they come in rounds.
        while (addDefinitions(false)) {
            workspace.settleGuests();
        }
        addDefinitions(true);
        forEachTable([this](const Json& json, TableState& table) { finishTable(json, table); });
        workspace.settleGuests();
        forEachTable([](const Json& json, TableState& table) { styleGuests(json, table); });
        for (const Json& view : m_json.at("views")) {
            if (workspace.findTable(view.at("table")) != nullptr) {
                attempt("a view", [&] { addView(view); });
            }
        }
        return std::move(m_loaded);
    }

private:
    void attempt(const std::string& what, const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            m_loaded.warnings.push_back(fmt::format("{} was left out: {}", what, error.what()));
            m_loaded.isWhole = false;
        }
    }

    void forEachTable(const std::function<void(const Json&, TableState&)>& visit) {
        for (const Json& json : m_json["tables"]) {
            if (m_loaded.workspace.findTable(json["id"]) != nullptr) {
                visit(json, m_loaded.workspace.table(json["id"]));
            }
        }
    }

    template <class Id>
    Id newId(const Json& json) {
        const int id = json.at("id");
        if (id < 1 || id > m_loaded.workspace.lastId || !m_ids.insert(id).second) {
            fail("its id is wrong");
        }
        return Id{id};
    }

    void addTable(const Json& json) {
        const Engine::Opened& opened = m_cooked.tables.at(json.at("recipe").get<std::size_t>());
        if (!opened.table) {
            throw Error(opened.warnings.front());
        }
        TableState table{.id = newId<TableId>(json),
                         .table = opened.table,
                         .title = json["title"],
                         .warnings = opened.warnings,
                         .isUnlocked = json.at("unlocked")};
        const TableRef made = withoutEdits(opened.table);
        if (json.contains("link") &&
            (Derivation::of<Joining>(*made) != nullptr || Derivation::of<Matching>(*made) != nullptr)) {
            table.link = Link{json["link"].at("left"), json["link"].at("right")};
        }
        if (json.contains("chance")) {
            table.chance = m_cooked.tables.at(json["chance"].get<std::size_t>()).table;
        }
        if (json.contains("annexes")) {
            attempt("what was computed for " + table.title, [&] { addAnnexes(json["annexes"], table); });
        }
        m_loaded.workspace.tables.push_back(std::move(table));
    }

    void addAnnexes(const Json& recipe, TableState& table) const {
        const Engine::Opened& opened = m_cooked.tables.at(recipe.get<std::size_t>());
        const auto* hosting = opened.table ? Derivation::of<Hosting>(*opened.table) : nullptr;
        if (hosting == nullptr) {
            throw Error(opened.warnings.empty() ? "its recipe is wrong" : opened.warnings.front());
        }
        table.annexed = opened.table;
        table.annexes = hosting->guests;
        table.host({});
    }

    static void define(const Json& json, TableState& table) {
        const std::string name = json.at("name");
        const Scope scope = table.scope();
        if (std::ranges::count(scope.names(), name) > 0) {
            fail("its name is taken");
        }
        if (json.contains("expression")) {
            table.virtualColumns.push_back({name, scope.read(json["expression"].get<std::string>())});
            return;
        }
        const NamedSelection named{name,
                                   Selection(scope.read(json.at("condition").get<std::string>())),
                                   json.at("colour"),
                                   json.at("visible"),
                                   json.at("refines"),
                                   json.at("applied")};
        compileCondition(scope.resolve(named.rows()), scope.table());
        table.selections.push_back(named);
    }

    /// Adds those that can be evaluated by now, and returns whether there were any. In the last round it complains of
    /// the others.
    bool addDefinitions(bool isLast) {
        const std::size_t before = m_defined.size();
        forEachTable([&](const Json& json, TableState& table) {
            for (const char* kind : {"columns", "selections"}) {
                for (const Json& item : json.at(kind)) {
                    if (item.value("guest", false) || m_defined.contains(&item)) {
                        continue;
                    }
                    if (isLast) {
                        attempt(quotedName(item.at("name").get<std::string>()) + " of " + table.title,
                                [&] { define(item, table); });
                        continue;
                    }
                    try {
                        define(item, table);
                        m_defined.insert(&item);
                    } catch (const Error&) {
                        continue;
                    }
                }
            }
        });
        return m_defined.size() > before;
    }

    void finishTable(const Json& json, TableState& table) {
        const auto placeIn = [&](const char* kind) {
            return [&list = json[kind]](const auto& item) {
                return std::find_if(list.begin(), list.end(),
                                    [&](const Json& entry) { return entry["name"] == item.name; }) -
                       list.begin();
            };
        };
        std::ranges::stable_sort(table.virtualColumns, {}, placeIn("columns"));
        std::ranges::stable_sort(table.selections, {}, placeIn("selections"));
        const Scope scope = table.scope();
        if (json.contains("filter")) {
            attempt("the filter of " + table.title, [&] {
                const Expression condition =
                    scope.resolve(Expression::parse(json["filter"].at("condition").get<std::string>()));
                compileCondition(condition, scope.table());
                table.filter = Filter{condition, json["filter"].at("label")};
            });
        }
        for (const auto& format : json.at("formats").items()) {
            attempt("a format", [&] {
                Words words(format.value());
                table.looks[format.key()] = readLook(words, scope);
            });
        }
        attempt("the order of " + table.title, [&] {
            Words words(json.at("browse"));
            table.sheet = readSheet(words, scope);
        });
    }

    static void styleGuests(const Json& json, TableState& table) {
        for (const Json& item : json["selections"]) {
            if (const auto guest =
                    std::ranges::find(table.selections, item["name"].get<std::string>(), &NamedSelection::name);
                guest != table.selections.end()) {
                guest->colour = item.at("colour");
                guest->isVisible = item.at("visible");
            }
        }
    }

    void addView(const Json& json) {
        Workspace workspace = m_loaded.workspace;
        Words settings(json.at("settings"));
        const ViewKind& kind = readViewKind(settings);
        const auto readTable = [&]() -> const TableState& {
            return workspace.table(static_cast<TableId>(settings.whole("a table", 1, INT_MAX)));
        };
        ViewSettings& view =
            workspace.views.emplace_back(readView(settings, kind, workspace.table(json["table"]).scope(), readTable));
        if (view.sky.image) {
            view.sky.image->file = (m_folder / view.sky.image->file).lexically_normal();
        }
        view.id = newId<ViewId>(json);
        view.table = json["table"];
        workspace.check(view.table);
        Words ranges(json.at("look"));
        readRanges(ranges, view, m_loaded.navigation);
        m_loaded.workspace = std::move(workspace);
    }

    const Json& m_json;
    std::filesystem::path m_folder;
    Cooked m_cooked;
    LoadedWorkspace m_loaded;
    std::set<int> m_ids;
    std::set<const Json*> m_defined;
};

} // namespace

LoadedWorkspace loadWorkspace(const std::filesystem::path& file, Engine& engine, const Progress& progress) {
    try {
        const Json json = Json::parse(readTextFile(file));
        if (!json.is_object() || json.value("format", "") != workspaceFormat) {
            fail("{} is no workspace of Milliard's", file.string());
        }
        if (const int version = json.at("version"); version > workspaceVersion) {
            fail("{} is a workspace of version {}, and needs a newer Milliard; this one knows version {}",
                 file.string(), version, workspaceVersion);
        }
        return Restorer(json, workspaceFolder(file),
                        followRecipes(json.at("recipes"), workspaceFolder(file), engine, progress))
            .restore();
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        fail("{} is damaged, or is no workspace:{}", file.string(), cause.substr(cause.find(']') + 1));
    } catch (const std::out_of_range&) {
        fail("{} is damaged: it refers to a recipe that it lacks", file.string());
    }
}

} // namespace milliard::script
