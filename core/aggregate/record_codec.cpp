#include "core/aggregate/record_codec.h"

#include "core/analysis/groups/dictionary.h"
#include "core/analysis/order/entry_sorter.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/scope.h"
#include "core/table/column_builder.h"

#include <fmt/ranges.h>
#include <numeric>

namespace milliard::aggregate {
namespace {

static_assert(limits::groupingKeys <= 8 * sizeof(KeySet));
using TextNumber = KeyLayout::TextNumber;

std::vector<Expression> differentKeys(const AggregateRequest& request) {
    if (request.groupings.empty() || request.groupings.size() > limits::groupings) {
        fail("a pass takes 1 to {} group-bys, not {}", limits::groupings, request.groupings.size());
    }
    if (request.statistics.size() > limits::groupingStatistics) {
        fail("a pass takes at most {} statistics, not {}", limits::groupingStatistics, request.statistics.size());
    }
    std::vector<Expression> keys;
    for (const std::vector<Expression>& grouping : request.groupings) {
        if (grouping.empty()) {
            fail("groups need at least one key");
        }
        for (const Expression& key : grouping) {
            if (std::ranges::find(keys, key) == keys.end()) {
                keys.push_back(key);
            }
            if (keys.size() > limits::groupingKeys) {
                fail("the group-bys of a pass may have at most {} different keys", limits::groupingKeys);
            }
        }
    }
    return keys;
}

std::vector<ColumnInfo> describeKeys(std::span<const Expression> keys, const TableInfo& table) {
    std::vector<ColumnInfo> columns;
    for (const Expression& key : keys) {
        requireScalar(compile(key, table));
        columns.push_back(Scope(table).describe(key));
    }
    return columns;
}

/// Each text's place in their order, by its number. Null is last.
std::vector<Word> ranksOf(const std::vector<std::string_view>& texts) {
    std::vector<TextNumber> sorted(texts.size() - 1);
    std::iota(sorted.begin(), sorted.end(), 1);
    std::ranges::sort(sorted, {}, [&](TextNumber number) { return texts[number]; });
    std::vector<Word> ranks(texts.size(), nullWord);
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
        ranks[sorted[rank]] = rank;
    }
    return ranks;
}

Chunk textsOf(const Chunk& numbers, const std::vector<std::string_view>& texts, ChunkBuffer& buffer) {
    const std::span<std::string_view> values = buffer.values<std::string_view>(numbers.size);
    const std::span<std::uint8_t> nulls = buffer.nulls(numbers.size);
    for (std::size_t row = 0; row < numbers.size; ++row) {
        const TextNumber number = numbers.values<TextNumber>()[row];
        values[row] = buffer.keep(texts[number]);
        nulls[row] = number == 0;
    }
    return Chunk::of(values, nulls.data());
}

/// Stably, so that sorting by each key from the last to the first sorts by all.
void sortBy(std::span<const Word> words, const std::uint8_t* nulls, std::vector<std::uint32_t>& order) {
    std::vector<Entry> entries(order.size());
    for (std::size_t place = 0; place < order.size(); ++place) {
        // The greatest 64-bit integer has null's word.
        const Word isNull = nulls != nullptr && nulls[order[place]] != 0;
        entries[place] = {isNull << 63 | Word{place} << 32 | order[place], words[order[place]]};
    }
    sortEntries(entries);
    std::ranges::transform(entries, order.begin(),
                           [](const Entry& entry) { return static_cast<std::uint32_t>(entry.minor); });
}

} // namespace

RecordCodec::RecordCodec(const AggregateRequest& request, const TableInfo& table, std::size_t workers)
    : m_workers(workers), m_mostGroups(std::min(request.mostGroups, limits::groups)), m_inputs(differentKeys(request)),
      m_keys(describeKeys(m_inputs, table)), m_layout(m_keys), m_measures(request.statistics, table, m_layout.words()),
      m_texts(m_keys.size()) {
    for (const std::vector<Expression>& grouping : request.groupings) {
        std::ranges::transform(grouping, std::back_inserter(m_groupings.emplace_back()), [this](const Expression& key) {
            return std::ranges::find(m_inputs, key) - m_inputs.begin();
        });
    }
    std::ranges::copy(m_measures.arguments(), std::back_inserter(m_inputs));
    forgetTexts();
}

RecordCodec::~RecordCodec() = default;

KeySet RecordCodec::keysOf(std::size_t grouping) const {
    KeySet keys = 0;
    for (const std::size_t key : m_groupings[grouping]) {
        keys |= KeySet{1} << key;
    }
    return keys;
}

std::vector<std::string> RecordCodec::namesOf(KeySet keys) const {
    std::vector<std::string> names;
    for (; keys != 0; keys &= keys - 1) {
        names.push_back(m_keys[std::countr_zero(keys)].name);
    }
    return names;
}

RecordShape RecordCodec::shapeOf(KeySet keys) const {
    return {m_layout.wordsOf(keys), m_layout.words(), m_measures.folds()};
}

void RecordCodec::forgetTexts() {
    for (std::size_t key = 0; key < m_keys.size(); ++key) {
        if (m_keys[key].type == DataType::String) {
            // Its capacity also bounds its bytes, so it is no measure of a few long texts.
            m_texts[key] = std::make_unique<Texts>(std::max<std::size_t>(m_mostGroups + 1, 1 << 20), m_workers);
        }
    }
}

