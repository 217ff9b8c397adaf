#pragma once

#include "core/demo/star.h"
#include "core/table/schema.h"

#include <span>
#include <variant>

namespace milliard::demo {

struct DemoColumn {
    enum class Values : std::uint8_t { Complete, SomeNull, Longitude };

    std::string_view name;
    std::variant<std::int64_t Star::*, double Star::*, std::string_view Star::*> member;
    Stage stage;
    std::string_view unit;
    std::string_view ucd;
    std::string_view description;
    Values values = Values::Complete;

    ColumnInfo info(bool float32) const;

    /// Copies this column out of `stars` into an array of `type`, which info() gave.
    void extract(std::span<const Star> stars, DataType type, void* array) const;
};

/// The named columns in that order, or all of them for no names. Throws Error for an unknown or repeated name.
std::vector<DemoColumn> chooseColumns(std::span<const std::string> names);

} // namespace milliard::demo
