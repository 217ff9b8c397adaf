#pragma once

#include "core/index/plane_index.h"
#include "core/scan/progress.h"
#include "core/select/row_filter.h"
#include "core/table/output_file.h"

namespace milliard {

struct IndexShape {
    /// No tile needs more than about this many rows, unless the table is so large that its leaves must be too.
    std::int64_t leafRows = 1 << 18;
    /// At most so many rows are sorted at one time, in at most about so much memory.
    std::int64_t segmentRows = RowOffset::limit;
    std::size_t scratchBytes = 0;
    ScanShape scan;
};

/// Sorts a plane's rows into an entry of the cache, in bounded memory.
class IndexBuilder {
public:
    /// Shapes the tree by a uniform sample of the plane's table. `members` may be null.
    IndexBuilder(Plane plane, const Table& sample, std::shared_ptr<RowSet> members, IndexShape shape);

    std::uint64_t expectedBytes() const;

    /// Once. Throws Error and Cancelled, and then leaves nothing behind.
    std::shared_ptr<const PlaneIndex> build(const Executor& executor, const Progress& progress);

    /// Of build(), the time that it spent on the file.
    double secondsWriting() const { return m_secondsWriting; }

private:
    void writeSegments(OutputFile& file, const Executor& executor, const Progress& progress);
    void writeTiles(const MappedFile& segments, OutputFile& file, const Executor& executor, const Progress& progress);
    void timeWriting(const std::function<void()>& write);

    Plane m_plane;
    RowFilter m_filter;
    ScanShape m_shape;
    Directory m_directory;
    double m_expectedRows = 0;
    double m_secondsWriting = 0;
};

} // namespace milliard
