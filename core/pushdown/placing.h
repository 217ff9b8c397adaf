#pragma once

#include "core/pushdown/conversation.h"

namespace milliard::pushdown {

/// How a server finds a row's bin along one axis.
struct Placing {
    std::string isInside;
    /// Less `first`, it is the bin of a row that is inside.
    std::string bin;
    double first = 0;
    /// How many different values that has. One more than there are bins stands for the last bin too.
    std::int64_t places = 0;
};

/// With just the local engine's edges. Throws Error where that would.
Placing placingOf(const Axis& axis, Conversation& talk);

} // namespace milliard::pushdown