void RecordCodec::failForTooManyGroups(KeySet keys) const {
    const ColumnInfo& first = m_keys[std::countr_zero(keys)];
    fail("there are more than {} groups by {}{}", withCommas(static_cast<std::int64_t>(m_mostGroups)),
         fmt::join(namesOf(keys), ", "), isFloat(first.type) ? "; floor(…) makes bins of a real number" : "");
}

Chunk RecordCodec::numbered(std::size_t key, const Chunk& texts, std::size_t worker, ChunkBuffer& buffer) {
    const std::span<TextNumber> numbers = buffer.values<TextNumber>(texts.size);
    try {
        m_texts[key]->number([](std::size_t) { return 0; }, texts.values<std::string_view>(), texts.nulls, numbers,
                             worker);
    } catch (const TooManyKeys&) {
        failForTooManyGroups(KeySet{1} << key);
    }
    return Chunk::of(numbers);
}

void RecordCodec::clearKeys(Records& to, std::size_t count) const {
    for (std::size_t column = 0; column < m_layout.words(); ++column) {
        std::fill_n(to.endOf(column), count, 0);
    }
}

void RecordCodec::encode(std::span<const Chunk> values, std::size_t worker, Records& to,
                         const std::function<void()>& onBatch) {
    ChunkBuffer buffer;
    for (std::size_t first = 0; first < values[0].size;) {
        const std::size_t count = std::min(values[0].size - first, batchSize - to.size());
        clearKeys(to, count);
        for (std::size_t key = 0; key < m_keys.size(); ++key) {
            const Chunk part = values[key].part(first, count);
            m_layout.encode(key, m_texts[key] ? numbered(key, part, worker, buffer) : part, to);
        }
        m_measures.encode(values.subspan(m_keys.size()), first, count, to);
        to.grow(count);
        first += count;
        if (to.size() == batchSize) {
            onBatch();
        }
    }
}

Groups RecordCodec::decode(std::size_t grouping, const RecordSpan& groups, double scale) const {
    const std::vector<std::size_t>& keys = m_groupings[grouping];
    std::vector<std::uint32_t> order(groups.size);
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::vector<std::string_view>> texts(keys.size());
    std::vector<Word> words(groups.size);
    ChunkBuffer unsorted;
    for (std::size_t place = keys.size(); place-- > 0;) {
        const Chunk values = m_layout.decode(keys[place], groups, unsorted);
        if (m_texts[keys[place]]) {
            texts[place] = m_texts[keys[place]]->keys();
            std::ranges::transform(values.values<TextNumber>(), words.begin(),
                                   [ranks = ranksOf(texts[place])](TextNumber number) { return ranks[number]; });
        } else {
            orderWords(values, false, 0, words);
        }
        sortBy(words, values.nulls, order);
    }

    const auto storage = std::make_shared<std::vector<ChunkBuffer>>(keys.size() + m_measures.columns().size());
    Groups result{.storage = storage};
    const auto append = [&](const ColumnInfo& column, const Chunk& values) {
        const std::size_t place = result.values.size();
        ChunkBuffer numbers;
        result.columns.push_back(column);
        result.values.push_back(column.type == DataType::String
                                    ? textsOf(numbers.gather(values, order), texts[place], (*storage)[place])
                                    : (*storage)[place].gather(values, order));
    };
    for (const std::size_t key : keys) {
        append(m_keys[key], m_layout.decode(key, groups, unsorted));
    }
    for (std::size_t statistic = 0; statistic < m_measures.columns().size(); ++statistic) {
        append(m_measures.columns()[statistic], m_measures.decode(statistic, groups, scale, unsorted));
    }
    return result;
}

void RecordCodec::inheritTexts(RecordCodec& earlier) {
    for (std::size_t key = 0; key < m_keys.size(); ++key) {
        if (m_texts[key] && earlier.m_texts[key]) {
            std::swap(m_texts[key], earlier.m_texts[key]);
        }
    }
}

Records RecordCodec::convert(const RecordCodec& earlier, KeySet keys, const RecordSpan& records) const {
    const auto failFor = [](std::string_view what) {
        fail("{} changed its type in mid-stream, and earlier values do not fit the new one; set the column's type",
             what);
    };
    Records converted(shapeOf(keys).columns(), records.size);
    for (; keys != 0; keys &= keys - 1) {
        const auto key = static_cast<std::size_t>(std::countr_zero(keys));
        const DataType type = m_keys[key].type;
        ChunkBuffer buffer;
        const Chunk values = earlier.m_layout.decode(key, records, buffer);
        if (type == earlier.m_keys[key].type) {
            m_layout.encode(key, values, converted);
            continue;
        }
        ColumnBuilder retyped(m_keys[key]);
        ChunkBuffer single;
        for (std::size_t row = 0; row < records.size; ++row) {
            const std::optional<Value> value = exactlyAs(type, valueAt(values, row));
            if (!value || earlier.m_texts[key]) {
                failFor(m_keys[key].name);
            }
            *value == Value() ? retyped.addNull()
                              : retyped.addAll(repeatConstant(*constantStep(*value, type), 1, single));
            retyped.endCell();
        }
        // What has become text was all null, and its number is zero.
        if (!m_texts[key]) {
            m_layout.encode(key, retyped.chunk(), converted);
        }
    }
    if (!m_measures.convert(earlier.m_measures, records, converted)) {
        failFor("a statistic's argument");
    }
    converted.grow(records.size);
    return converted;
}

} // namespace milliard::aggregate
