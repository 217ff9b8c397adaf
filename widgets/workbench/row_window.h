#pragma once

#include "widgets/session/asker.h"
#include "widgets/workbench/sheet_columns.h"

namespace milliard {

/// The few rows of a long list that are near the screen. A place counts along that list, and a row along the table.
class RowWindow {
public:
    /// Resolved.
    struct Subject {
        TableRef table;
        std::optional<Expression> where;
        std::optional<SortKey> order;
    };

    RowWindow(Session& session, std::function<void()> onChange) : m_session(session), m_onChange(std::move(onChange)) {}

    /// What is held stays until its replacement has come.
    void want(Subject subject, std::span<const SheetColumn* const> columns, std::int64_t first, std::int64_t count);
    /// Cancels what is under way.
    void stop();
    void clear();
    /// `found` gets nothing for a row that is not in the list.
    void locate(std::int64_t row, std::function<void(std::optional<std::int64_t> place)> found);
    Query queryFor(PageRequest request) const;

    std::int64_t total() const { return m_total; }
    /// The list is being counted or sorted.
    bool isOutdated() const { return m_subject.table && queryFor({}).key() != m_countedKey; }
    const std::string& error() const { return m_error; }

    // These give nothing for what is not held.
    std::optional<std::int64_t> rowAt(std::int64_t place) const;
    std::optional<Value> valueAt(std::int64_t place, const Expression& expression) const;
    std::optional<QString> textAt(std::int64_t place, const SheetColumn& column) const;

private:
    Session& m_session;
    std::function<void()> m_onChange;
    Subject m_subject;
    Digest m_countedKey;
    std::int64_t m_total = 0;
    std::string m_error;
    std::shared_ptr<const Page> m_page;
    /// Where in the page each expression is.
    std::map<Digest, std::size_t> m_places;
    std::function<void()> m_locating;
    /// Apart, so that scrolling does not start a sort again.
    Asker m_counter{m_session, "Listing rows"};
    Asker m_reader{m_session, "Reading rows"};
    Asker m_locator{m_session, "Finding the row"};
};

} // namespace milliard
