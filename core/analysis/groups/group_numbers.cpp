#include "core/analysis/groups/group_numbers.h"

#include "core/analysis/order/order_words.h"

namespace milliard {
namespace {

RowFinder rowsOf(const Frame& frame) {
    return [&frame](std::size_t index) { return static_cast<std::uint64_t>(frame.rowAt(index)); };
}

} // namespace

/// One key, and the pairs of its numbers with those of all keys before it.
struct GroupNumbers::Level {
    Level(StepPtr step, std::size_t capacity, std::size_t workers)
        : key(std::move(step)), words(capacity, workers), texts(capacity, workers), pairs(capacity, workers) {}

    void numberKey(Frame& frame, std::span<std::uint32_t> numbers, std::size_t worker) {
        const Chunk values = frame.evaluate(*key);
        const RowFinder rowAt = rowsOf(frame);
        if (values.type == DataType::String) {
            texts.number(rowAt, values.values<std::string_view>(), values.nulls, numbers, worker);
        } else if (byteSize(values.type) == 8 && !isFloat(values.type)) {
            words.number(rowAt, values.values<std::uint64_t>(), values.nulls, numbers, worker);
        } else {
            ChunkRoom<std::uint64_t> room;
            orderWords(values, false, 0, room.first(values.size));
            words.number(rowAt, room.first(values.size), nullptr, numbers, worker);
        }
    }

    StepPtr key;
    Dictionary<std::uint64_t> words;
    Dictionary<std::string_view> texts;
    Dictionary<std::uint64_t> pairs;
};

GroupNumbers::GroupNumbers(std::vector<StepPtr> keys, std::size_t capacity, const Resources& resources) {
    for (StepPtr& key : keys) {
        m_levels.push_back(std::make_unique<Level>(std::move(key), capacity, resources.workers()));
    }
}

GroupNumbers::~GroupNumbers() = default;

void GroupNumbers::number(Frame& frame, std::span<std::uint32_t> numbers, std::size_t worker) {
    m_levels[0]->numberKey(frame, numbers, worker);
    for (const std::unique_ptr<Level>& level : std::span(m_levels).subspan(1)) {
        ChunkRoom<std::uint32_t> own;
        ChunkRoom<std::uint64_t> room;
        level->numberKey(frame, own.first(numbers.size()), worker);
        const std::span<std::uint64_t> pairs = room.first(numbers.size());
        std::ranges::transform(numbers, own.first(numbers.size()), pairs.begin(),
                               [](std::uint64_t before, std::uint64_t next) { return before << 24 | next; });
        level->pairs.number(rowsOf(frame), pairs, nullptr, numbers, worker);
    }
}

std::vector<std::uint64_t> GroupNumbers::rows() const {
    const Level& last = *m_levels.back();
    return m_levels.size() > 1                  ? last.pairs.rows()
           : last.key->type == DataType::String ? last.texts.rows()
                                                : last.words.rows();
}

} // namespace milliard
