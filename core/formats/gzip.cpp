#include "core/formats/gzip.h"

#include "core/base/error.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

namespace milliard {

Inflater::Inflater(std::string_view compressed, std::string context)
    : m_stream(std::make_unique<z_stream>()), m_rest(compressed), m_context(std::move(context)) {
    constexpr int eitherHeader = MAX_WBITS + 32;
    if (inflateInit2(m_stream.get(), eitherHeader) != Z_OK) {
        throw std::bad_alloc();
    }
}

Inflater::~Inflater() {
    inflateEnd(m_stream.get());
}

std::size_t Inflater::read(std::span<char> room) {
    constexpr std::size_t mostAtOnce = std::size_t{1} << 30;
    std::size_t filled = 0;
    while (filled < room.size() && !m_hasEnded) {
        m_stream->next_in = reinterpret_cast<const Bytef*>(m_rest.data());
        m_stream->avail_in = static_cast<uInt>(std::min(m_rest.size(), mostAtOnce));
        m_stream->next_out = reinterpret_cast<Bytef*>(room.data() + filled);
        m_stream->avail_out = static_cast<uInt>(std::min(room.size() - filled, mostAtOnce));
        const int status = inflate(m_stream.get(), Z_NO_FLUSH);
        m_rest.remove_prefix(
            static_cast<std::size_t>(reinterpret_cast<const char*>(m_stream->next_in) - m_rest.data()));
        filled = static_cast<std::size_t>(reinterpret_cast<char*>(m_stream->next_out) - room.data());
        if (status == Z_STREAM_END) {
            m_hasEnded = !m_rest.starts_with(gzipMagic);
            inflateReset(m_stream.get());
        } else if (status == Z_BUF_ERROR) {
            fail("{}: the compressed data are truncated", m_context);
        } else if (status != Z_OK) {
            fail("{}: the compressed data are damaged: {}", m_context, m_stream->msg != nullptr ? m_stream->msg : "");
        }
    }
    return filled;
}

void Inflater::readExactly(std::span<char> room) {
    // Reading on checks the checksum too.
    if (char more = 0; read(room) != room.size() || read({&more, 1}) != 0) {
        fail("{}: the compressed data are not as long as the header says", m_context);
    }
}

void unshuffle(std::string_view planes, std::size_t valueBytes, char* values) {
    constexpr std::size_t valuesInCache = 1024;
    const std::size_t count = planes.size() / valueBytes;
    for (std::size_t first = 0; first < count; first += valuesInCache) {
        const std::size_t end = std::min(first + valuesInCache, count);
        for (std::size_t byte = 0; byte < valueBytes; ++byte) {
            for (std::size_t index = first; index < end; ++index) {
                values[index * valueBytes + byte] = planes[byte * count + index];
            }
        }
    }
    std::ranges::copy(planes.substr(count * valueBytes), values + count * valueBytes);
}

} // namespace milliard
