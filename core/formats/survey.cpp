#include "core/formats/survey.h"

#include "core/table/byte_order.h"

#include <algorithm>
#include <numeric>

namespace milliard {
namespace {

constexpr std::size_t searchedValues = 65'536;

/// Numbers the values of T from the end of its range that data are least likely to reach. It is its own inverse.
template <class T>
BitsOf<T> fromFarEnd(BitsOf<T> bits) {
    constexpr T farEnd = std::is_signed_v<T> ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
    return bits ^ static_cast<BitsOf<T>>(farEnd);
}

class Surveyor {
public:
    explicit Surveyor(DataType type)
        : m_type(type),
          m_used(isInteger(type) || type == DataType::Time ? (byteSize(type) == 1 ? 256 : searchedValues) : 0) {}

    void add(const Chunk& chunk) {
        m_result.hasNulls = m_result.hasNulls || (chunk.nulls != nullptr && unionOfBytes(chunk.nulls, chunk.size) != 0);
        visitType(m_type, [&]<class T>(T) {
            const std::span<const T> values = chunk.values<T>();
            for (std::size_t index = 0; index < values.size(); ++index) {
                if (chunk.nulls == nullptr || chunk.nulls[index] == 0) {
                    addValue(values[index]);
                }
            }
        });
    }

    ColumnSurvey result() const {
        ColumnSurvey survey = m_result;
        const auto unused = std::find(m_used.begin(), m_used.end(), false);
        visitType(m_type, [&]<class T>(T) {
            if constexpr (std::is_integral_v<T>) {
                if (survey.hasNulls && unused != m_used.end()) {
                    survey.unusedValue = fromFarEnd<T>(static_cast<BitsOf<T>>(unused - m_used.begin()));
                }
            }
        });
        return survey;
    }

private:
    template <class T>
    void addValue(T value) {
        if constexpr (std::is_same_v<T, std::string_view>) {
            m_result.textBytes += value.size();
            m_result.longestText = std::max(m_result.longestText, value.size());
            m_result.isAscii = m_result.isAscii &&
                               unionOfBytes(reinterpret_cast<const std::uint8_t*>(value.data()), value.size()) < 0x80;
        } else if constexpr (std::is_integral_v<T>) {
            m_result.fitsInt64 = m_result.fitsInt64 && std::in_range<std::int64_t>(value);
            if (const std::size_t place = fromFarEnd<T>(static_cast<BitsOf<T>>(value)); place < m_used.size()) {
                m_used[place] = true;
            }
        }
    }

    DataType m_type;
    std::vector<bool> m_used;
    ColumnSurvey m_result;
};

} // namespace

Survey surveyColumns(const RowSource& rows, const Progress& progress, DataType also) {
    const std::vector<ColumnInfo>& columns = rows.info().columns;
    std::vector<std::size_t> wanted;
    std::vector<Surveyor> surveyors;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const ColumnInfo& column = columns[index];
        if (column.type == DataType::String || column.type == also || (column.mayHoldNulls && !isFloat(column.type))) {
            wanted.push_back(index);
            surveyors.emplace_back(column.type);
        }
    }
    const double share = 0.3 * static_cast<double>(wanted.size()) / static_cast<double>(columns.size());
    Survey survey{std::vector<ColumnSurvey>(columns.size()), progress.part(share, 1)};
    if (wanted.empty()) {
        return survey;
    }
    const auto consume = [&](std::size_t /*rows*/, std::span<const Chunk> chunks) {
        progress.throwIfCancelled();
        for (std::size_t index = 0; index < chunks.size(); ++index) {
            surveyors[index].add(chunks[index]);
        }
    };
    rows.read(wanted, consume, progress.part(0, share));
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        survey.columns[wanted[index]] = surveyors[index].result();
    }
    return survey;
}

void readAllColumns(const RowSource& rows, const RowSource::Consumer& consume, const Progress& progress) {
    std::vector<std::size_t> all(rows.info().columns.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    std::int64_t missing = rows.info().rows;
    const auto countAndConsume = [&](std::size_t count, std::span<const Chunk> chunks) {
        progress.throwIfCancelled();
        missing -= static_cast<std::int64_t>(count);
        consume(count, chunks);
    };
    rows.read(all, countAndConsume, progress);
    progress.throwIfCancelled();
    if (missing != 0) {
        failBecauseRowsChanged();
    }
}

void failBecauseRowsChanged() {
    fail("the rows changed while they were being written");
}

} // namespace milliard
