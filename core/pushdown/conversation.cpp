#include "core/pushdown/conversation.h"

#include "core/base/overloaded.h"
#include "core/expr/compile.h"
#include "core/pushdown/limits.h"

namespace milliard::pushdown {

Conversation::Conversation(const Link& link, const TableInfo& table, std::optional<Expression> where,
                           ResultCache* memory, Progress progress)
    : m_link(link), m_table(table), m_where(std::move(where)), m_memory(memory), m_progress(std::move(progress)),
      m_dialect(link.dialect()) {
    if (m_where) {
        compileCondition(*m_where, m_table);
    }
}

DataType Conversation::typeOf(const Expression& number) const {
    return compileNumber(number, m_table)->type;
}

void Conversation::run(Select select, const RowSource::Consumer& consume) {
    if (m_where) {
        select.conditions.insert(select.conditions.begin(), m_dialect->where(*m_where));
    }
    const Statement statement = m_dialect->statement(select);
    if (statement.text.size() > limits::sqlBytes) {
        fail("in SQL this query would be longer than the limit of {} MiB", limits::sqlBytes >> 20);
    }
    auto toSkip = static_cast<std::size_t>(statement.skipped);
    const auto skipThenConsume = [&](std::size_t rows, std::span<const Chunk> columns) {
        const std::size_t skipped = std::min(toSkip, rows);
        toSkip -= skipped;
        std::vector<Chunk> rest;
        for (const Chunk& column : columns) {
            rest.push_back(column.part(skipped, rows - skipped));
        }
        if (skipped < rows) {
            consume(rows - skipped, rest);
        }
    };
    m_link.run(statement, skipThenConsume, Progress(m_progress.stopToken()));
}

std::vector<Row> Conversation::rowsOf(Select select) {
    std::vector<Row> found;
    run(std::move(select), [&](std::size_t rows, std::span<const Chunk> columns) {
        for (std::size_t row = 0; row < rows; ++row) {
            std::ranges::transform(columns, std::back_inserter(found.emplace_back()),
                                   [row](const Chunk& column) { return valueAt(column, row); });
        }
    });
    return found;
}

Row Conversation::totalsOf(Select select) {
    std::vector<Row> rows = rowsOf(std::move(select));
    if (rows.size() != 1) {
        fail("the server of {} sent {} rows where one was due", m_table.name, rows.size());
    }
    return std::move(rows[0]);
}

std::int64_t Conversation::countRows() {
    return m_memory != nullptr && !m_where ? m_table.rows : countKnown({});
}

std::int64_t Conversation::countKnown(const std::vector<Expression>& values) {
    if (const std::optional<std::int64_t> known = recallKnown(values)) {
        return *known;
    }
    Select select;
    const std::size_t all = select.add({Output::Kind::Count});
    const std::size_t known = select.add({Output::Kind::Count, {}, values});
    const Row totals = totalsOf(std::move(select));
    rememberKnown({}, asCount(totals[all]));
    rememberKnown(values, asCount(totals[known]));
    return asCount(totals[known]);
}

Digest Conversation::keyOf(const std::vector<Expression>& values) const {
    Digest key = Digest().with("known").with(m_where ? m_where->digest() : Digest());
    for (const Expression& value : values) {
        key = key.with(value.digest());
    }
    return key;
}

std::optional<std::int64_t> Conversation::recallKnown(const std::vector<Expression>& values) const {
    const auto count = m_memory != nullptr ? m_memory->find<const std::int64_t>(keyOf(values)) : nullptr;
    return count ? std::optional(*count) : std::nullopt;
}

void Conversation::rememberKnown(const std::vector<Expression>& values, std::int64_t count) {
    if (m_memory != nullptr) {
        m_memory->insert(keyOf(values), std::make_shared<std::int64_t>(count), 128);
    }
}

std::int64_t asCount(const Value& value) {
    const double count = toDouble(value);
    if (!(count >= 0 && count < 0x1p53)) {
        fail("the server sent {} as a count", toText(value));
    }
    return static_cast<std::int64_t>(count);
}

Value asType(const Value& value, DataType type) {
    const auto ofNumber = [type](auto number) -> Value {
        switch (type) {
        case DataType::Bool:
            return number != 0;
        case DataType::Float32:
            return static_cast<float>(number);
        case DataType::Float64:
            return static_cast<double>(number);
        case DataType::UInt64:
            return static_cast<std::uint64_t>(number);
        case DataType::String:
            fail("the server sent a number where text was due");
        default:
            return static_cast<std::int64_t>(number);
        }
    };
    const auto ofText = [type](const std::string& text) -> Value {
        if (type != DataType::String) {
            fail("the server sent text where a number was due");
        }
        return text;
    };
    return std::visit(Overloaded{[](Null) { return Value(); }, ofText, ofNumber}, value);
}

Expression isKnown(const Expression& value) {
    return Expression::call("not", {Expression::call("is null", {value})});
}

} // namespace milliard::pushdown
