#pragma once

#include "core/analysis/order/gather.h"
#include "core/analysis/order/order_words.h"
#include "core/analysis/resources.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace milliard {

inline std::uint64_t keyHash(std::uint64_t word) {
    constexpr std::uint64_t goldenRatio = 0x9e37'79b9'7f4a'7c15;
    return (word ^ word >> 32) * goldenRatio;
}

inline std::uint64_t keyHash(std::string_view text) {
    return std::hash<std::string_view>()(text);
}

/// From keys to numbers above 0, by open addressing.
template <class Key>
class KeyNumbers {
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
    std::span<const Slot> slots() const { return m_slots; }
    bool outgrowsCache() const { return m_slots.size() > 32'768; }

    void insert(Slot slot) {
        const_cast<Slot&>(find(slot.key, keyHash(slot.key))) = slot;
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
                const_cast<Slot&>(find(slot.key, keyHash(slot.key))) = slot;
            }
        }
    }

    std::vector<Slot> m_slots{256};
    std::size_t m_mask = 255;
    std::size_t m_count = 0;
    int m_shift = 56;
};

/// Thrown when a number would reach a Dictionary's capacity.
struct TooManyKeys : std::exception {};

/// The table's row for one of the keys that are being numbered.
using RowFinder = std::function<std::uint64_t(std::size_t index)>;

/// Numbers the values of one key; null is 0. Each worker looks in a table of its own, and asks the shared one only
/// about keys that are new to it.
template <class Key>
class Dictionary {
public:
    Dictionary(std::size_t capacity, std::size_t workers) : m_capacity(capacity), m_own(workers) {}

    void number(const RowFinder& rowAt, std::span<const Key> keys, const std::uint8_t* nulls,
                std::span<std::uint32_t> numbers, std::size_t worker) {
        KeyNumbers<Key>& own = m_own[worker];
        bool hasNew = false;
        if (own.outgrowsCache()) {
            constexpr std::size_t ahead = 16;
            ChunkRoom<std::uint64_t> room;
            const std::span<std::uint64_t> hashes = room.first(keys.size());
            std::ranges::transform(keys, hashes.begin(), [](Key key) { return keyHash(key); });
            for (std::size_t row = 0; row < keys.size(); ++row) {
                own.prefetch(hashes[std::min(row + ahead, keys.size() - 1)]);
                numbers[row] = own.find(keys[row], hashes[row]).number;
                hasNew |= numbers[row] == 0;
            }
        } else {
            for (std::size_t row = 0; row < keys.size(); ++row) {
                numbers[row] = own.find(keys[row], keyHash(keys[row])).number;
                hasNew |= numbers[row] == 0;
            }
        }
        if (hasNew) {
            learn(rowAt, keys, nulls, numbers, own);
        }
        for (std::size_t row = 0; nulls != nullptr && row < keys.size(); ++row) {
            if (nulls[row] != 0) {
                numbers[row] = 0;
                if (m_nullRow.load(std::memory_order_relaxed) == noRow) {
                    m_nullRow = rowAt(row);
                }
            }
        }
    }

    std::vector<std::uint64_t> rows() const {
        std::vector<std::uint64_t> all = m_rows;
        all[0] = m_nullRow;
        return all;
    }

    /// By their numbers. Not while a worker is numbering.
    std::vector<Key> keys() const {
        std::vector<Key> all(m_rows.size());
        for (const auto& slot : m_shared.slots()) {
            all[slot.number] = slot.key;
        }
        return all;
    }

private:
    void learn(const RowFinder& rowAt, std::span<const Key> keys, const std::uint8_t* nulls,
               std::span<std::uint32_t> numbers, KeyNumbers<Key>& own) {
        std::vector<std::size_t> unknown;
        for (std::size_t row = 0; row < keys.size(); ++row) {
            if (numbers[row] == 0 && (nulls == nullptr || nulls[row] == 0)) {
                unknown.push_back(row);
            }
        }
        std::vector<typename KeyNumbers<Key>::Slot> slots(unknown.size());
        if (!unknown.empty()) {
            const std::lock_guard lock(m_mutex);
            std::ranges::for_each(unknown, [&](std::size_t row) { m_shared.prefetch(keyHash(keys[row])); });
            std::ranges::transform(unknown, slots.begin(),
                                   [&](std::size_t row) { return sharedSlot(keys[row], rowAt, row); });
        }
        for (std::size_t index = 0; index < unknown.size(); ++index) {
            numbers[unknown[index]] = slots[index].number;
            if (own.find(slots[index].key, keyHash(slots[index].key)).number == 0) {
                own.insert(slots[index]);
            }
        }
    }

    typename KeyNumbers<Key>::Slot sharedSlot(Key key, const RowFinder& rowAt, std::size_t row) {
        typename KeyNumbers<Key>::Slot slot = m_shared.find(key, keyHash(key));
        if (slot.number != 0) {
            return slot;
        }
        if constexpr (std::is_same_v<Key, std::string_view>) {
            m_textBytes += key.size();
            key = m_text.keep(key);
        }
        if (m_rows.size() >= m_capacity || m_textBytes > 128 * m_capacity) {
            throw TooManyKeys();
        }
        slot = {key, static_cast<std::uint32_t>(m_rows.size())};
        m_rows.push_back(rowAt(row));
        m_shared.insert(slot);
        return slot;
    }

    std::size_t m_capacity;
    PerWorker<KeyNumbers<Key>> m_own;
    std::atomic<std::uint64_t> m_nullRow = noRow;

    std::mutex m_mutex;
    KeyNumbers<Key> m_shared;
    std::vector<std::uint64_t> m_rows{noRow};
    ChunkBuffer m_text;
    std::size_t m_textBytes = 0;
};

} // namespace milliard
