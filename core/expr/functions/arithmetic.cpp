#include "core/base/error.h"
#include "core/expr/function.h"
#include "core/expr/functions/real_steps.h"

namespace milliard {
namespace {

/// Holds every int64 and every uint64, so that each operation is written once for all mixtures of them.
using Wide = __int128;

/// Returns false where there is no result.
using IntegerOperation = bool (*)(Wide a, Wide b, Wide& result);

bool add(Wide a, Wide b, Wide& result) {
    result = a + b;
    return true;
}

bool subtract(Wide a, Wide b, Wide& result) {
    result = a - b;
    return true;
}

bool multiply(Wide a, Wide b, Wide& result) {
    return !__builtin_mul_overflow(a, b, &result);
}

bool modulo(Wide a, Wide b, Wide& result) {
    result = b == 0 ? 0 : a % b;
    result += result != 0 && (result < 0) != (b < 0) ? b : 0;
    return b != 0;
}

bool quotient(Wide a, Wide b, Wide& result) {
    result = b == 0 ? 0 : a / b;
    return b != 0;
}

bool leftOver(Wide a, Wide b, Wide& result) {
    result = b == 0 ? 0 : a % b;
    return b != 0;
}

bool bitAnd(Wide a, Wide b, Wide& result) {
    result = a & b;
    return true;
}

bool bitOr(Wide a, Wide b, Wide& result) {
    result = a | b;
    return true;
}

bool shiftLeft(Wide a, Wide b, Wide& result) {
    return b >= 0 && multiply(a, Wide{1} << std::min<Wide>(b, 64), result);
}

bool shiftRight(Wide a, Wide b, Wide& result) {
    result = a >> std::clamp<Wide>(b, 0, 64);
    return b >= 0;
}

template <IntegerOperation Operation>
Chunk integerKernel(DataType type, std::span<const Chunk> inputs, ChunkBuffer& output) {
    const auto reader = [](const Chunk& chunk) {
        return [bits = chunk.values<std::uint64_t>(), isSigned = chunk.type == DataType::Int64](std::size_t row) {
            return isSigned ? Wide{static_cast<std::int64_t>(bits[row])} : Wide{bits[row]};
        };
    };
    const auto a = reader(inputs[0]);
    const auto b = reader(inputs[1]);
    const Wide least = type == DataType::Int64 ? std::numeric_limits<std::int64_t>::min() : 0;
    const Wide most = least + std::numeric_limits<std::uint64_t>::max();

    const std::span<std::uint64_t> values = output.values<std::uint64_t>(inputs[0].size);
    const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
    for (std::size_t row = 0; row < values.size(); ++row) {
        Wide result = 0;
        const bool isHeld = Operation(a(row), b(row), result) && result >= least && result <= most;
        values[row] = static_cast<std::uint64_t>(result);
        nulls[row] |= static_cast<std::uint8_t>(!isHeld);
    }
    return {type, values.size(), values.data(), nulls.data()};
}

template <IntegerOperation Operation>
StepPtr integerStep(std::string_view name, const Arguments& arguments) {
    const bool isLeftUnsigned = arguments[0]->type == DataType::UInt64;
    const bool isRightUnsigned = arguments[1]->type == DataType::UInt64;
    // Taking a uint64 away is as likely as not to give a negative number.
    const bool isUnsigned = name == "-" ? isLeftUnsigned && !isRightUnsigned : isLeftUnsigned || isRightUnsigned;
    const DataType type = isUnsigned ? DataType::UInt64 : DataType::Int64;
    return kernelStep(name, type, {widened(arguments[0]), widened(arguments[1])},
                      std::bind_front(integerKernel<Operation>, type));
}

bool areExact(const Arguments& arguments) {
    return std::ranges::all_of(
        arguments, [](const StepPtr& step) { return step->isNullConstant() || isExact(requireNumber(step)->type); });
}

template <IntegerOperation Operation, class RealOperation>
Function arithmetic(const std::string& name, RealOperation real, const std::string& help = "") {
    return {name, 2, 2, help.empty() ? "" : name + "(x, y)", help, [name, real](const Arguments& arguments) {
                return areExact(arguments) ? integerStep<Operation>(name, arguments)
                                           : realStep(name, real, arguments[0], arguments[1]);
            }};
}

/// Between two conditions `&` and `|` are `logical`, as numpy's users expect.
template <IntegerOperation Operation>
Function bitwise(const std::string& name, const std::string& logical = "") {
    return {name, 2, 2, "", "", [name, logical](const Arguments& arguments) {
                if (!logical.empty() && arguments[0]->type == DataType::Bool && arguments[1]->type == DataType::Bool) {
                    return callStep(logical, arguments);
                }
                if (!areExact(arguments)) {
                    fail("{} works on the bits of integers{}", name,
                         logical.empty() ? "" : fmt::format("; join conditions with \"{}\"", logical));
                }
                return integerStep<Operation>(name, arguments);
            }};
}

StepPtr minus(const Arguments& arguments) {
    if (arguments.size() == 1 && !areExact(arguments)) {
        // Subtracting from zero would lose the sign of zero, which atan2 and division can tell.
        return callStep("*", {arguments[0], constantStep(-1.0)});
    }
    const Arguments both = arguments.size() == 2 ? arguments : Arguments{constantStep(std::int64_t{0}), arguments[0]};
    return areExact(both) ? integerStep<subtract>("-", both) : realStep("-", maths::Binary::Subtract, both[0], both[1]);
}

StepPtr power(const Arguments& arguments) {
    const StepPtr base = toFloat64(arguments[0]);
    return toFloat64(arguments[1])->constant == Value(2.0) ? callStep("*", {base, base})
                                                           : realStep("^", ::pow, base, arguments[1]);
}

double realQuotient(double a, double b) {
    return b == 0 ? nullNumber : std::trunc(a / b);
}

double realModulo(double a, double b) {
    const double remainder = std::fmod(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

} // namespace

std::vector<Function> arithmeticFunctions() {
    return {
        arithmetic<add>("+", maths::Binary::Add),
        {"-", 1, 2, "", "", minus},
        arithmetic<multiply>("*", maths::Binary::Multiply),
        {"/", 2, 2, "", "", [](const Arguments& a) { return realStep("/", maths::Binary::Divide, a[0], a[1]); }},
        arithmetic<modulo>("%", realModulo),
        arithmetic<quotient>("div", realQuotient, "x / y without its fraction; null if y is 0"),
        arithmetic<leftOver>("fmod", static_cast<double (*)(double, double)>(std::fmod),
                             "the remainder of x / y, with the sign of x"),
        {"^", 2, 2, "", "", power},
        {"pow", 2, 2, "pow(x, y)", "x to the power y", power},
        bitwise<bitAnd>("&", "and"),
        bitwise<bitOr>("|", "or"),
        bitwise<shiftLeft>("<<"),
        bitwise<shiftRight>(">>"),
    };
}

} // namespace milliard
