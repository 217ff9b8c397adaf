#include "core/served/frames.h"

#include "core/base/error.h"
#include "core/served/bytes.h"
#include "core/served/limits.h"

#include <zstd.h>

#include <cstring>

namespace milliard::served {
namespace {

struct FrameHead {
    std::uint32_t packedBytes = 0;
    std::uint32_t plainBytes = 0;
};

} // namespace

std::string framed(std::string_view message) {
    if (message.size() > messageBytes) {
        fail("the answer is larger than the limit of {} MiB", messageBytes >> 20U);
    }
    std::string frame(sizeof(FrameHead), '\0');
    if (message.empty()) {
        return frame;
    }
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) {
        throw std::bad_alloc();
    }
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t room = ZSTD_compressBound(message.size());
    frame.resize(sizeof(FrameHead) + room);
    const std::size_t packed =
        ZSTD_compress2(context.get(), &frame[sizeof(FrameHead)], room, message.data(), message.size());
    if (ZSTD_isError(packed) != 0) {
        fail("the answer cannot be compressed: {}", ZSTD_getErrorName(packed));
    }
    const FrameHead head{static_cast<std::uint32_t>(packed), static_cast<std::uint32_t>(message.size())};
    std::memcpy(frame.data(), &head, sizeof head);
    frame.resize(sizeof head + packed);
    return frame;
}

void FrameReader::add(std::string_view bytes) {
    m_pending += bytes;
    while (m_pending.size() >= sizeof(FrameHead)) {
        const auto [packedBytes, plainBytes] = ByteReader(m_pending).plain<FrameHead>();
        if (plainBytes > messageBytes || packedBytes > ZSTD_compressBound(plainBytes)) {
            failAsMalformed("its frame is longer than the limit");
        }
        if (m_pending.size() < sizeof(FrameHead) + packedBytes) {
            return;
        }
        if (plainBytes > 0) {
            // Its pages are touched only as far as the packed bytes really fill them.
            const auto plain = std::make_unique_for_overwrite<char[]>(plainBytes);
            if (ZSTD_decompress(plain.get(), plainBytes, &m_pending[sizeof(FrameHead)], packedBytes) != plainBytes) {
                failAsMalformed("its frame is damaged");
            }
            m_take({plain.get(), plainBytes});
        }
        m_pending.erase(0, sizeof(FrameHead) + packedBytes);
    }
}

} // namespace milliard::served
