#include "core/table/scratch.h"

#include "core/table/cache_folder.h"
#include "core/table/work_files.h"

#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

namespace milliard {
namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;

/// No file is worth making for less.
constexpr std::size_t leastOnDisk = 4096;

} // namespace

void Scratch::Block::write(std::size_t offset, std::string_view bytes) const {
    if (m_writer) {
        m_writer->file().writeAt(offset, bytes);
    } else {
        std::ranges::copy(bytes, reinterpret_cast<char*>(memory()) + offset);
    }
}

void Scratch::Block::adopt(MappedFilePtr file) {
    m_file = std::move(file);
    m_bytes = m_file->bytes();
}

std::optional<Scratch::Block> Scratch::Block::find(const std::string& name) {
    MappedFilePtr file = findEntry(name);
    if (!file) {
        return std::nullopt;
    }
    Block block;
    block.adopt(std::move(file));
    return block;
}

Scratch::Block Scratch::Block::store(const std::string& name, std::size_t size) const {
    PendingEntry entry(name, size);
    entry.file().append(m_bytes.substr(0, size));
    Block stored;
    stored.adopt(entry.commit());
    return stored;
}

bool Scratch::hasRoomFor(double bytes) const {
    return bytes <= static_cast<double>(*m_left) ||
           bytes <= static_cast<double>(std::min(std::filesystem::space(cacheEntryFolder()).available, workRoom()));
}

Scratch::Block Scratch::allocate(std::size_t bytes, Place place) const {
    Block block;
    if (bytes >= leastOnDisk && (place == Place::Disk || (place == Place::Anywhere && !hasMemoryFor(bytes)))) {
        block.m_writer = std::make_shared<PendingEntry>("scratch", 0);
        block.m_writer->file().reserve(bytes);
        block.adopt(block.m_writer->mapSoFar());
        return block;
    }
    // Huge pages take a tenth of the time to provide, and scattered reads of them miss no table of pages.
    const std::size_t alignment = bytes >= hugePage ? hugePage : 64;
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    if (alignment == hugePage) {
        ::madvise(memory, bytes, MADV_HUGEPAGE);
    }
    *m_left -= static_cast<std::int64_t>(bytes);
    block.m_memory.reset(static_cast<std::byte*>(memory), [left = m_left, bytes](std::byte* held) {
        std::free(held);
        *left += static_cast<std::int64_t>(bytes);
    });
    block.m_bytes = {static_cast<const char*>(memory), bytes};
    return block;
}

} // namespace milliard
