#pragma once

#include "core/expr/step.h"

namespace milliard {

using Arguments = std::vector<StepPtr>;

/// A function or an operator of the expression language. Completion and help come from these entries too.
struct Function {
    static constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

    std::string name;
    std::size_t fewestArguments = 1;
    std::size_t mostArguments = 1;
    /// As in "log10(x)"; empty for operators.
    std::string usage;
    std::string help;
    /// Checks the arguments' types and picks a kernel. Throws Error.
    std::function<StepPtr(const Arguments&)> build;
};

const std::vector<Function>& allFunctions();

/// Throws Error if there is none, or if it takes another number of arguments.
const Function& findFunction(std::string_view name, std::size_t argumentCount);

/// For functions that are defined in terms of others.
inline StepPtr callStep(std::string_view name, const Arguments& arguments) {
    return findFunction(name, arguments.size()).build(arguments);
}

/// Joins neighbours until one step is left, so that many arguments make a shallow tree.
StepPtr foldPairs(std::span<const StepPtr> steps, const std::function<StepPtr(const StepPtr&, const StepPtr&)>& join);

// One for each file in functions/.
std::vector<Function> arithmeticFunctions();
std::vector<Function> castFunctions();
std::vector<Function> comparisonFunctions();
std::vector<Function> decimalFunctions();
std::vector<Function> healpixFunctions();
std::vector<Function> logicFunctions();
std::vector<Function> mathsFunctions();
std::vector<Function> regionFunctions();
std::vector<Function> sequenceFunctions();
std::vector<Function> skyFunctions();

} // namespace milliard
