#pragma once

#include "core/engine/request.h"

// Whoever uses an answer takes its shape from the request, so a server's word for it is checked. These throw Error.
namespace milliard::served {

void requireSound(const TableInfo& table);
void requireFitting(const Answer& answer, const Query& query);

} // namespace milliard::served
