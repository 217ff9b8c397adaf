#include "tests/support/queries.h"

namespace milliard::test {

Query QueriedTable::query(Request request, std::string_view where) const {
    return {m_table, where.empty() ? std::nullopt : std::optional(resolved(where)), std::move(request)};
}

std::string QueriedTable::valuesOf(const RowsRequest& request, std::string_view where) {
    std::string text;
    m_engine.await(query(request, where), {}, [&](const Batch& batch) {
        for (std::size_t index = 0; index < batch.columns[0].size; ++index) {
            text += " " + toText(valueAt(batch.columns[0], index));
        }
    });
    return text.erase(0, 1);
}

} // namespace milliard::test
