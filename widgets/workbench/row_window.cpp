#include "widgets/workbench/row_window.h"

#include "core/document/cell_format.h"
#include "widgets/look/wording.h"

namespace milliard {

Query RowWindow::queryFor(PageRequest request) const {
    request.order = m_subject.order;
    return {m_subject.table, m_subject.where, std::move(request)};
}

void RowWindow::want(Subject subject, std::span<const SheetColumn* const> columns, std::int64_t first,
                     std::int64_t count) {
    m_subject = std::move(subject);
    if (isOutdated()) {
        m_reader.stop();
        m_counter.ask({queryFor({})}, [this, key = queryFor({}).key()](const Answers& answers) {
            if (answers.isSuperseded) {
                return;
            }
            m_error = answers.error;
            m_countedKey = key;
            m_total = m_error.empty() ? answers.each[0].as<Page>()->total : 0;
            m_onChange();
        });
        return;
    }
    m_counter.stop();
    if (m_locating) {
        std::exchange(m_locating, {})();
    }

    // Whole blocks, so that a step or two of scrolling needs no question.
    constexpr std::int64_t block = 64;
    PageRequest request{.first = std::max<std::int64_t>(first / block - 1, 0) * block,
                        .count = (count / block + 4) * block};
    std::map<Digest, std::size_t> places;
    for (const SheetColumn* column : columns) {
        for (const Expression& expression : column->expressions()) {
            if (places.emplace(expression.digest(), places.size()).second) {
                request.expressions.push_back(expression);
            }
        }
    }
    m_reader.ask({queryFor(request)}, [this, places](const Answers& answers) {
        m_error = answers.error;
        m_page = m_error.empty() ? answers.each[0].as<Page>() : nullptr;
        m_places = places;
        m_onChange();
    });
}

void RowWindow::stop() {
    for (Asker* asker : {&m_counter, &m_reader, &m_locator}) {
        asker->stop();
    }
}

void RowWindow::clear() {
    stop();
    m_subject = {};
    m_countedKey = {};
    m_total = 0;
    m_page.reset();
    m_locating = {};
    m_error.clear();
}

void RowWindow::locate(std::int64_t row, std::function<void(std::optional<std::int64_t>)> found) {
    m_locator.stop();
    m_locating = [this, row, found = std::move(found)] {
        m_locator.ask({queryFor({.located = row})}, [found](const Answers& answers) {
            found(answers.error.empty() ? answers.each[0].as<Page>()->place : std::nullopt);
        });
    };
    if (m_subject.table && !isOutdated()) {
        std::exchange(m_locating, {})();
    }
}

std::optional<std::int64_t> RowWindow::rowAt(std::int64_t place) const {
    const bool isHeld = m_page && place >= m_page->first && place < m_page->first + std::ssize(m_page->rows);
    return isHeld
               ? std::optional(static_cast<std::int64_t>(m_page->rows[static_cast<std::size_t>(place - m_page->first)]))
               : std::nullopt;
}

std::optional<Value> RowWindow::valueAt(std::int64_t place, const Expression& expression) const {
    const auto held = m_places.find(expression.digest());
    if (!rowAt(place) || held == m_places.end() || m_page->values.columns[held->second].size < m_page->rows.size()) {
        return std::nullopt;
    }
    return milliard::valueAt(m_page->values.columns[held->second], static_cast<std::size_t>(place - m_page->first));
}

std::optional<QString> RowWindow::textAt(std::int64_t place, const SheetColumn& column) const {
    constexpr std::size_t mostElements = 12;
    constexpr qsizetype longest = 300;
    const std::optional<Value> value = valueAt(place, column.value);
    if (!value) {
        return std::nullopt;
    }
    const Chunk& values = m_page->values.columns[m_places.at(column.value.digest())];
    // A page of the table before an edit may hold another column of this name.
    if (values.type != column.info.type || values.size != m_page->rows.size() * column.info.valuesPerRow()) {
        return std::nullopt;
    }
    if (column.info.isArray()) {
        return qt(exactText(values, static_cast<std::size_t>(place - m_page->first), column.info, mostElements));
    }
    const auto numberOf = [&](const std::optional<Expression>& partner) {
        return partner ? toDouble(valueAt(place, *partner).value_or(Value())) : nullNumber;
    };
    return qt(shownText({*value, numberOf(column.look.error), column.errorUnit, numberOf(column.look.upperLimit) > 0},
                        column.info, column.look))
        .left(longest)
        .replace('\n', u'↵');
}

} // namespace milliard
