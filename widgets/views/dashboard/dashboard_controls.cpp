#include "core/document/first_views.h"
#include "widgets/views/dashboard/dashboard_view.h"
#include "widgets/views/form/sections.h"

namespace milliard {
namespace {

bool isDashboard(const ViewSettings& view) {
    return view.kind == &kinds::dashboard;
}

std::optional<Expression> barsSubject(const ViewSettings& view) {
    return view.density.isCount() ? std::nullopt : std::optional(view.density.statistic.arguments[0]);
}

} // namespace

void DashboardView::addNew(Session& session, Asker& asker) {
    const TableState& table = *session.table();
    const RowsRequest request = sampleOfKeys(table.info());
    asker.stop();
    asker.ask({{table.table, {}, request}}, [&session, &asker, request, table](const Answers& answers) {
        const std::shared_ptr<const Batch> sample = answers.error.empty() ? answers.each[0].as<Batch>() : nullptr;
        if (answers.isExact || !answers.error.empty()) {
            asker.stop();
            ViewSettings view = customaryView(table.scope(), kinds::dashboard, usualKeys(request, sample.get()));
            view.table = table.id;
            session.run(commands::addView(view));
        }
    });
}

void DashboardView::addControls(ViewForm& form) {
    using Kind = Statistic::Kind;
    const auto show = [](ViewSettings& view, Kind kind, const Expression& subject) {
        view.density.statistic = kind == Kind::Count ? Statistic() : Statistic{kind, {subject}};
    };
    form.addSection("Bars", isDashboard);
    form.addRow("Show", form.choice(
                            "The bars' statistic", {"count", "sum", "mean", "minimum", "maximum"},
                            [](const ViewSettings& view) {
                                return isDashboard(view) ? static_cast<int>(view.density.statistic.kind) : 0;
                            },
                            [show](ViewSettings& view, int entry) {
                                show(view, static_cast<Kind>(entry),
                                     view.density.isCount() ? view.y.expression : view.density.statistic.arguments[0]);
                            }));
    form.addRow("Of", form.expression("The bars' expression", "rows", barsSubject,
                                      [show](ViewSettings& view, const std::optional<Expression>& typed) {
                                          show(view,
                                               !typed                   ? Kind::Count
                                               : view.density.isCount() ? Kind::Mean
                                                                        : view.density.statistic.kind,
                                               typed.value_or(Expression()));
                                      }));
}

} // namespace milliard
