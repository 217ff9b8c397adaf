#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/loops.h"

#include <algorithm>

namespace milliard {
namespace {

using Flag = std::uint8_t;

Function connective(const std::string& name, bool decisive) {
    return {name, 2, 2, "", "", [=](const Arguments& sides) {
                return kernelStep(name, DataType::Bool, {toCondition(sides[0]), toCondition(sides[1])},
                                  [decisive](std::span<const Chunk> inputs, ChunkBuffer& output) {
                                      return loops::connect(decisive, inputs[0], inputs[1], output);
                                  });
            }};
}

Chunk negate(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<Flag> result = output.values<Flag>(inputs[0].size);
    std::ranges::transform(inputs[0].values<Flag>(), result.begin(), [](Flag flag) -> Flag { return flag == 0; });
    return {DataType::Bool, result.size(), result.data(), inputs[0].nulls};
}

Chunk isTrue(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<Flag> result = output.values<Flag>(inputs[0].size);
    const std::span<const Flag> flags = inputs[0].values<Flag>();
    std::transform(flags.begin(), flags.end(), nullFlags(inputs[0]), result.begin(),
                   [](Flag flag, Flag isNull) -> Flag { return flag & (isNull ^ 1); });
    return {DataType::Bool, result.size(), result.data()};
}

Chunk isNull(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<Flag> result = output.values<Flag>(inputs[0].size);
    std::ranges::fill(result, 0);
    loops::flagNulls(inputs[0], result.data());
    return {DataType::Bool, result.size(), result.data()};
}

StepPtr choose(const Arguments& arguments) {
    const Arguments choices = toCommonType({arguments[1], arguments[2]});
    return kernelStep(
        "if", choices[0]->type, {toCondition(arguments[0]), choices[0], choices[1]},
        [](std::span<const Chunk> in, ChunkBuffer& out) { return loops::choose(in[0], in[1], in[2], out); });
}

StepPtr coalesce(const Arguments& arguments) {
    return foldPairs(toCommonType(arguments), [](const StepPtr& first, const StepPtr& fallback) {
        return choose({callStep("is null", {first}), fallback, first});
    });
}

} // namespace

std::vector<Function> logicFunctions() {
    return {
        connective("and", false),
        connective("or", true),
        {"not", 1, 1, "", "",
         [](const Arguments& a) { return kernelStep("not", DataType::Bool, {toCondition(a[0])}, negate); }},
        {"is true", 1, 1, "", "",
         [](const Arguments& a) { return kernelStep("is true", DataType::Bool, {toCondition(a[0])}, isTrue); }},
        {"is null", 1, 1, "", "",
         [](const Arguments& a) { return kernelStep("is null", DataType::Bool, {requireScalar(a[0])}, isNull); }},
        {"if", 3, 3, "if(condition, a, b)", "a where the condition is true, b where it is false", choose},
        {"nullif", 2, 2, "nullif(a, b)", "a, or null where it equals b",
         [](const Arguments& a) { return choose({callStep("is true", {callStep("=", a)}), constantStep({}), a[0]}); }},
        {"coalesce", 2, Function::any, "coalesce(a, b, …)", "the first argument that is not null", coalesce},
    };
}

} // namespace milliard
