#include "core/base/text.h"
#include "core/document/first_views.h"
#include "core/document/views/view_reader.h"

namespace milliard {
namespace {

constexpr std::array<std::string_view, 3> spaceLetters{"x", "y", "z"};

ViewSettings suggestVolume(const ViewKind::Start& start) {
    const std::vector<std::string> names = start.scope.names();
    std::vector<Expression> space;
    for (const std::string_view letter : spaceLetters) {
        if (const auto found = std::ranges::find(names, letter, lowered);
            found != names.end() && start.scope.describe(Expression::named(*found)).isNumeric()) {
            space.push_back(Expression::named(*found));
        }
    }
    return customaryView(start.scope, kinds::volume,
                         space.size() == 3 ? std::span<const Expression>(space) : start.columns);
}

void readVolume(ViewReader& reader) {
    Words& words = reader.words();
    VolumeSettings& volume = reader.view().volume;
    reader.readAxes();
    reader.readOptions([&] {
        if (words.take("opacity")) {
            volume.opacity = std::clamp(words.number("an opacity from 0 to 1"), 0.0, 1.0);
        } else if (words.take("slab")) {
            volume.slab = {static_cast<Direction>(words.choice(spaceLetters)), reader.interval()};
        } else {
            return false;
        }
        return true;
    });
}

std::string writeVolume(const ViewSettings& view) {
    const std::optional<Slab>& slab = view.volume.slab;
    return fmt::format(" opacity {}", view.volume.opacity) +
           (slab ? fmt::format(" slab {} {} {}", directionName(slab->direction), slab->range.low, slab->range.high)
                 : "");
}

} // namespace

constexpr ViewKind kinds::volume{
    .name = "volume",
    .title = "3-D view",
    .captions = spaceLetters,
    .takesLayers = true,
    .colouring = ViewKind::Colouring::Counts,
    .suggest = suggestVolume,
    .read = readVolume,
    .write = writeVolume,
};

} // namespace milliard
