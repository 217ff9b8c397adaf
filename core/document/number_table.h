#pragma once

#include "core/formats/formats.h"

namespace milliard {

/// Results on their way to a file, such as a view's bins.
class NumberTable {
public:
    explicit NumberTable(std::string name) { m_table.info.name = std::move(name); }

    /// All columns have the same length. They are written as the column's type, which is Float64 or Int64.
    void add(ColumnInfo column, std::span<const double> values);
    void addText(ColumnInfo column, std::span<const std::string> values);
    void addKeyword(HeaderEntry entry) { m_table.info.origin.keywords.push_back(std::move(entry)); }

    /// Replaces any file of that name.
    void write(const std::filesystem::path& file, const Executor& executor, const Progress& progress) const;

private:
    Table m_table;
};

} // namespace milliard
