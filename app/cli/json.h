#pragma once

#include "core/base/overloaded.h"
#include "core/table/value.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace milliard::cli {

using Json = nlohmann::ordered_json;

/// Bools count as 0 and 1. JSON has no infinity, so that becomes null when it is printed.
inline Json jsonOf(const Value& value) {
    return std::visit(Overloaded{[](Null) { return Json(); }, [](bool flag) { return Json(flag ? 1 : 0); },
                                 [](const auto& held) { return Json(held); }},
                      value);
}

inline void print(const Json& json) {
    fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace milliard::cli
