#include "core/document/views/view_kind.h"

namespace milliard {

constexpr ViewKind kinds::density{
    .name = "density",
    .title = "Density map",
    .captions = {"x", "y"},
    .flipsByCustom = true,
    .takesLayers = true,
    .colouring = ViewKind::Colouring::Anything,
};

} // namespace milliard
