#include "widgets/session/held_queries.h"

#include <algorithm>

namespace milliard {
namespace {

/// It reads the whole table, and not only its first rows or what is known already.
bool isCostly(const Query& query) {
    const auto* summary = std::get_if<SummaryRequest>(&query.request);
    const auto* page = std::get_if<PageRequest>(&query.request);
    return query.where || !(std::holds_alternative<ProfileRequest>(query.request) ||
                            std::holds_alternative<SketchRequest>(query.request) ||
                            std::holds_alternative<RowsRequest>(query.request) || (page != nullptr && !page->order) ||
                            (summary != nullptr && summary->expressions.empty()));
}

} // namespace

bool HeldQueries::mustWait(std::span<const Query> queries) const {
    return m_isHolding && std::ranges::any_of(queries, [](const Query& query) {
               return query.table->abilities().answersOnRequest && isCostly(query);
           });
}

void HeldQueries::note(const QObject* asker, bool isWaiting) {
    if (isWaiting ? m_askers.insert(asker).second : m_askers.erase(asker) > 0) {
        emit changed();
    }
}

void HeldQueries::release() {
    m_isHolding = false;
    emit released();
}

} // namespace milliard
