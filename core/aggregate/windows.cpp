#include "core/aggregate/windows.h"

#include "core/base/overloaded.h"
#include "core/expr/compile.h"

namespace milliard {
namespace {

/// The first window of a stream is planned for this many rows, unless it ends before they are sampled.
constexpr std::int64_t guessedRows = 1 << 22;

long double exactNumber(const Value& value) {
    return std::visit(Overloaded{[](Null) { return 0.0L; }, [](const std::string&) { return 0.0L; },
                                 [](auto number) { return static_cast<long double>(number); }},
                      value);
}

} // namespace

bool isEarlier(const Value& a, const Value& b) {
    return exactNumber(a) < exactNumber(b);
}

std::size_t endOfRun(const Chunk& values, std::size_t first) {
    std::size_t end = first + 1;
    if (values.isNull(first)) {
        while (end < values.size && values.isNull(end)) {
            ++end;
        }
        return end;
    }
    return visitType(values.type, [&]<class T>(T) {
        const std::span<const T> all = values.values<T>();
        while (end < all.size() && all[end] == all[first] && (values.nulls == nullptr || values.nulls[end] == 0)) {
            ++end;
        }
        return end;
    });
}

Windows::Windows(AggregateRequest request, std::optional<Expression> window, const TableInfo& table,
                 double stallSeconds, Listener listener)
    : m_request(std::move(request)), m_window(std::move(window)), m_stallSeconds(stallSeconds),
      m_listener(std::move(listener)), m_aggregator(aggregatorFor(table)) {}

std::unique_ptr<Aggregator> Windows::aggregatorFor(const TableInfo& table) const {
    if (m_window) {
        compileNumber(*m_window, table);
    }
    return std::make_unique<Aggregator>(
        m_request, table,
        Aggregator::Setting{.rows = guessedRows, .stallSeconds = m_window ? m_stallSeconds : HUGE_VAL});
}

std::vector<Expression> Windows::inputs() const {
    std::vector<Expression> inputs = m_aggregator->inputs();
    if (m_window) {
        inputs.push_back(*m_window);
    }
    return inputs;
}

void Windows::add(std::span<const Chunk> values) {
    if (!m_window) {
        m_aggregator->add(values, 0);
        return;
    }
    std::vector<Chunk> run(values.size() - 1);
    for (std::size_t first = 0, end = 0; first < values.back().size; first = end) {
        end = endOfRun(values.back(), first);
        const Value window = valueAt(values.back(), first);
        const bool isOpen = m_open != Value();
        if (window == Value() || (isOpen && isEarlier(window, m_open))) {
            (window == Value() ? m_leftOut.unplaced : m_leftOut.late) += static_cast<std::int64_t>(end - first);
            continue;
        }
        if (isOpen && isEarlier(m_open, window)) {
            m_listener(m_open, m_aggregator->endWindow());
        }
        m_open = window;
        std::ranges::transform(values.first(run.size()), run.begin(),
                               [&](const Chunk& chunk) { return chunk.part(first, end - first); });
        m_aggregator->add(run, 0);
    }
}

void Windows::retype(const TableInfo& table) {
    std::unique_ptr<Aggregator> wider = aggregatorFor(table);
    wider->takeOver(*m_aggregator);
    m_aggregator = std::move(wider);
}

void Windows::showSoFar() {
    if (!m_window || m_open != Value()) {
        m_listener(m_open, m_aggregator->result());
    }
}

} // namespace milliard
