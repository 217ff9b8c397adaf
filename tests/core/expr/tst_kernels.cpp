#include "core/analysis/reduce.h"
#include "core/expr/loops.h"
#include "core/expr/vector_maths.h"
#include "core/table/value.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"

#include <QTest>
#include <fmt/core.h>

#include <numbers>
#include <numeric>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Up to a few of the widest vectors, so that every length of tail occurs.
std::size_t drawLength() {
    return drawInteger(0, 140);
}

/// Random values that own their storage. Few of them differ, so that comparisons meet ties.
class DrawnChunk {
public:
    DrawnChunk(DataType type, std::size_t size) : chunk{type, size} {
        visitType(type, [&]<class T>(T) {
            const std::span<T> values = m_buffer.values<T>(size);
            std::ranges::generate(values, [type]() -> T {
                if constexpr (std::is_same_v<T, std::string_view>) {
                    return drawOneOf({"", "a", "ab", "é"});
                } else if constexpr (std::is_floating_point_v<T>) {
                    return static_cast<T>(drawOneOf<double>({0, -0.0, 1.5, -2, HUGE_VAL, nullNumber}));
                } else {
                    using Limits = std::numeric_limits<T>;
                    return type == DataType::Bool ? drawOneOf<T>({0, 1})
                                                  : drawOneOf<T>({0, 1, Limits::min(), Limits::max()});
                }
            });
            chunk.data = values.data();
        });
        if (!isFloat(type) && drawChance(0.7)) {
            const std::span<std::uint8_t> nulls = m_buffer.nulls(size);
            std::ranges::generate(nulls, [] { return drawChance(0.3); });
            chunk.nulls = nulls.data();
        }
    }

    Value operator[](std::size_t row) const { return valueAt(chunk, row); }

    Chunk chunk;

private:
    ChunkBuffer m_buffer;
};

DataType drawTypeUpTo(DataType last) {
    return static_cast<DataType>(drawInteger(0, static_cast<int>(last)));
}

} // namespace

