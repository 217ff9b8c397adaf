#pragma once

#include "tests/app/window_driver.h"

namespace milliard::test {

/// How much has been held against a plain scan.
struct Audited {
    int views = 0;
    int selections = 0;
    std::atomic<int> answers = 0;
};

/// Gives up unless each view on show, and each selection in the list, has the counts of a plain scan. The window must
/// be settled, with nothing cancelled.
void audit(WindowDriver& driver, Audited& audited);

} // namespace milliard::test
