#include "core/aggregate/aggregates.h"

namespace milliard {

std::size_t Aggregates::bytes() const {
    std::size_t total = 0;
    for (const Groups& each : groups) {
        for (const Chunk& column : each.values) {
            total += column.size * (byteSize(column.type) + 1);
            for (std::size_t row = 0; column.type == DataType::String && row < column.size; ++row) {
                total += column.values<std::string_view>()[row].size();
            }
        }
    }
    return total;
}

} // namespace milliard
