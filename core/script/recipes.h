#pragma once

#include "core/document/document.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>

namespace milliard::script {

// The part of a workspace file that says how each snapshot is come by. A recipe refers to earlier ones by their places.

class RecipeWriter {
public:
    /// Paths are written relative to `folder`.
    RecipeWriter(const Document& document, std::filesystem::path folder)
        : m_document(document), m_folder(std::move(folder)) {}

    /// The place of the table's recipe, which is added with all that it needs.
    std::size_t refer(const TableRef& table);
    const nlohmann::json& recipes() const { return m_recipes; }

private:
    void addSource(const TableRef& table);

    const Document& m_document;
    std::filesystem::path m_folder;
    nlohmann::json m_recipes = nlohmann::json::array();
    std::map<TableRef, std::size_t> m_places;
    /// The edits that sources hold by now, other than the last of each, and the states before them.
    std::set<TableRef> m_overwritten;
    /// The edits of a save that is under way, with the time that their source has once it holds them.
    std::map<TableRef, std::int64_t> m_pending;
};

struct Cooked {
    /// In the order of the recipes. Where one could not be followed the table is null, and its warning says why.
    std::vector<Engine::Opened> tables;
    std::vector<std::string> warnings;
    bool hasAllEdits = true;
};

/// Blocks. Throws Cancelled, and nlohmann's exceptions.
Cooked followRecipes(const nlohmann::json& recipes, const std::filesystem::path& folder, Engine& engine,
                     const Progress& progress);

} // namespace milliard::script
