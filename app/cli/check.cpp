#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/insight/check/findings.h"

namespace milliard::cli {

void run(Context& context, const CheckOptions& /*options*/) {
    TableState table{.table = context.table(),
                     .title = context.table()->info().name,
                     .virtualColumns = context.virtualColumnsOf(context.table())};
    if (const std::optional<Expression> condition = context.where()) {
        table.filter = Filter{*condition};
    }
    const checking::Findings findings = checking::checkTable(context.engine(), table, context.progress("checking"));
    clearProgress();
    if (!context.options().json) {
        fmt::print("{}", findings.text());
        return;
    }
    Json list = Json::array();
    for (const checking::Finding& finding : findings.each) {
        list.push_back({{"kind", checking::findingKinds[static_cast<std::size_t>(finding.kind)]},
                        {"column", finding.column},
                        {"rows", finding.rows},
                        {"value", jsonOf(finding.value)},
                        {"condition", finding.condition ? Json(finding.condition->text()) : Json()},
                        {"text", finding.text}});
    }
    print({{"rows", findings.rows}, {"findings", std::move(list)}, {"remarks", findings.remarks}});
}

} // namespace milliard::cli
