#pragma once

#include <QSurfaceFormat>

namespace milliard {

QSurfaceFormat coreProfile();
/// Whether this display offers OpenGL 3.3, and MILLIARD_NO_OPENGL is not set.
bool canUseOpenGl();

} // namespace milliard
