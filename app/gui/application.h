#pragma once

#include "widgets/session/session.h"

#include <QApplication>
#include <QImage>

#include <filesystem>

namespace milliard {

/// Qt's application object, set up as Milliard's.
class Application : public QApplication {
public:
    enum class Screen : std::uint8_t { Needed, None };

    /// Throws Error if it needs a display and there is none.
    explicit Application(Screen screen);
};

/// Handles events until all of the session's work has ended. Throws Cancelled.
void waitUntilSettled(const Session& session, const Progress& progress = {});

/// Opens the window and returns when it closes. With a `script` it has an Attachment. Throws Error.
void runWindow(const std::vector<std::string>& sources, bool opensDemo, bool follows, const std::string& script = {});

/// Draws the window as it would open, without a display. Throws Error.
QImage drawWindow(const std::vector<std::string>& sources, bool opensDemo);

} // namespace milliard
