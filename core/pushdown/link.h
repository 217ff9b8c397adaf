#pragma once

#include "core/formats/row_source.h"
#include "core/pushdown/sql_dialect.h"

namespace milliard::pushdown {

/// The way to one table on a server that speaks SQL. For any thread.
class Link {
public:
    virtual ~Link() = default;

    /// All but its number of rows.
    virtual const TableInfo& info() const = 0;
    /// An archive is slow and shared, and has only the functions of ADQL.
    virtual bool isArchive() const = 0;
    /// The link must outlive it.
    virtual std::unique_ptr<SqlDialect> dialect() const = 0;

    /// Blocks. It returns only if the result was whole; otherwise it throws Error or Cancelled, and the server stops.
    virtual void run(const Statement& statement, const RowSource::Consumer& consume,
                     const Progress& progress) const = 0;
};

} // namespace milliard::pushdown
