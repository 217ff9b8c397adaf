#pragma once

#include "core/pushdown/conversation.h"

namespace milliard::pushdown {

/// How a server finds a row's bin along one axis.
struct Placing {
    /// It may lack brackets, since a server joins many tests quicker at once.
    std::string isInside;
    /// Less `first`, it is the bin of a row that is inside.
    std::string bin;
    std::int64_t first = 0;
    /// How many different values that has.
    std::int64_t places = 0;
};

/// Where the values go that lie on an upper limit which is included. A place past the last bin is quicker.
enum class LastEdge : bool { InLastBin, PastLastBin };

/// With just the local engine's edges. Throws Error where that would.
Placing placingOf(const Axis& axis, LastEdge lastEdge, Conversation& talk);

} // namespace milliard::pushdown
