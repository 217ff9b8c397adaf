#pragma once

#include "core/formats/formats.h"

// As checkDestination() and writeTable(), for a file or for the address of a table in a cluster.
namespace milliard {

void checkAnyDestination(const std::string& destination, IfExists ifExists);
void writeAnywhere(const RowSource& rows, const std::string& destination, IfExists ifExists, const Executor& executor,
                   const Progress& progress);

} // namespace milliard
