#include "core/document/views/view_kind.h"

namespace milliard {

constexpr ViewKind kinds::corner{.name = "corner", .title = "Corner plot", .colouring = ViewKind::Colouring::Counts};

} // namespace milliard
