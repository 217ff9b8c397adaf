#include "core/document/typed.h"
#include "core/document/views/view_reader.h"

namespace milliard {
namespace {

void readDashboard(ViewReader& reader) {
    reader.readAxes();
    reader.readOptions([&] {
        const bool isOwn = reader.words().take("stat");
        if (isOwn) {
            reader.view().density.statistic = readStatistic(reader.scope(), reader.words().next("a statistic"));
        }
        return isOwn;
    });
}

void checkDashboard(const ViewSettings& view) {
    if (view.density.statistic.kind > Statistic::Kind::Max) {
        fail("a dashboard shows counts, sums, means or extremes");
    }
}

} // namespace

constexpr ViewKind kinds::dashboard{
    .name = "dashboard",
    .title = "Dashboard",
    .firstTextAxis = 0,
    .hasScales = false,
    .read = readDashboard,
    .write = [](const ViewSettings& view) { return " stat " + scriptWord(view.density.statistic.text()); },
    .check = checkDashboard,
};

} // namespace milliard
