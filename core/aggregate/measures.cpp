#include "core/aggregate/measures.h"

#include "core/analysis/groups/group_by.h"
#include "core/analysis/order/order_words.h"
#include "core/base/error.h"
#include "core/base/overloaded.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <cmath>

namespace milliard::aggregate {
namespace {

using Kind = Statistic::Kind;

void flagValues(const Chunk& values, Word* flags) {
    const std::size_t size = values.size;
    visitType(values.type, [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            std::ranges::transform(values.values<T>(), flags, [](T value) -> Word { return !std::isnan(value); });
        } else {
            const std::uint8_t* nulls = nullFlags(values);
            std::transform(nulls, nulls + size, flags, [](std::uint8_t isNull) -> Word { return isNull ^ 1; });
        }
    });
}

void encodeSums(const Chunk& values, const Word* flags, Word* first, Word* second) {
    const std::size_t size = values.size;
    visitType(values.type, [&]<class T>(T) {
        const T* from = values.values<T>().data();
        for (std::size_t row = 0; row < size; ++row) {
            if constexpr (std::is_floating_point_v<T>) {
                first[row] = std::bit_cast<Word>(double{from[row]}) & -flags[row];
                second[row] = 0;
            } else if constexpr (std::is_integral_v<T>) {
                const Word value = static_cast<Word>(from[row]) & -flags[row];
                first[row] = value;
                second[row] = std::is_signed_v<T> ? -(value >> 63) : 0;
            }
        }
    });
}

/// The least value is the greatest of the complements.
void encodeExtremes(const Chunk& values, const Word* flags, bool isLeast, Word* words) {
    const std::size_t size = values.size;
    orderWords(values, isLeast, 0, {words, size});
    for (std::size_t row = 0; row < size; ++row) {
        words[row] &= -flags[row];
    }
}

template <class T>
std::optional<Value> exactly(long double number) {
    using Limits = std::numeric_limits<T>;
    const bool fits = number >= Limits::lowest() && number <= Limits::max() && static_cast<T>(number) == number;
    return fits ? std::optional<Value>(static_cast<T>(number)) : std::nullopt;
}

} // namespace

std::optional<Value> exactlyAs(DataType type, const Value& number) {
    const auto convert = [type](long double exact) {
        return isFloat(type)              ? exactly<double>(exact)
               : type == DataType::UInt64 ? exactly<std::uint64_t>(exact)
               : type == DataType::Int64  ? exactly<std::int64_t>(exact)
                                          : std::nullopt;
    };
    return std::visit(Overloaded{[](Null) { return std::optional(Value()); },
                                 [](const std::string&) { return std::optional<Value>(); },
                                 [&](auto held) { return convert(held); }},
                      number);
}

Measures::Measures(const std::vector<Statistic>& statistics, const TableInfo& table, std::size_t countColumn)
    : m_statistics(statistics), m_countColumn(countColumn), m_nextColumn(countColumn + 1) {
    for (const Statistic& statistic : statistics) {
        if (statistic.kind > Kind::Max || statistic.weight) {
            fail("many group-bys at once give count, sum, mean, min and max, but not {}", statistic.text());
        }
        m_columns.emplace_back(describeStatistic(statistic, table)).name = statistic.text();
        if (statistic.arguments.empty()) {
            continue;
        }

        const Expression& expression = statistic.arguments[0];
        const auto place =
            static_cast<std::size_t>(std::ranges::find(m_expressions, expression) - m_expressions.begin());
        if (place == m_expressions.size()) {
            m_expressions.push_back(expression);
            m_arguments.push_back({requireScalar(compile(expression, table))->type, addColumn(Fold::Count)});
        }
        Argument& argument = m_arguments[place];
        const auto need = [this](std::optional<std::size_t>& column, Fold fold) {
            column = column ? *column : addColumn(fold);
        };
        if (statistic.kind == Kind::Sum || statistic.kind == Kind::Mean) {
            need(argument.sum, isFloat(argument.type) ? Fold::RealSum : Fold::WholeSum);
        } else if (statistic.kind != Kind::Count) {
            need(statistic.kind == Kind::Min ? argument.least : argument.most, Fold::Greatest);
        }
    }
}

std::size_t Measures::addColumn(Fold fold) {
    m_folds.push_back(fold);
    m_nextColumn += wordsIn(fold);
    return m_nextColumn - wordsIn(fold);
}

void Measures::encode(std::span<const Chunk> values, std::size_t first, std::size_t count, Records& to) const {
    std::fill_n(to.endOf(m_countColumn), count, 1);
    for (std::size_t place = 0; place < m_arguments.size(); ++place) {
        const Argument& argument = m_arguments[place];
        const Chunk part = values[place].part(first, count);
        Word* flags = to.endOf(argument.values);
        flagValues(part, flags);
        if (argument.sum) {
            encodeSums(part, flags, to.endOf(*argument.sum), to.endOf(*argument.sum + 1));
        }
        if (argument.least) {
            encodeExtremes(part, flags, true, to.endOf(*argument.least));
        }
        if (argument.most) {
            encodeExtremes(part, flags, false, to.endOf(*argument.most));
        }
    }
}

