#include "core/base/limits.h"
#include "widgets/views/form/sections.h"
#include "widgets/views/panels/multiples_view.h"

namespace milliard {

void MultiplesView::addControls(ViewForm& form) {
    form.addSection("Small multiples", [](const ViewSettings& view) { return view.kind == &kinds::multiples; });
    form.addRow("Panels",
                form.count("Panels", 2, limits::panels, [](ViewSettings& view) -> int& { return view.panels; }));
}

} // namespace milliard
