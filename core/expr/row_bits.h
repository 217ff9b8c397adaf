#pragma once

#include "core/table/chunk.h"

/// A choice of rows as a bit for each, the first row in the lowest.
namespace milliard {

constexpr std::size_t wordsFor(std::size_t bits) {
    return (bits + 63) / 64;
}

/// For the rows where a chunk of bools is true. The other bits are cleared.
void setBitsWhereTrue(const Chunk& condition, std::span<std::uint64_t> words);

std::size_t countSetBits(std::span<const std::uint64_t> words);

/// Appends the place of each bit that is set, counting from `first`.
void listSetBits(std::span<const std::uint64_t> words, std::uint32_t first, std::vector<std::uint32_t>& places);

/// Values of 4 or 8 bytes without null flags can be packed without listing their rows.
bool canPack(const Chunk& values);
Chunk packWhereSet(const Chunk& values, std::span<const std::uint64_t> words, ChunkBuffer& buffer);

} // namespace milliard
