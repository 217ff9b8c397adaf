#include "core/table/data_type.h"

#include <array>

namespace milliard {

std::string_view typeName(DataType type) {
    constexpr std::array names{"bool",   "int8",   "int16",   "int32",   "int64",  "uint8", "uint16",
                               "uint32", "uint64", "float32", "float64", "string", "time"};
    return names.at(static_cast<std::size_t>(type));
}

std::optional<DataType> typeNamed(std::string_view name) {
    for (int number = 0; number <= static_cast<int>(DataType::Time); ++number) {
        if (typeName(static_cast<DataType>(number)) == name) {
            return static_cast<DataType>(number);
        }
    }
    return std::nullopt;
}

} // namespace milliard
