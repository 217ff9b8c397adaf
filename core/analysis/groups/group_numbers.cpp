#include "core/analysis/groups/group_numbers.h"

#include "core/analysis/order/gather.h"
#include "core/analysis/order/order_words.h"

#include <mutex>

namespace milliard {
namespace {

constexpr std::uint64_t goldenRatio = 0x9e37'79b9'7f4a'7c15;

std::uint64_t hashOf(std::uint64_t word) {
    return (word ^ word >> 32) * goldenRatio;
}

std::uint64_t hashOf(std::string_view text) {
    return std::hash<std::string_view>()(text);
}

/// From keys to numbers above 0, by open addressing.
template <class Key>
class NumberTable {
public:
    struct Slot {
        Key key{};
        std::uint32_t number = 0;
    };

    /// The key's slot, or the empty one where it would go.
    const Slot& find(Key key, std::uint64_t hash) const {
        std::size_t place = hash >> m_shift;
        while (m_slots[place].key != key && m_slots[place].number != 0) {
            place = (place + 1) & m_mask;
        }
        return m_slots[place];
    }

    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&m_slots[hash >> m_shift]); }
    bool outgrowsCache() const { return m_slots.size() > 32'768; }

    void insert(Slot slot) {
        const_cast<Slot&>(find(slot.key, hashOf(slot.key))) = slot;
        // A small table is kept nearly empty, since a collision costs a mispredicted branch.
        if (++m_count * (outgrowsCache() ? 2 : 16) > m_slots.size()) {
            grow();
        }
    }

private:
    void grow() {
        const std::size_t size = 2 * m_slots.size();
        const std::vector<Slot> old = std::exchange(m_slots, std::vector<Slot>(size));
        --m_shift;
        m_mask = size - 1;
        for (const Slot& slot : old) {
            if (slot.number != 0) {
                const_cast<Slot&>(find(slot.key, hashOf(slot.key))) = slot;
            }
        }
    }

    std::vector<Slot> m_slots{256};
    std::size_t m_mask = 255;
    std::size_t m_count = 0;
    int m_shift = 56;
};

} // namespace

/// Numbers the values of one key; null is 0. Each worker looks in a table of its own, and asks the shared one only
/// about keys that are new to it.
template <class Key>
class GroupNumbers::Dictionary {
public:
    Dictionary(std::size_t capacity, const Resources& resources) : m_capacity(capacity), m_own(resources) {}

    void number(const Frame& frame, std::span<const Key> keys, const std::uint8_t* nulls,
                std::span<std::uint32_t> numbers, std::size_t worker) {
        NumberTable<Key>& own = m_own[worker];
        bool hasNew = false;
        if (own.outgrowsCache()) {
            constexpr std::size_t ahead = 16;
            ChunkRoom<std::uint64_t> room;
            const std::span<std::uint64_t> hashes = room.first(keys.size());
            std::ranges::transform(keys, hashes.begin(), [](Key key) { return hashOf(key); });
            for (std::size_t row = 0; row < keys.size(); ++row) {
                own.prefetch(hashes[std::min(row + ahead, keys.size() - 1)]);
                numbers[row] = own.find(keys[row], hashes[row]).number;
                hasNew |= numbers[row] == 0;
            }
        } else {
            for (std::size_t row = 0; row < keys.size(); ++row) {
                numbers[row] = own.find(keys[row], hashOf(keys[row])).number;
                hasNew |= numbers[row] == 0;
            }
        }
        if (hasNew) {
            learn(frame, keys, nulls, numbers, own);
        }
        for (std::size_t row = 0; nulls != nullptr && row < keys.size(); ++row) {
            if (nulls[row] != 0) {
                numbers[row] = 0;
                if (m_nullRow.load(std::memory_order_relaxed) == noRow) {
                    m_nullRow = static_cast<std::uint64_t>(frame.rowAt(row));
                }
            }
        }
    }

