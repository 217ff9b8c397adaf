#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard::samp {

/// Some rows of an open table that other programs hold too. They count them from 0: those numbers are *places*.
class Share {
public:
    /// All the rows that the table has now.
    Share(const TableState& table, std::string id, std::string url);
    /// Those that meet a resolved condition. Blocks; throws Error beyond the limit, and Cancelled.
    static Share ofRows(Engine& engine, const TableState& table, const std::optional<Expression>& where,
                        const Progress& progress);

    /// What the others call it. Either may be empty.
    std::string id;
    std::string url;
    /// The URLs of the files that we have written of it.
    std::vector<std::string> copies;

    /// False once another table has taken the number, as after a workspace is opened.
    bool isOf(const TableState& table) const;
    bool hasRowsOf(const Share& other) const;
    TableId table() const { return m_table; }
    std::int64_t size() const { return m_size; }

    /// Throws Error if there is no such place.
    std::int64_t rowAt(std::int64_t place) const;
    std::optional<std::int64_t> placeOf(std::int64_t row) const;
    /// Of its rows that meet a resolved condition. Blocks; throws Error beyond the limit, and Cancelled.
    std::vector<std::int64_t> placesWhere(Engine& engine, const TableRef& table, const Expression& where,
                                          const Progress& progress) const;

private:
    TableId m_table;
    Digest m_lineage;
    std::int64_t m_size;
    /// Rising. Null if each row's place is its number.
    std::shared_ptr<const std::vector<std::int64_t>> m_rows;
};

/// The file of a table that any program would read with the same rows.
std::optional<std::filesystem::path> plainFileOf(const TableState& table);

} // namespace milliard::samp
