#include "core/base/limits.h"
#include "core/document/first_views.h"
#include "core/document/views/view_reader.h"

namespace milliard {
namespace {

ViewSettings suggestMultiples(const ViewKind::Start& start) {
    if (start.current != nullptr && start.current->isDensity()) {
        return {.kind = &kinds::multiples, .x = start.current->x, .y = start.current->y, .more = {{start.columns[0]}}};
    }
    return customaryView(start.scope, kinds::multiples, start.columns);
}

void readMultiples(ViewReader& reader) {
    reader.readAxes();
    reader.readOptions([&] {
        const bool isOwn = reader.words().take("panels");
        if (isOwn) {
            reader.view().panels = static_cast<int>(reader.words().whole("a number of panels", 2, limits::panels));
        }
        return isOwn;
    });
}

} // namespace

constexpr ViewKind kinds::multiples{
    .name = "multiples",
    .title = "Small multiples",
    .captions = {"x", "y", "by"},
    .firstTextAxis = 2,
    .flipsByCustom = true,
    .colouring = ViewKind::Colouring::Statistics,
    .suggest = suggestMultiples,
    .read = readMultiples,
    .write = [](const ViewSettings& view) { return fmt::format(" panels {}", view.panels); },
};

} // namespace milliard
