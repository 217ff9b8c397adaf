#include "core/query/adql.h"
#include "core/engine/local_engine.h"
#include "core/query/completion.h"
#include "tests/fuzz/fuzzing.h"

using namespace milliard;

namespace {

std::vector<TableState> awkwardTables() {
    const TableRef table = LocalEngine::adopt(std::make_shared<Table>(test::awkwardTable()), "");
    return {{.table = table, .title = "a"}, {.table = table, .title = "b"}};
}

} // namespace

/// A fault must lie in the text, and what is accepted must have a plan.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::vector<TableState> tables = awkwardTables();
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    adql::completionsAt(text, size / 2, tables);
    try {
        adql::PreparedQuery(text, tables).explain();
    } catch (const ExpressionError& error) {
        if (error.position() > size) {
            throw std::logic_error("the fault lies beyond the text: " + adql::describe(error, text));
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
