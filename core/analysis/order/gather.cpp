#include "core/analysis/order/gather.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace milliard {
namespace {

template <class T, class Keep>
void scatter(const T* from, std::span<const std::uint32_t> places, std::size_t width, T* to, const Keep& keep) {
    if (width == 1) {
        constexpr std::size_t ahead = 32;
        for (std::size_t index = 0; index < places.size(); ++index) {
            __builtin_prefetch(to + places[std::min(index + ahead, places.size() - 1)], 1);
            to[places[index]] = keep(from[index]);
        }
        return;
    }
    for (const std::uint32_t place : places) {
        std::transform(from, from + width, to + place * width, keep);
        from += width;
    }
}

} // namespace

void Gather::aimAt(std::span<const std::uint64_t> rows, const Table& table) {
    m_table = &table;
    m_rows = rows.size();
    // Rows are counted into stretches of the table, none of which spans two multiples of 2^32.
    const auto tableRows = static_cast<std::uint64_t>(table.info.rows);
    const auto shift =
        std::min<std::uint64_t>(std::bit_width(tableRows / std::clamp<std::size_t>(rows.size() / 16, 1, 512)), 32);
    std::vector<std::uint32_t> ends((tableRows >> shift) + 1);
    for (const std::uint64_t row : rows) {
        if (row != noRow) {
            ++ends[row >> shift];
        }
    }
    const std::size_t present = std::accumulate(ends.begin(), ends.end(), std::size_t{0});
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    m_picks.resize(present);
    m_places.resize(present);
    for (std::size_t place = 0; place < rows.size(); ++place) {
        if (const std::uint64_t row = rows[place]; row != noRow) {
            const std::uint32_t slot = ends[row >> shift]++;
            m_picks[slot] = static_cast<std::uint32_t>(row);
            m_places[slot] = static_cast<std::uint32_t>(place);
        }
    }
    m_pieces.clear();
    std::size_t next = 0;
    for (std::uint64_t base = 0; next < present; base += std::uint64_t{1} << 32) {
        const std::size_t end = ends[std::min<std::size_t>((base | UINT32_MAX) >> shift, ends.size() - 1)];
        for (; next < end; next += m_pieces.back().count) {
            m_pieces.push_back({static_cast<std::int64_t>(base), next, std::min(maxChunkRows, end - next)});
        }
    }
}

void Gather::forEachFrame(const std::function<void(Frame&, std::span<const std::uint32_t>)>& visit) const {
    Frame frame(*m_table);
    for (const Piece& piece : m_pieces) {
        frame.moveTo({piece.base, piece.count, &m_picks[piece.first]});
        visit(frame, std::span(m_places).subspan(piece.first, piece.count));
    }
}

Chunk Gather::read(const Step& step, ChunkBuffer& buffer) const {
    const std::size_t width = step.valuesPerRow();
    return visitType(step.type, [&]<class T>(T) {
        const std::span<T> values = buffer.values<T>(m_rows * width);
        std::uint8_t* nulls = nullptr;
        const auto beginNulls = [&](std::uint8_t flag) {
            std::fill_n(nulls = buffer.nulls(values.size()).data(), values.size(), flag);
        };
        if (m_picks.size() < m_rows) {
            std::ranges::fill(values, nullValue<T>());
            if (!isFloat(step.type)) {
                beginNulls(1);
            }
        }
        forEachFrame([&](Frame& frame, std::span<const std::uint32_t> places) {
            const Chunk chunk = frame.evaluate(step);
            scatter(chunk.values<T>().data(), places, width, values.data(), [&](T value) {
                if constexpr (std::is_same_v<T, std::string_view>) {
                    return buffer.keep(value);
                } else {
                    return value;
                }
            });
            if (nulls == nullptr && chunk.nulls != nullptr) {
                beginNulls(0);
            }
            if (nulls != nullptr) {
                const std::vector<std::uint8_t> none(chunk.nulls != nullptr ? 0 : chunk.size);
                scatter(chunk.nulls != nullptr ? chunk.nulls : none.data(), places, width, nulls, std::identity());
            }
        });
        return Chunk{step.type, values.size(), values.data(), nulls};
    });
}

} // namespace milliard