    std::vector<std::uint64_t> rows() const {
        std::vector<std::uint64_t> all = m_rows;
        all[0] = m_nullRow;
        return all;
    }

private:
    void learn(const Frame& frame, std::span<const Key> keys, const std::uint8_t* nulls,
               std::span<std::uint32_t> numbers, NumberTable<Key>& own) {
        std::vector<std::size_t> unknown;
        for (std::size_t row = 0; row < keys.size(); ++row) {
            if (numbers[row] == 0 && (nulls == nullptr || nulls[row] == 0)) {
                unknown.push_back(row);
            }
        }
        std::vector<typename NumberTable<Key>::Slot> slots(unknown.size());
        if (!unknown.empty()) {
            const std::lock_guard lock(m_mutex);
            std::ranges::for_each(unknown, [&](std::size_t row) { m_shared.prefetch(hashOf(keys[row])); });
            std::ranges::transform(unknown, slots.begin(),
                                   [&](std::size_t row) { return sharedSlot(keys[row], frame, row); });
        }
        for (std::size_t index = 0; index < unknown.size(); ++index) {
            numbers[unknown[index]] = slots[index].number;
            if (own.find(slots[index].key, hashOf(slots[index].key)).number == 0) {
                own.insert(slots[index]);
            }
        }
    }

    typename NumberTable<Key>::Slot sharedSlot(Key key, const Frame& frame, std::size_t row) {
        typename NumberTable<Key>::Slot slot = m_shared.find(key, hashOf(key));
        if (slot.number != 0) {
            return slot;
        }
        if constexpr (std::is_same_v<Key, std::string_view>) {
            m_textBytes += key.size();
            key = m_text.keep(key);
        }
        if (m_rows.size() >= m_capacity || m_textBytes > 128 * m_capacity) {
            throw TooMany();
        }
        slot = {key, static_cast<std::uint32_t>(m_rows.size())};
        m_rows.push_back(static_cast<std::uint64_t>(frame.rowAt(row)));
        m_shared.insert(slot);
        return slot;
    }

    std::size_t m_capacity;
    PerWorker<NumberTable<Key>> m_own;
    std::atomic<std::uint64_t> m_nullRow = noRow;

    std::mutex m_mutex;
    NumberTable<Key> m_shared;
    std::vector<std::uint64_t> m_rows{noRow};
    ChunkBuffer m_text;
    std::size_t m_textBytes = 0;
};

/// One key, and the pairs of its numbers with those of all keys before it.
struct GroupNumbers::Level {
    Level(StepPtr step, std::size_t capacity, const Resources& resources)
        : key(std::move(step)), words(capacity, resources), texts(capacity, resources), pairs(capacity, resources) {}

    void numberKey(Frame& frame, std::span<std::uint32_t> numbers, std::size_t worker) {
        const Chunk values = frame.evaluate(*key);
        if (values.type == DataType::String) {
            texts.number(frame, values.values<std::string_view>(), values.nulls, numbers, worker);
        } else if (byteSize(values.type) == 8 && !isFloat(values.type)) {
            words.number(frame, values.values<std::uint64_t>(), values.nulls, numbers, worker);
        } else {
            ChunkRoom<std::uint64_t> room;
            orderWords(values, false, 0, room.first(values.size));
            words.number(frame, room.first(values.size), nullptr, numbers, worker);
        }
    }

    StepPtr key;
    Dictionary<std::uint64_t> words;
    Dictionary<std::string_view> texts;
    Dictionary<std::uint64_t> pairs;
};

GroupNumbers::GroupNumbers(std::vector<StepPtr> keys, std::size_t capacity, const Resources& resources) {
    for (StepPtr& key : keys) {
        m_levels.push_back(std::make_unique<Level>(std::move(key), capacity, resources));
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
        level->pairs.number(frame, pairs, nullptr, numbers, worker);
    }
}

std::vector<std::uint64_t> GroupNumbers::rows() const {
    const Level& last = *m_levels.back();
    return m_levels.size() > 1                  ? last.pairs.rows()
           : last.key->type == DataType::String ? last.texts.rows()
                                                : last.words.rows();
}

} // namespace milliard
