#pragma once

#include "core/engine/engine.h"
#include "core/formats/csv/byte_feed.h"
#include "core/formats/source.h"

namespace milliard {

/// A text file that is still being written, as a series of ever longer tables. Each byte is parsed once, and the rows
/// lie on the cache's disk. For one thread; everything throws Error and Cancelled.
class FollowedFile {
public:
    explicit FollowedFile(const Source& source);

    /// Blocks until there are more rows. The first table holds all that the file has; each has all warnings so far.
    Engine::Opened next(const Progress& progress);

    /// The table that following would start with; nothing while the file has no whole row.
    static std::optional<Engine::Opened> asItIs(const Source& source, const Progress& progress);

private:
    /// Nothing if no whole row has come.
    std::optional<Table> readSegment(const Progress& progress);
    void add(Table segment, const Progress& progress);
    Engine::Opened whole() const;

    Source m_source;
    csv::ByteFeed m_feed;
    csv::RowStream m_stream;
    /// Each is less than half of the one before, so they are few, and a row is copied a few dozen times at most.
    std::vector<Table> m_segments;
};

} // namespace milliard
