#include "core/script/recipes.h"

#include "core/engine/derivation_json.h"
#include "core/engine/local_snapshot.h"
#include "core/formats/source.h"

namespace milliard::script {
namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

TableRef beforeEdit(const TableRef& table) {
    const auto* editing = Derivation::of<Editing>(*table);
    return editing != nullptr ? editing->table : nullptr;
}

/// The address of a server stays as it is.
Source withPath(Source source, const std::function<fs::path(const fs::path&)>& change) {
    const std::string prefix = source.scheme() == "sqlite" ? "sqlite:" : "";
    if (source.scheme().empty() || !prefix.empty()) {
        source.file = prefix + change(source.file.native().substr(prefix.size())).native();
    }
    return source;
}

bool hasChanged(const Json& recipe, const TableSnapshot& source) {
    const FileStamp stamp = source.stamp();
    const bool isAsItWas =
        stamp == FileStamp{recipe.at("bytes"), recipe.at("modified")} && source.info().rows == recipe.at("rows");
    return !isAsItWas && recipe.value("saving", Json()) != stamp.modified;
}

/// Setting a cell or a label twice does no harm, but `set x x+1` and `append` must not be made again.
void checkRepeatable(const Derivation& derivation) {
    const Edit& edit = std::get<Editing>(derivation.how).edit;
    if (std::holds_alternative<ColumnEdit>(edit) || std::holds_alternative<NewRows>(edit)) {
        fail("it sets a column or appends rows, and the file that has changed may hold that already");
    }
}

Engine::Opened openSource(const Json& recipe, const fs::path& folder, Engine& engine,
                          std::vector<std::string>& warnings, const Progress& progress) {
    Source source{recipe.at("file").get<std::string>(), {}, ReadOptions::parse(recipe.value("options", ""))};
    if (recipe.contains("table")) {
        source.table = recipe["table"].get<std::string>();
    }
    source = withPath(source, [&](const fs::path& path) { return (folder / path).lexically_normal(); });
    Engine::Opened opened = engine.openFirst(source.text(), progress);
    if (hasChanged(recipe, *opened.table)) {
        opened.warnings.push_back(
            warnings.emplace_back(source.name() + " has changed since the workspace was saved. Selections and tables "
                                                  "made from it may differ, and unsaved edits go by row number"));
    } else if (recipe.value("overwritten", false)) {
        opened.warnings.push_back(
            warnings.emplace_back("the workspace used " + source.name() +
                                  " as it was before some edits were saved into it, and now has those edits too"));
    }
    return opened;
}

/// Labels stay as they were for as long as the cache has them, unless somebody else has changed a file.
Engine::Opened learnAgain(const Json& recipe, Derivation derivation, bool hasAnySourceChanged, Engine& engine,
                          std::vector<std::string>& warnings, const Progress& progress) {
    if (!hasAnySourceChanged) {
        std::get<Learning>(derivation.how).madeBefore = Digest{recipe.at("made").at(0), recipe["made"].at(1)};
    }
    Engine::Opened made = engine.derive(derivation, progress);
    if (const std::string& summary = made.table->info().description; recipe.at("summary") != summary) {
        warnings.push_back(fmt::format("a column had to be learnt again, and has changed. Before: {} Now: {}",
                                       recipe["summary"].get<std::string>(), summary));
    }
    return made;
}

} // namespace

std::size_t RecipeWriter::refer(const TableRef& table) {
    if (const TableRef root = withoutEdits(table); root->derivation() == nullptr && !m_places.contains(root)) {
        addSource(root);
    }
    // Edits come in chains too long for recursion.
    std::vector<TableRef> missing;
    TableRef known = table;
    for (; known && !m_places.contains(known); known = beforeEdit(known)) {
        missing.push_back(known);
    }
    if (m_overwritten.contains(known)) {
        m_recipes[m_places[known]]["overwritten"] = true;
    }
    std::ranges::reverse(missing);
    for (const TableRef& next : missing) {
        Json recipe = toJson(*next->derivation(), [this](const TableRef& used) {
            return m_places.contains(used) && !m_overwritten.contains(used) ? m_places[used] : refer(used);
        });
        if (Derivation::of<Learning>(*next) != nullptr) {
            const Digest content = LocalSnapshot::of(next).content();
            recipe["made"] = {content.low, content.high};
            recipe["summary"] = next->info().description;
        }
        if (m_pending.contains(next)) {
            recipe["saving"] = m_pending[next];
        }
        m_places[next] = m_recipes.size();
        m_recipes.push_back(std::move(recipe));
    }
    return m_places[table];
}

void RecipeWriter::addSource(const TableRef& table) {
    const Saves saves = m_document.savesOf(table);
    const Source source = withPath(Source::parse(table->source()).absolute(),
                                   [this](const fs::path& path) { return path.lexically_proximate(m_folder); });
    Json recipe{{"kind", "source"},           {"file", source.file.native()},     {"options", source.options.text()},
                {"bytes", saves.stamp.bytes}, {"modified", saves.stamp.modified}, {"rows", saves.table->info().rows}};
    if (source.table) {
        recipe["table"] = *source.table;
    }
    for (TableRef state = saves.table; state; state = beforeEdit(state)) {
        m_places[state] = m_recipes.size();
        m_overwritten.insert(beforeEdit(state));
    }
    m_overwritten.erase(nullptr);
    for (TableRef state = saves.pending; state; state = beforeEdit(state)) {
        recipe["saving"] = m_pending[state] = saves.pendingTime;
    }
    m_recipes.push_back(std::move(recipe));
}

Cooked followRecipes(const Json& recipes, const fs::path& folder, Engine& engine, const Progress& progress) {
    Cooked cooked;
    std::set<Digest> changedSources;
    const auto lookUp = [&](const Json& place) {
        const Engine::Opened& used = cooked.tables.at(place.get<std::size_t>());
        return used.table ? used.table : throw Error(used.warnings.front());
    };
    const double share = 1 / static_cast<double>(recipes.size());
    for (const Json& recipe : recipes) {
        const double done = share * static_cast<double>(cooked.tables.size());
        progress.report(done);
        const bool isEdit = recipe.at("kind") == "edit";
        Engine::Opened made = isEdit ? cooked.tables.at(recipe.at("table").get<std::size_t>()) : Engine::Opened();
        try {
            if (recipe["kind"] == "source") {
                made = openSource(recipe, folder, engine, cooked.warnings, progress.part(done, done + share));
                if (hasChanged(recipe, *made.table)) {
                    changedSources.insert(made.table->identity());
                }
            } else if (recipe["kind"] == "learn") {
                made = learnAgain(recipe, derivationFrom(recipe, lookUp), !changedSources.empty(), engine,
                                  cooked.warnings, progress.part(done, done + share));
            } else if (!isEdit) {
                made = engine.derive(derivationFrom(recipe, lookUp), progress.part(done, done + share));
            } else if (made.table && recipe.value("saving", Json()) != made.table->stamp().modified) {
                const Derivation edit = derivationFrom(recipe, lookUp);
                if (changedSources.contains(made.table->identity())) {
                    checkRepeatable(edit);
                }
                made.table = engine.derive(edit, progress.part(done, done + share)).table;
            }
        } catch (const Error& error) {
            made.warnings.emplace_back(error.what());
            if (isEdit && std::exchange(cooked.hasAllEdits, false)) {
                cooked.warnings.push_back(fmt::format("an edit was left out: {}", error.what()));
            }
        }
        cooked.tables.push_back(std::move(made));
    }
    return cooked;
}

} // namespace milliard::script
