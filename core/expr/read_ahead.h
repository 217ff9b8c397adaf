#pragma once

#include "core/table/chunk.h"

#include <array>

namespace milliard {

/// Where this thread's next chunk lies. A kernel that computes more than it reads leaves the memory bus idle, so it
/// fetches those rows on the side. A wrong guess costs only time.
class ReadAhead {
public:
    static ReadAhead& ofThisThread() {
        thread_local ReadAhead upcoming;
        return upcoming;
    }

    void expectAfter(const Chunk& chunk) {
        if (m_count < m_runs.size()) {
            const std::size_t width = byteSize(chunk.type);
            m_runs[m_count++] = {reinterpret_cast<std::uintptr_t>(chunk.data) + chunk.size * width, width};
        }
    }

    /// For every eighth row.
    [[gnu::always_inline]] void fetch(std::size_t row) const {
        for (std::size_t index = 0; index < m_count; ++index) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie beyond any object.
            __builtin_prefetch(reinterpret_cast<const void*>(m_runs[index].start + row * m_runs[index].width), 0, 2);
        }
    }

private:
    struct Run {
        std::uintptr_t start;
        std::size_t width;
    };

    std::array<Run, 3> m_runs{};
    std::size_t m_count = 0;
};

} // namespace milliard
