#pragma once

#include "core/node/catalogue.h"
#include "core/query/adql.h"
#include "core/table/mapped_file.h"

namespace milliard::node {

struct Form;

/// The result of an earlier job by its URL, or null.
using FindResult = std::function<MappedFilePtr(std::string_view)>;

/// The QUERY of a form, checked against the catalogue and the form's uploads. Blocks while it reads those; throws
/// Refusal, Error and Cancelled.
adql::PreparedQuery prepareQuery(const Form& form, const Catalogue& catalogue, const Adopt& adopt,
                                 const FindResult& findResult, const Progress& progress);

} // namespace milliard::node
