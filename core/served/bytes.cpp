#include "core/served/bytes.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace milliard::served {
namespace {

/// A step of this or more has its remainder after all the steps.
constexpr std::uint64_t longStep = 255;

double leastPositive(std::span<const double> values) {
    double least = HUGE_VAL;
    for (const double value : values) {
        least = value > 0 && value < least ? value : least;
    }
    return least;
}

void requireFlags(std::string_view bytes) {
    if (std::ranges::any_of(bytes, [](char flag) { return flag != 0 && flag != 1; })) {
        failAsMalformed("a flag is neither 0 nor 1");
    }
}

} // namespace

void failAsMalformed(std::string_view cause) {
    fail("a message is malformed: {}", cause);
}

void ByteWriter::natural(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        m_bytes += static_cast<char>(number | 0x80U);
    }
    m_bytes += static_cast<char>(number);
}

void ByteWriter::text(std::string_view text) {
    natural(text.size());
    m_bytes += text;
}

bool ByteWriter::multiples(std::span<const double> values, double unit) {
    std::vector<std::uint8_t> steps(values.size());
    std::uint8_t* next = steps.data();
    ByteWriter remainders;
    const double inverse = 1 / unit;
    std::int64_t before = 0;
    for (const double value : values) {
        const double halfAbove = value * inverse + 0.5;
        if (!(halfAbove >= 0 && halfAbove < 0x1p51)) {
            return false;
        }
        const auto multiple = static_cast<std::int64_t>(halfAbove);
        if (std::bit_cast<std::uint64_t>(static_cast<double>(multiple) * unit) != std::bit_cast<std::uint64_t>(value)) {
            return false;
        }
        const std::uint64_t step = zigzag(multiple - before);
        before = multiple;
        *next++ = static_cast<std::uint8_t>(std::min(step, longStep));
        if (step >= longStep) {
            remainders.natural(step - longStep);
        }
    }
    natural(1);
    plain(&unit);
    plain(steps.data(), steps.size());
    m_bytes += remainders.m_bytes;
    return true;
}

void ByteWriter::numbers(std::span<const double> values) {
    natural(values.size());
    // An estimate's counts are all scaled up by one factor.
    if (!multiples(values, 1) && !multiples(values, leastPositive(values))) {
        natural(0);
        plain(values.data(), values.size());
    }
}

void ByteWriter::chunk(const Chunk& chunk) {
    natural(static_cast<std::uint64_t>(chunk.type));
    natural(chunk.size);
    natural(chunk.nulls != nullptr ? 1 : 0);
    if (chunk.nulls != nullptr) {
        plain(chunk.nulls, chunk.size);
    }
    // What lies under a null is left over from other work, so it is not sent.
    if (chunk.type == DataType::String) {
        for (std::size_t index = 0; index < chunk.size; ++index) {
            text(chunk.isNull(index) ? "" : chunk.values<std::string_view>()[index]);
        }
        return;
    }
    const std::size_t start = m_bytes.size();
    const std::size_t width = byteSize(chunk.type);
    plain(static_cast<const char*>(chunk.data), chunk.size * width);
    for (std::size_t index = 0; chunk.nulls != nullptr && index < chunk.size; ++index) {
        if (chunk.nulls[index] != 0) {
            std::fill_n(&m_bytes[start + index * width], width, '\0');
        }
    }
}

std::string_view ByteReader::take(std::size_t bytes) {
    if (bytes > m_rest.size()) {
        failAsMalformed("it ends too soon");
    }
    const std::string_view taken = m_rest.substr(0, bytes);
    m_rest.remove_prefix(bytes);
    return taken;
}

std::uint64_t ByteReader::natural(std::uint64_t most) {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const std::uint64_t byte = plain<std::uint8_t>();
        number |= (byte & 0x7FU) << shift;
        if ((shift == 63 && byte > 1) || number > most) {
            failAsMalformed("a number is too large for its place");
        }
        if (byte < 0x80) {
            return number;
        }
    }
}

std::size_t ByteReader::count() {
    const std::uint64_t count = natural();
    if (count > m_rest.size()) {
        failAsMalformed("a length reaches beyond its end");
    }
    return count;
}

std::vector<double> ByteReader::numbers() {
    const std::size_t size = count();
    if (natural(1) == 0) {
        const std::string_view bytes = take(size * sizeof(double));
        std::vector<double> values(size);
        bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
        return values;
    }
    const auto unit = plain<double>();
    const std::string_view steps = take(size);
    std::vector<double> values(size);
    double* next = values.data();
    std::uint64_t multiple = 0;
    for (const char byte : steps) {
        const std::uint64_t step = static_cast<std::uint8_t>(byte);
        multiple += static_cast<std::uint64_t>(unzigzag(step == longStep ? step + natural() : step));
        *next++ = static_cast<double>(static_cast<std::int64_t>(multiple)) * unit;
    }
    return values;
}

Chunk ByteReader::chunk(ChunkBuffer& storage) {
    Chunk chunk{static_cast<DataType>(natural(static_cast<std::uint64_t>(DataType::Time)))};
    chunk.size = count();
    if (natural(isFloat(chunk.type) ? 0 : 1) == 1) {
        const std::string_view flags = take(chunk.size);
        requireFlags(flags);
        std::uint8_t* nulls = storage.nulls(chunk.size).data();
        flags.copy(reinterpret_cast<char*>(nulls), flags.size());
        chunk.nulls = nulls;
    }
    if (chunk.type == DataType::String) {
        const std::span<std::string_view> texts = storage.values<std::string_view>(chunk.size);
        std::ranges::generate(texts, [&] { return storage.keep(text()); });
        chunk.data = texts.data();
        return chunk;
    }
    const std::string_view bytes = take(chunk.size * byteSize(chunk.type));
    if (chunk.type == DataType::Bool) {
        requireFlags(bytes);
    }
    char* values = storage.values<char>(bytes.size()).data();
    bytes.copy(values, bytes.size());
    chunk.data = values;
    return chunk;
}

void ByteReader::requireEnd() const {
    if (!m_rest.empty()) {
        failAsMalformed("it goes on after its end");
    }
}

} // namespace milliard::served
