#pragma once

#include "core/engine/derivation.h"

#include <nlohmann/json_fwd.hpp>

namespace milliard {

// A derivation as JSON, in which expressions are text and the caller says what stands for a table. Workspace files hold
// this, so a key can be added but never renamed.

nlohmann::json toJson(const Derivation& derivation, const std::function<nlohmann::json(const TableRef&)>& refer);

/// Throws Error, or nlohmann's exceptions.
Derivation derivationFrom(const nlohmann::json& json, const std::function<TableRef(const nlohmann::json&)>& lookUp);

} // namespace milliard
