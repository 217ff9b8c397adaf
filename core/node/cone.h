#pragma once

#include "core/node/catalogue.h"
#include "core/node/results.h"

// Simple Cone Search 1.03.
namespace milliard::node {

/// For a table that has a position. Blocks; throws Refusal, Error and Cancelled.
Response searchCone(const PublishedTable& table, const Form& form, std::int64_t mostRows, Engine& engine,
                    const Spooler& spooler, const Progress& progress);

/// The VOTable by which a cone search tells of a failure.
Response coneError(const Refusal& refusal);

} // namespace milliard::node
