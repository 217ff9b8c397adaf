#pragma once

#include "app/gui/application.h"
#include "app/gui/main_window.h"
#include "core/routing/routing_engine.h"
#include "tests/support/check.h"

#include <QFileDialog>

namespace milliard::test {

/// The real window, worked through the events that a mouse and a keyboard would send it.
class WindowDriver {
public:
    explicit WindowDriver(const Tuning& tuning = {}, QSettings* store = nullptr)
        : engine(executor, tuning), preferences(store) {
        window.resize(1366, 768);
        window.show();
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
    }

    void settle() const { waitUntilSettled(session); }

    ViewFrame& frame(std::size_t index) const { return *window.views().frame(session.workspace().views.at(index).id); }
    View& view(std::size_t index) const { return frame(index).view(); }

    template <class Widget = QWidget>
    Widget& named(const QString& accessibleName) const {
        const QList<Widget*> all = window.findChildren<Widget*>();
        const auto found = std::ranges::find(all, accessibleName, &QWidget::accessibleName);
        if (found == all.end()) {
            fail("no widget is named {}", accessibleName.toStdString());
        }
        return **found;
    }

    /// In the window's pixels.
    QPoint pixelOf(const View& view, Point place) const {
        return view.mapTo(&window, view.projection().pixelOf(place).toPoint());
    }
    Point placeAt(const View& view, QPoint pixel) const {
        return view.projection().pointAt(view.mapFrom(&window, pixel));
    }

    void press(const QKeySequence& keys) const {
        QTest::keySequence(window.windowHandle(), keys);
        settle();
    }

    void type(QLineEdit& box, const QString& text) const {
        box.setFocus();
        box.selectAll();
        QTest::keyClicks(&box, text);
        // Lists of completions came and went, and the display's word of that would take the focus back.
        QGuiApplication::sync();
        QTest::keyClick(&box, Qt::Key_Return);
        settle();
    }

    void click(QPoint pixel, Qt::MouseButton button = Qt::LeftButton) const {
        QTest::mouseClick(window.windowHandle(), button, {}, pixel);
        settle();
    }

    /// `beforeRelease` runs while the button is still down.
    void drag(
        const QList<QPoint>& path, Qt::KeyboardModifiers modifiers = {}, Qt::MouseButton button = Qt::LeftButton,
        const std::function<void()>& beforeRelease = [] {}) const {
        QTest::mousePress(window.windowHandle(), button, modifiers, path.front());
        for (const QPoint pixel : path) {
            QTest::mouseMove(window.windowHandle(), pixel);
        }
        beforeRelease();
        QTest::mouseRelease(window.windowHandle(), button, modifiers, path.back());
        settle();
    }

    void turnWheel(QPoint pixel, int notches) const {
        QWheelEvent event(pixel, window.mapToGlobal(pixel), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(window.windowHandle(), &event);
        settle();
    }

    /// Runs an action that opens a file dialog, and types a name into it.
    void chooseFile(const QString& action, const QString& file) {
        window.registry()[action]->trigger();
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog != nullptr);
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(file);
        acceptDialog();
    }

    /// Runs an action that opens the export dialog, and types a name into it.
    void exportTo(const QString& action, const QString& file) {
        window.registry()[action]->trigger();
        named<QLineEdit>("File to write").setText(file);
        acceptDialog();
    }

    void acceptDialog() {
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
        settle();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        window.activateWindow();
        QVERIFY(QApplication::activeModalWidget() != nullptr || QTest::qWaitForWindowActive(&window));
    }

    Executor executor;
    RoutingEngine engine;
    Session session{engine};
    Preferences preferences;
    MainWindow window{session, executor, preferences};
};

} // namespace milliard::test
