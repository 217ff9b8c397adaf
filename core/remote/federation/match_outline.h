#pragma once

#include "core/query/syntax/tree.h"
#include "core/remote/federation/tuples.h"

namespace milliard::remote {

/// What the text of a query with XMATCH tells by itself. It points into the statement.
struct MatchOutline {
    /// Throws ExpressionError.
    explicit MatchOutline(const adql::Statement& statement);

    struct Table {
        const adql::FromItem* item = nullptr;
        /// Its argument of XMATCH.
        const adql::Term* mention = nullptr;

        adql::Name alias() const { return item->alias.value_or(item->path.back()); }
        bool isDropOut() const { return mention->name == "!"; }
    };

    const adql::Select* select = nullptr;
    /// In the order of FROM, but with the drop-outs last.
    std::vector<Table> tables;
    Threshold threshold;
    /// Of WHERE and ON, but for XMATCH itself.
    std::vector<const adql::Term*> conditions;

private:
    void addItem(const adql::FromItem& item);
    void addConditions(const adql::Term& condition);
    const adql::Term& takeMatch(std::size_t position);
    void addMention(const adql::Term& mention);
};

} // namespace milliard::remote
