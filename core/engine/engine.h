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

    struct Capabilities {
        /// Without them there is no nearest row, and no window of rows but the first.
        bool hasRowNumbers = false;
    };

    struct Opened {
        TableRef table;
        std::vector<std::string> warnings;
    };

    virtual ~Engine() = default;

    virtual Capabilities capabilities() const = 0;

    /// The table that `source` picks, or else all that it holds. Blocks; throws Error and Cancelled.
    virtual std::vector<Opened> open(std::string_view source, const Progress& progress) = 0;

    /// Returns at once. The handler always gets a final answer, also after a stop.
    virtual void ask(Query query, std::stop_token stop, Handler handler) = 0;

    /// Blocks until the exact answer, passing on any parts. Throws Error and Cancelled.
    Answer await(Query query, const Progress& progress = {}, const std::function<void(const Batch&)>& onPart = {});
};

} // namespace milliard
