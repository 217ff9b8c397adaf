#pragma once

#include "core/engine/request.h"
#include "core/scan/progress.h"

namespace milliard {

/// The one door to the data. Whoever uses it holds definitions and answers, and never a column or a mask.
class Engine {
public:
    /// Called on one of the engine's threads, or from within ask(). Calls for one query never overlap. A handler may
    /// block or throw only on a part, which slows or ends that stream.
    using Handler = std::function<void(const Answer&)>;

    struct Opened {
        TableRef table;
        std::vector<std::string> warnings;
    };

    /// The work that an engine does unasked, so that later queries are quick.
    struct Indexing {
        /// What is being indexed, such as a plane's axes; empty while nothing is.
        std::string subject;
        double progress = 0;
        /// Nothing is under way or waiting.
        bool isIdle = true;
        /// Why the latest index could not be built.
        std::string problem;

        struct Cost {
            double seconds = 0;
            /// The part of them that was spent writing.
            double secondsWriting = 0;
            std::uint64_t bytes = 0;
        };
        /// Of the latest that was.
        std::optional<Cost> latest;
    };

    static constexpr std::size_t defaultMemoryBudget = 1'500'000'000;

    virtual ~Engine() = default;

    /// The table that `source` picks, or else all that it holds. Blocks; throws Error and Cancelled.
    virtual std::vector<Opened> open(std::string_view source, const Progress& progress) = 0;
    /// The same, but only the first where none is picked.
    virtual Opened openFirst(std::string_view source, const Progress& progress) = 0;

    /// Makes a table from others. Blocks, though not for an edit of anything but a whole column; throws Error and
    /// Cancelled.
    virtual Opened derive(const Derivation& derivation, const Progress& progress) = 0;

    /// Writes a table's edits into its source, as saveTable() says. Blocks.
    virtual FileStamp save(const TableRef& table, FileStamp expected, std::int64_t modified,
                           const Progress& progress) = 0;

    /// Returns at once. The handler always gets a final answer, also after a stop.
    virtual void ask(Query query, std::stop_token stop, Handler handler) = 0;

    virtual Indexing indexing() const = 0;
    /// A view's next query takes the work up again, unless it is stopped for good: then the planes that were waiting
    /// are left to scans until the budget is set or the caches are dropped.
    enum class Stop : bool { ForNow, ForGood };
    virtual void stopIndexing(Stop how) = 0;
    /// For all that it keeps, and for building indexes. A sort, a join or a match takes as much again while it runs.
    virtual void setMemoryBudget(std::size_t bytes) = 0;
    /// Lets go of all that can be computed again.
    virtual void dropCaches() = 0;

    /// Blocks until the exact answer, passing on any parts. Throws Error and Cancelled.
    Answer await(Query query, const Progress& progress = {}, const std::function<void(const Batch&)>& onPart = {});
};

} // namespace milliard
