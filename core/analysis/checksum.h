#pragma once

#include "core/expr/expression.h"
#include "core/expr/frame.h"

namespace milliard {

/// Only reads the values. Benchmarks measure scans against it.
struct ChecksumRequest {
    std::vector<Expression> expressions;
};

struct Checksum {
    /// The sum of the values' bytes, modulo 256.
    std::uint64_t sum = 0;
};

class ChecksumBuilder {
public:
    ChecksumBuilder(const ChecksumRequest& request, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    Checksum result(double scale) const;

private:
    struct alignas(64) Part {
        std::uint64_t sum = 0;
        std::vector<Chunk> chunks;
    };

    std::vector<StepPtr> m_inputs;
    std::vector<Part> m_parts;
};

} // namespace milliard
