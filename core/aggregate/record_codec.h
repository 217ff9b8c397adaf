#pragma once

#include "core/aggregate/aggregates.h"
#include "core/aggregate/key_layout.h"
#include "core/aggregate/measures.h"

namespace milliard {
template <class Key>
class Dictionary;
} // namespace milliard

namespace milliard::aggregate {

/// Turns the rows of a request into records, and records into its results.
class RecordCodec {
public:
    /// Throws Error for a request that makes no sense or passes a limit.
    RecordCodec(const AggregateRequest& request, const TableInfo& table, std::size_t workers);
    ~RecordCodec();

    /// The different keys, and then the statistics' arguments.
    const std::vector<Expression>& inputs() const { return m_inputs; }
    KeySet keysOf(std::size_t grouping) const;
    std::vector<std::string> namesOf(KeySet keys) const;
    RecordShape shapeOf(KeySet keys) const;

    /// Makes records of the next rows, whose inputs have at most maxChunkRows. It calls `onBatch`, which must empty
    /// `to`, whenever that holds a batch.
    void encode(std::span<const Chunk> values, std::size_t worker, Records& to, const std::function<void()>& onBatch);

    /// From one record for each group. Counts and sums are multiplied by `scale`.
    Groups decode(std::size_t grouping, const RecordSpan& groups, double scale) const;

    /// Takes over the text of a codec for the same request on columns of other types. convert() then rewrites its
    /// records, and throws Error if a value would change.
    void inheritTexts(RecordCodec& earlier);
    Records convert(const RecordCodec& earlier, KeySet keys, const RecordSpan& records) const;

    /// Once no record is left.
    void forgetTexts();

    [[noreturn]] void failForTooManyGroups(KeySet keys) const;

private:
    using Texts = Dictionary<std::string_view>;

    Chunk numbered(std::size_t key, const Chunk& texts, std::size_t worker, ChunkBuffer& buffer);
    void clearKeys(Records& to, std::size_t count) const;

    std::size_t m_workers;
    std::size_t m_mostGroups;
    std::vector<Expression> m_inputs;
    /// The places of each one's keys.
    std::vector<std::vector<std::size_t>> m_groupings;
    std::vector<ColumnInfo> m_keys;
    KeyLayout m_layout;
    Measures m_measures;
    /// Null for a key that is no text.
    std::vector<std::unique_ptr<Texts>> m_texts;
};

} // namespace milliard::aggregate
