#pragma once

#include "core/engine/request.h"
#include "core/node/settings.h"

// The engine trusts the numbers in a request, and knows no limits but this machine's. These throw Error.
namespace milliard::node {

/// The same query, held to the server's limits; but see mostRowsOf().
Query vetted(Query query, const TapSettings& limits);

/// The most rows that it can give one by one.
std::int64_t mostRowsOf(const Query& query);

/// A stream, and what may have to sort the table, get the time of a job.
int secondsFor(const milliard::Request& request, const TapSettings& limits);

} // namespace milliard::node
