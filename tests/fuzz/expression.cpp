#include "core/expr/compile.h"
#include "core/expr/frame.h"
#include "core/expr/scope.h"
#include "tests/fuzz/fuzzing.h"

using namespace milliard;

/// What parses must print as text that parses to the same, and what compiles must run.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Table table = test::awkwardTable();
    std::optional<Expression> parsed;
    try {
        parsed = Expression::parse({reinterpret_cast<const char*>(data), size});
        const StepPtr step = compile(Scope(table.info).resolve(*parsed), table.info);
        Frame frame(table);
        frame.moveTo({0, 3});
        frame.evaluate(*step);
    } catch (const Error&) {
        if (!parsed) {
            return 0;
        }
    }
    if (Expression::parse(parsed->text()).digest() != parsed->digest()) {
        throw std::logic_error("it prints as another expression: " + parsed->text());
    }
    return 0;
}
