#include "tests/support/queries.h"

#include "tests/support/properties.h"

#include <thread>

namespace milliard::test {

Query QueriedTable::query(Request request, std::string_view where) const {
    return {m_table, where.empty() ? std::nullopt : std::optional(resolved(where)), std::move(request)};
}

Answer QueriedTable::watch(Request request, std::string_view where) {
    Query watched = query(std::move(request), where);
    watched.watching = m_watch.get_token();
    Answer answer = m_engine.await(watched);
    waitUntilIdle();
    return answer;
}

void QueriedTable::waitUntilIdle() const {
    while (!m_engine.indexing().isIdle) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
}

Answer QueriedTable::scan(Request request, std::string_view where) {
    Query plain = query(std::move(request), where);
    plain.mayReuse = false;
    return m_engine.await(plain);
}

bool QueriedTable::matchesScan(const Answer& answer, const GridRequest& request, std::string_view where) {
    return areEqual(*answer.as<Grid>(), *scan(request, where).as<Grid>());
}

bool areEqual(const Grid& a, const Grid& b) {
    const auto areAlike = [](const GridLayer& left, const GridLayer& right) {
        return std::ranges::equal(left.values, right.values,
                                  [](double x, double y) { return x == y || isClose(x, y, 1e-12, 100); });
    };
    return a.inside == b.inside && a.outside == b.outside && a.null == b.null &&
           std::ranges::equal(a.layers, b.layers, areAlike);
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
