#pragma once

#include "core/table/cache_entry.h"

#include <atomic>
#include <memory>
#include <span>

namespace milliard {

/// Room for work that grows with a table: in memory while a budget lasts, and after that in files that nobody else
/// sees. Copies share the budget. For any thread.
class Scratch {
public:
    class Block {
    public:
        std::string_view bytes() const { return m_bytes; }
        /// Null for a block in a file.
        std::byte* memory() const { return m_memory.get(); }

        /// For any number of threads at once.
        void write(std::size_t offset, std::string_view bytes) const;
        /// Ends the writing, which gives back a file's descriptors.
        void seal() { m_writer.reset(); }

        /// Nothing if the cache has no such entry.
        static std::optional<Block> find(const std::string& name);
        /// Puts the first `size` bytes into the cache, and returns them from there.
        Block store(const std::string& name, std::size_t size) const;

    private:
        friend class Scratch;
        void adopt(MappedFilePtr file);

        std::string_view m_bytes;
        std::shared_ptr<std::byte> m_memory;
        std::shared_ptr<PendingEntry> m_writer;
        MappedFilePtr m_file;
    };

    explicit Scratch(std::size_t memoryBytes) : m_left(std::make_shared<std::atomic<std::int64_t>>(memoryBytes)) {}

    enum class Place : std::uint8_t { Anywhere, Memory, Disk };

    /// Throws Error if the disk cannot hold it.
    Block allocate(std::size_t bytes, Place place) const;
    bool hasMemoryFor(std::size_t bytes) const { return *m_left >= static_cast<std::int64_t>(bytes); }

    /// In memory or on the disk.
    bool hasRoomFor(double bytes) const;

private:
    std::shared_ptr<std::atomic<std::int64_t>> m_left;
};

/// An array that may be larger than the memory. Copies share its values.
template <class T>
class LargeArray {
public:
    LargeArray() = default;
    LargeArray(std::size_t size, const Scratch& scratch, Scratch::Place place = Scratch::Place::Anywhere)
        : LargeArray(scratch.allocate(size * sizeof(T), place)) {}

    std::size_t size() const { return m_size; }
    std::span<const T> values() const { return {reinterpret_cast<const T*>(m_block.bytes().data()), m_size}; }
    const T& operator[](std::size_t index) const { return values()[index]; }
    /// Only of one that lies in memory.
    std::span<T> writable() const { return {reinterpret_cast<T*>(m_block.memory()), m_size}; }
    std::size_t bytesInMemory() const { return m_block.memory() != nullptr ? m_block.bytes().size() : 0; }

    void write(std::size_t first, std::span<const T> values) const {
        m_block.write(first * sizeof(T), {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    void truncate(std::size_t size) { m_size = size; }
    void seal() { m_block.seal(); }

    static std::optional<LargeArray> find(const std::string& name) {
        std::optional<Scratch::Block> block = Scratch::Block::find(name);
        return block ? std::optional(LargeArray(std::move(*block))) : std::nullopt;
    }
    LargeArray storedAs(const std::string& name) const { return LargeArray(m_block.store(name, m_size * sizeof(T))); }

private:
    explicit LargeArray(Scratch::Block block) : m_block(std::move(block)), m_size(m_block.bytes().size() / sizeof(T)) {}

    Scratch::Block m_block;
    std::size_t m_size = 0;
};

} // namespace milliard
