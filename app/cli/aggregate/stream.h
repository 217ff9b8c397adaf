#pragma once

#include "app/cli/context.h"

namespace milliard::cli {

/// Of standard input or a followed file, until it ends or the user interrupts.
void aggregateStream(Context& context, const AggregateOptions& options);

} // namespace milliard::cli
