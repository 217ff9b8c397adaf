#include "core/table/schema.h"

#include <functional>
#include <numeric>

namespace milliard {

bool ColumnInfo::isNumeric() const {
    return isReadable() && !isArray() && type != DataType::String && type != DataType::Time;
}

std::size_t ColumnInfo::valuesPerRow() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<std::size_t>());
}

std::string_view ColumnInfo::typeName() const {
    return isArray() ? "array" : milliard::typeName(type);
}

} // namespace milliard
