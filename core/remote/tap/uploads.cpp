#include "core/remote/tap/uploads.h"

#include "core/base/text.h"
#include "core/engine/queried_rows.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>
#include <set>

namespace milliard::remote {
namespace {

/// Its origin and its header stay here, since they may tell of the user's files.
class UploadedRows : public QueriedRows {
public:
    UploadedRows(Engine& engine, const std::string& name, const Extract& extract, const Progress& progress)
        : QueriedRows(engine, extract.table, Scope(extract.table->info()), {extract.columns, extract.where}, progress) {
        labels() = {name, info().rows, info().columns};
    }
};

bool mayUseAllColumns(std::span<const adql::Token> tokens) {
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at].is("NATURAL") || (tokens[at - 1].is("*") && (tokens[at].is("FROM") || tokens[at].is(",")))) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<Offer> offersOf(std::span<const TableState> tables) {
    std::vector<Offer> offers;
    for (const TableState& table : tables) {
        offers.push_back({table.title, table.extract({})});
    }
    return offers;
}

std::vector<TapQuery::Upload> uploadsFor(Engine& engine, std::string_view adql, std::span<const Offer> offers,
                                         const Progress& progress) {
    std::vector<adql::Token> tokens = adql::tokenise(adql);
    std::erase_if(tokens, [](const adql::Token& token) { return token.kind == adql::Token::Kind::Comment; });
    std::set<std::string> words;
    std::set<std::string> names;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        words.insert(lowered(tokens[at].text));
        if (at >= 2 && tokens[at - 1].is(".") && equalIgnoringCase(tokens[at - 2].text, "TAP_UPLOAD")) {
            names.insert(lowered(tokens[at].text));
        }
    }

    std::vector<TapQuery::Upload> uploads;
    for (const std::string& name : names) {
        const auto offer = std::ranges::find(offers, name, [](const Offer& each) { return lowered(each.name); });
        if (offer == offers.end()) {
            fail("the query uses TAP_UPLOAD.{0}, and there is no table {0} to upload", name);
        }
        Extract rows = offer->rows;
        const auto isUnused = [&](const Definition& column) { return !words.contains(lowered(column.name)); };
        if (!mayUseAllColumns(tokens) && !std::ranges::all_of(rows.columns, isUnused)) {
            std::erase_if(rows.columns, isUnused);
        }
        uploads.push_back({name, std::make_shared<UploadedRows>(engine, name, rows, progress)});
    }
    return uploads;
}

} // namespace milliard::remote
