#include "core/expr/function.h"

#include "core/base/error.h"
#include "core/expr/spelling.h"

#include <algorithm>

namespace milliard {

const std::vector<Function>& allFunctions() {
    static const std::vector<Function> functions = [] {
        std::vector<Function> all;
        for (const auto family :
             {arithmeticFunctions, castFunctions, comparisonFunctions, decimalFunctions, healpixFunctions,
              logicFunctions, mathsFunctions, regionFunctions, sequenceFunctions, skyFunctions}) {
            std::ranges::move(family(), std::back_inserter(all));
        }
        std::ranges::sort(all, {}, &Function::name);
        return all;
    }();
    return functions;
}

const Function& findFunction(std::string_view name, std::size_t argumentCount) {
    const std::vector<Function>& all = allFunctions();
    const auto found = std::ranges::lower_bound(all, name, std::less<>(), &Function::name);
    if (found == all.end() || found->name != name) {
        std::vector<std::string> names;
        for (const Function& function : all) {
            if (!function.usage.empty()) {
                names.push_back(function.name);
            }
        }
        fail("there is no function {} (the nearest is {})", name, nearestSpelling(name, names));
    }
    if (argumentCount < found->fewestArguments || argumentCount > found->mostArguments) {
        fail("{} cannot take {} argument{}{}", name, argumentCount, argumentCount == 1 ? "" : "s",
             found->usage.empty() ? "" : "; write " + found->usage);
    }
    return *found;
}

StepPtr foldPairs(std::span<const StepPtr> steps, const std::function<StepPtr(const StepPtr&, const StepPtr&)>& join) {
    const std::size_t half = steps.size() / 2;
    return half == 0 ? steps[0] : join(foldPairs(steps.first(half), join), foldPairs(steps.subspan(half), join));
}

} // namespace milliard
