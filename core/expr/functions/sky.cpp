// Functions of positions on the sky, all in degrees.

#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/sky/sexagesimal.h"

namespace milliard {
namespace {

Function sexagesimal(const std::string& name, std::string help, double degreesPerUnit) {
    const Kernel kernel = [degreesPerUnit](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> degrees = output.values<double>(inputs[0].size);
        for (std::size_t row = 0; row < degrees.size(); ++row) {
            const std::string_view text = inputs[0].isNull(row) ? "" : inputs[0].values<std::string_view>()[row];
            degrees[row] = degreesPerUnit * parseSexagesimal(text).value_or(nullNumber);
        }
        return Chunk::of(degrees);
    };
    return {name, 1, 1, name + "(text)", std::move(help), [=](const Arguments& a) {
                return kernelStep(name, DataType::Float64, {requireText(a[0])}, kernel);
            }};
}

} // namespace

std::vector<Function> skyFunctions() {
    return {sexagesimal("hms", "degrees, from hours such as '12:30:49.4'", 15),
            sexagesimal("dms", "degrees, from an angle such as '-00 30 15'", 1)};
}

} // namespace milliard
