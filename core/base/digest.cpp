#include "core/base/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>

namespace milliard {

Digest Digest::with(std::string_view bytes) const {
    const XXH128_hash_t added = XXH3_128bits(bytes.data(), bytes.size());
    const std::array<std::uint64_t, 4> both{low, high, added.low64, added.high64};
    const XXH128_hash_t chained = XXH3_128bits(both.data(), sizeof both);
    return {chained.low64, chained.high64};
}

std::string Digest::hex() const {
    return fmt::format("{:016x}{:016x}", high, low);
}

} // namespace milliard
