#pragma once

#include "core/analysis/resources.h"

namespace milliard {

/// Fills in a word for some of a frame's rows, and returns how many.
using WordSource = std::function<std::size_t(Frame& frame, std::span<std::uint64_t> words)>;

/// Gets at most maxChunkRows words.
using WordVisitor = std::function<void(std::span<const std::uint64_t> words, std::size_t worker)>;

/// Words that can be gone through again and again.
struct WordScan {
    /// At most.
    std::uint64_t count = 0;
    std::function<void(const Progress&, const WordVisitor&)> run;
};

/// `rows` and `resources` must outlive it.
WordScan wordsIn(const ChosenRows& rows, WordSource source, const Resources& resources);

/// The words that would stand at some places if all were sorted. `ranksAmong(count)` names those places. It sorts
/// nothing: each pass counts the words in finer bins about those wanted, until they are few enough to collect.
std::vector<std::uint64_t> selectWords(const WordScan& scan,
                                       const std::function<std::vector<std::uint64_t>(std::uint64_t count)>& ranksAmong,
                                       const Resources& resources, const Progress& progress);

} // namespace milliard