/// Holds the SIMD kernels of expressions and statistics against plain scalar code.
class TestKernels : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void unaryMaths() {
        using enum maths::Unary;
        struct Case {
            maths::Unary function;
            double (*reference)(double);
            double tolerance = 0;
            /// Waves are accurate against their amplitude.
            double floor = 0;
        };
        for (const Case& each : {Case{Abs, ::fabs},
                                 {Sqrt, ::sqrt},
                                 {Floor, ::floor},
                                 {Ceil, ::ceil},
                                 {Round, ::nearbyint},
                                 {Exp, ::exp, 1e-15},
                                 {Log, ::log, 1e-15},
                                 {Log2, ::log2, 1e-15},
                                 {Log10, ::log10, 1e-15},
                                 {Sin, ::sin, 1e-15, 1},
                                 {Cos, ::cos, 1e-15, 1}}) {
            checkProperty(
                [&] {
                    const std::vector<double> x = drawMany(drawLength(), drawAwkward);
                    std::vector<double> result(x.size());
                    maths::apply(each.function, x.data(), x.size(), result.data());
                    for (std::size_t row = 0; row < x.size(); ++row) {
                        double alone = 0;
                        maths::apply(each.function, &x[row], 1, &alone);
                        if (!isSame(alone, result[row]) ||
                            !isClose(alone, each.reference(x[row]), each.tolerance, each.floor)) {
                            RC_FAIL(fmt::format("function {} of {} is {}, and {} alone",
                                                static_cast<int>(each.function), x[row], result[row], alone));
                        }
                    }
                },
                40);
        }
    }

    void logarithmsOfPowersAreWhole() {
        for (int power = -22; power <= 22; ++power) {
            const std::array x{std::stod(fmt::format("1e{}", power)), std::ldexp(1, 40 * power)};
            std::array<double, 2> result{};
            maths::apply(maths::Unary::Log10, x.data(), 1, result.data());
            maths::apply(maths::Unary::Log2, &x[1], 1, &result[1]);
            QVERIFY(result[0] == power && result[1] == 40 * power);
        }
    }

    void wavesReachExactlyOne() {
        for (int quarter = -200; quarter <= 200; ++quarter) {
            const double angle = quarter * std::numbers::pi / 2;
            double crest = 0;
            maths::apply(quarter % 2 == 0 ? maths::Unary::Cos : maths::Unary::Sin, &angle, 1, &crest);
            QVERIFY(std::abs(crest) == 1);
        }
    }

    void binaryMaths() {
        checkProperty([] {
            using enum maths::Binary;
            const std::vector<double> a = drawMany(drawLength(), drawAwkward);
            const std::vector<double> b = drawMany(a.size(), drawAwkward);
            const auto agrees = [&](maths::Binary function, const auto& reference) {
                std::vector<double> result(a.size());
                std::vector<double> expected(a.size());
                maths::apply(function, a.data(), b.data(), a.size(), result.data());
                std::ranges::transform(a, b, expected.begin(), reference);
                return std::ranges::equal(result, expected, isSame);
            };
            RC_ASSERT(agrees(Add, std::plus()) && agrees(Subtract, std::minus()));
            RC_ASSERT(agrees(Multiply, std::multiplies()) && agrees(Divide, std::divides()));
        });
    }

    void wrappedAnglesLieInOneTurn() {
        checkProperty([] {
            const auto end = drawOneOf({360.0, 180.0, 0.0, 90.5});
            const std::vector<double> angles =
                drawMany(drawLength(), [&] { return drawAwkward() + drawOneOf({0.0, end}); });
            const std::vector<double> ends(angles.size(), end);
            std::vector<double> result(angles.size());
            maths::apply(maths::Binary::Wrap, angles.data(), ends.data(), angles.size(), result.data());
            for (std::size_t row = 0; row < angles.size(); ++row) {
                const double angle = angles[row];

                const auto isInTurn = [&](double value) { return value >= end - 360 && value < end; };
                RC_ASSERT((std::isfinite(angle) ? isInTurn(result[row]) : std::isnan(result[row])));
                RC_ASSERT(!isInTurn(angle) || result[row] == angle);
                RC_ASSERT(!(std::abs(angle) < 1e9) || std::abs(std::remainder(result[row] - angle, 360)) < 1e-6);
            }
        });
    }

    void findInBox() {
        checkProperty([] {
            const std::vector<double> x = drawMany(drawLength(), drawAwkward);
            const std::vector<double> y = drawMany(x.size(), drawAwkward);
            const auto reach = drawOneOf({1.0, 1e6, HUGE_VAL});
            std::vector<std::uint64_t> expected;
            for (std::size_t row = 0; row < x.size(); ++row) {
                if (x[row] >= -reach && x[row] <= 5 && y[row] >= -0.5 && y[row] <= reach) {
                    expected.push_back(row);
                }
            }
            std::vector<std::uint64_t> places(x.size());
            places.resize(maths::findInBox(x.data(), y.data(), x.size(), {{-reach, 5}, {-0.5, reach}}, places.data()));
            RC_ASSERT(places == expected);
        });
    }

    void toFloat64AndFlagNulls() {
        checkProperty([] {
            const DrawnChunk numbers(drawTypeUpTo(DataType::Float64), drawLength());
            ChunkBuffer buffer;
            const std::span<const double> result = loops::toFloat64(numbers.chunk, buffer).values<double>();
            const std::vector<std::uint8_t> before =
                drawMany(result.size(), [] { return drawOneOf<std::uint8_t>({0, 1}); });
            std::vector<std::uint8_t> flags = before;
            loops::flagNulls(numbers.chunk, flags.data());
            for (std::size_t row = 0; row < numbers.chunk.size; ++row) {
                RC_ASSERT(isSame(result[row], toDouble(numbers[row])));
                RC_ASSERT((flags[row] == 1) == (before[row] == 1 || numbers[row] == Value()));
            }
        });
    }

    void compare() {
        checkProperty([] {
            using enum DataType;
            const DrawnChunk a(drawOneOf({Int64, UInt64, Float32, Float64, String}), drawLength());
            const DrawnChunk b(a.chunk.type, a.chunk.size);
            for (const int comparison : {0, 1, 2, 3}) {
                ChunkBuffer buffer;
                const Chunk result = loops::compare(static_cast<ComparisonKind>(comparison), a.chunk, b.chunk, buffer);
                for (std::size_t row = 0; row < a.chunk.size; ++row) {
                    const std::array answers{a[row] < b[row], a[row] <= b[row], a[row] == b[row], a[row] != b[row]};
                    const bool isNull = a[row] == Value() || b[row] == Value();
                    RC_ASSERT(toText(valueAt(result, row)) == toText(isNull ? Value() : answers.at(comparison)));
                }
            }
        });
    }

    void connect() {
        checkProperty([] {
            const DrawnChunk a(DataType::Bool, drawLength());
            const DrawnChunk b(DataType::Bool, a.chunk.size);
            const bool decisive = drawChance(0.5);
            ChunkBuffer buffer;
            const Chunk result = loops::connect(decisive, a.chunk, b.chunk, buffer);
            for (std::size_t row = 0; row < a.chunk.size; ++row) {
                const auto eitherIs = [&](const Value& value) { return a[row] == value || b[row] == value; };
                const Value expected = eitherIs(decisive) ? Value(decisive) : eitherIs(Null()) ? Value() : !decisive;
                RC_ASSERT(toText(valueAt(result, row)) == toText(expected));
            }
        });
    }

    void choose() {
        checkProperty([] {
            const DrawnChunk condition(DataType::Bool, drawLength());
            const DrawnChunk yes(drawTypeUpTo(DataType::Time), condition.chunk.size);
            const DrawnChunk no(yes.chunk.type, condition.chunk.size);
            ChunkBuffer buffer;
            const Chunk result = loops::choose(condition.chunk, yes.chunk, no.chunk, buffer);
            for (std::size_t row = 0; row < condition.chunk.size; ++row) {
                const Value expected = condition[row] == Value()       ? Value()
                                       : condition[row] == Value(true) ? yes[row]
                                                                       : no[row];
                RC_ASSERT(toText(valueAt(result, row)) == toText(expected));
            }
        });
    }

    void reduceSurvivesOffsetsAndNulls() {
        checkProperty([] {
            const bool isSingle = drawChance(0.5);
            const auto offset = drawOneOf({0.0, -1e3, 1e9});
            const std::vector<double> wide =
                drawMany(drawLength(), [&] { return drawChance(0.3) ? nullNumber : offset + drawBetween(-1, 1); });
            const std::vector<float> narrow(wide.begin(), wide.end());
            std::vector<long double> values = isSingle ? std::vector<long double>(narrow.begin(), narrow.end())
                                                       : std::vector<long double>(wide.begin(), wide.end());
            std::erase_if(values, [](long double value) { return std::isnan(value); });

            const Reduction result = reduce(isSingle ? Chunk::of(std::span(narrow)) : Chunk::of(std::span(wide)));
            RC_ASSERT(result.moments.weight == static_cast<double>(values.size()));
            if (values.empty()) {
                return;
            }
            const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / values.size();
            long double scatter = 0;
            for (const long double value : values) {
                scatter += (value - mean) * (value - mean);
            }
            RC_ASSERT(isClose(result.moments.mean, static_cast<double>(mean), 1e-14, 1));
            RC_ASSERT(isClose(result.moments.scatter, static_cast<double>(scatter), 1e-12));
            RC_ASSERT(result.range.low == std::ranges::min(values) && result.range.high == std::ranges::max(values));
        });
    }

    void checksumReadsEveryByte() {
        checkProperty([] {
            const DrawnChunk a(drawTypeUpTo(DataType::Float64), drawLength());
            const DrawnChunk b(drawTypeUpTo(DataType::Float64), a.chunk.size);
            const std::array chunks{a.chunk, b.chunk};
            std::uint64_t sum = 0;
            for (const Chunk& chunk : chunks) {
                const auto* bytes = static_cast<const std::uint8_t*>(chunk.data);
                sum = std::accumulate(bytes, bytes + chunk.size * byteSize(chunk.type), sum);
            }
            RC_ASSERT(checksum(chunks) == sum % 256);
        });
    }
};

QTEST_GUILESS_MAIN(TestKernels)
#include "tst_kernels.moc"
