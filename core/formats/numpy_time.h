#pragma once

#include "core/table/data_type.h"

#include <array>
#include <optional>

namespace milliard {

/// numpy's name for each TimeUnit, which is how HDF5 and FITS files mark their int64 times.
inline constexpr std::array<std::string_view, 5> numpyTimeTypes{"datetime64[D]", "datetime64[s]", "datetime64[ms]",
                                                                "datetime64[us]", "datetime64[ns]"};

constexpr std::string_view numpyTimeType(TimeUnit unit) {
    return numpyTimeTypes.at(static_cast<std::size_t>(unit));
}

constexpr std::optional<TimeUnit> timeUnitOfNumpyType(std::string_view name) {
    for (std::size_t index = 0; index < numpyTimeTypes.size(); ++index) {
        if (numpyTimeTypes.at(index) == name) {
            return static_cast<TimeUnit>(index);
        }
    }
    return std::nullopt;
}

} // namespace milliard
