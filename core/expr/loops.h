#pragma once

#include "core/table/chunk.h"

namespace milliard {

enum class ComparisonKind : std::uint8_t { Less, LessOrEqual, Equal, Unequal };

/// The plain loops that most expressions spend their time in, compiled once for each instruction set.
namespace loops {

Chunk toFloat64(const Chunk& numbers, ChunkBuffer& output);

/// Both sides have one type: a float, a 64-bit integer or text.
Chunk compare(ComparisonKind comparison, const Chunk& left, const Chunk& right, ChunkBuffer& output);

/// Three-valued. `decisive` is the value that settles the result alone: false for `and`, true for `or`.
Chunk connect(bool decisive, const Chunk& left, const Chunk& right, ChunkBuffer& output);

/// `yes` and `no` have one type. A null condition gives null.
Chunk choose(const Chunk& condition, const Chunk& yes, const Chunk& no, ChunkBuffer& output);

/// Sets the flags of the values that are null, and leaves the others.
void flagNulls(const Chunk& values, std::uint8_t* flags);

} // namespace loops
} // namespace milliard
