#pragma once

#include "core/document/workspace.h"

namespace milliard {

/// Throws Error unless the view can be drawn from the workspace's tables.
void checkView(const ViewSettings& view, const Workspace& workspace);

} // namespace milliard
