#pragma once

// The loops over a batch that touch no bucket, and so can be vectorised.

#include "core/aggregate/records.h"
#include "core/table/chunk.h"

namespace milliard::aggregate {

/// Sets the bits of each value in its word, from bit `shift` on. The two zeros are one key, and so are all NaNs.
void packKeys(const Chunk& values, int shift, Word* packed);

/// For each record, the first word of the bucket that its key hashes to, among `count` of `stride` words from `first`.
/// `homes` needs room for a whole batch.
void hashToBuckets(const RecordSpan& batch, std::span<const KeyWord> key, Word seed, Word* first, std::uint32_t count,
                   std::uint32_t stride, Word** homes);

/// Lists the places of the flags that are not zero, and returns how many. `places` needs room for all.
std::size_t findNonZero(std::span<const Word> flags, Word* places);

} // namespace milliard::aggregate
