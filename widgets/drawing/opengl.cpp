#include "widgets/drawing/opengl.h"

#include <QGuiApplication>
#include <QOpenGLContext>

namespace milliard {

QSurfaceFormat coreProfile() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    return format;
}

bool canUseOpenGl() {
    static const bool isAvailable = [] {
        if (qEnvironmentVariableIsSet("MILLIARD_NO_OPENGL") || QGuiApplication::platformName() == "offscreen") {
            return false;
        }
        QOpenGLContext context;
        context.setFormat(coreProfile());
        return context.create() && !context.isOpenGLES() && context.format().version() >= qMakePair(3, 3);
    }();
    return isAvailable;
}

} // namespace milliard