long double Measures::Argument::sumIn(const RecordSpan& records, std::size_t group) const {
    const std::array state{records.column(*sum)[group], records.column(*sum + 1)[group]};
    if (!isFloat(type)) {
        return static_cast<long double>(WholeSumFold::sumOf(state));
    }
    const auto [rounded, lost] = std::bit_cast<std::array<double, 2>>(state);
    return std::isfinite(lost) ? rounded + lost : rounded;
}

Value Measures::Argument::extremeIn(const RecordSpan& records, std::size_t group, bool isLeast) const {
    if (records.column(values)[group] == 0) {
        return {};
    }
    return valueOfWord(isLeast ? ~records.column(*least)[group] : records.column(*most)[group], type);
}

Value Measures::valueOf(std::size_t statistic, const Argument& argument, const RecordSpan& records, std::size_t group,
                        double scale) const {
    const Statistic& wanted = m_statistics[statistic];
    const Word count = records.column(argument.values)[group];
    if (wanted.kind == Kind::Count) {
        return static_cast<std::int64_t>(std::llround(static_cast<long double>(count) * scale));
    }
    if (count == 0 || wanted.kind == Kind::Min || wanted.kind == Kind::Max) {
        return argument.extremeIn(records, group, wanted.kind == Kind::Min);
    }

    const long double sum = argument.sumIn(records, group);
    if (wanted.kind == Kind::Mean || isFloat(argument.type)) {
        return static_cast<double>(wanted.kind == Kind::Mean ? sum / count : sum * scale);
    }
    // A long double holds every sum that fits, and no rounding brings one that does not back into range.
    const long double whole = std::round(sum * scale);
    const std::optional<Value> exact =
        argument.type == DataType::UInt64 ? exactly<std::uint64_t>(whole) : exactly<std::int64_t>(whole);
    if (!exact && scale == 1) {
        fail("{0} does not fit in 64 bits; for a rounded one, write sum({1} * 1.0)", wanted.text(),
             wanted.arguments[0].text());
    }
    return exact.value_or(Value());
}

Chunk Measures::decode(std::size_t statistic, const RecordSpan& records, double scale, ChunkBuffer& buffer) const {
    const std::vector<Expression>& arguments = m_statistics[statistic].arguments;
    const Argument argument = arguments.empty()
                                  ? Argument{DataType::Int64, m_countColumn}
                                  : m_arguments[std::ranges::find(m_expressions, arguments[0]) - m_expressions.begin()];
    const DataType type = m_columns[statistic].type;
    return visitType(type, [&]<class T>(T) {
        const std::span<T> values = buffer.values<T>(records.size);
        const std::span<std::uint8_t> nulls = buffer.nulls(records.size);
        if constexpr (sizeof(T) == sizeof(Word)) {
            for (std::size_t group = 0; group < records.size; ++group) {
                const Value value = valueOf(statistic, argument, records, group, scale);
                nulls[group] = std::holds_alternative<Null>(value);
                values[group] = nulls[group] != 0 ? nullValue<T>() : std::get<T>(value);
            }
        }
        return Chunk{type, values.size(), values.data(), isFloat(type) ? nullptr : nulls.data()};
    });
}

bool Measures::convert(const Measures& earlier, const RecordSpan& records, Records& to) const {
    for (std::size_t column = m_countColumn; column < m_nextColumn; ++column) {
        std::copy_n(records.column(column - m_countColumn + earlier.m_countColumn), records.size, to.endOf(column));
    }
    for (std::size_t place = 0; place < m_arguments.size(); ++place) {
        const Argument& from = earlier.m_arguments[place];
        const Argument& argument = m_arguments[place];
        for (std::size_t group = 0; from.type != argument.type && group < records.size; ++group) {
            if (records.column(from.values)[group] == 0) {
                continue;
            }
            if (isFloat(from.type) && !isFloat(argument.type)) {
                return false;
            }
            if (argument.sum && isFloat(argument.type)) {
                const long double sum = from.sumIn(records, group);
                to.endOf(*argument.sum)[group] = std::bit_cast<Word>(static_cast<double>(sum));
                to.endOf(*argument.sum + 1)[group] =
                    std::bit_cast<Word>(static_cast<double>(sum - static_cast<double>(sum)));
            }
            for (const bool isLeast : {true, false}) {
                const std::optional<std::size_t> column = isLeast ? argument.least : argument.most;
                if (!column) {
                    continue;
                }
                const std::optional<Value> extreme = exactlyAs(argument.type, from.extremeIn(records, group, isLeast));
                if (!extreme) {
                    return false;
                }
                ChunkBuffer buffer;
                const Word hasValue = 1;
                encodeExtremes(repeatConstant(*constantStep(*extreme), 1, buffer), &hasValue, isLeast,
                               &to.endOf(*column)[group]);
            }
        }
    }
    return true;
}

} // namespace milliard::aggregate
