// What the random user does with the mouse in a view. The view may go at any pause, and its window with it.

#include "tests/app/random_user/user.h"
#include "tests/app/random_user/vitals.h"

namespace milliard::test {

void RandomUser::turnWheel(QWindow& window, QPoint pixel, int notches) {
    say(fmt::format("  turn the wheel by {} at {}, {}", notches, pixel.x(), pixel.y()));
    QWheelEvent event(pixel, window.mapToGlobal(pixel), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&window, &event);
}

void RandomUser::zoom() {
    if (const View* view = someView()) {
        const QPointer<QWindow> window = view->window()->windowHandle();
        const QPoint pixel = somePixel(*view);
        const int notches = m_dice.oneIn(10) ? m_dice.from(-80, 80) : m_dice.from(-3, 4);
        for (int turns = m_dice.from(1, 3); turns > 0 && window; --turns) {
            turnWheel(*window, pixel, notches);
            maybePause();
        }
    }
}

void RandomUser::drag() {
    trigger(m_dice.among({"select.pan", "select.pan", "select.lasso", "select.lasso", "select.box", "select.ellipse"}));
    const View* view = someView();
    if (view == nullptr) {
        return;
    }
    const QPointer<QWindow> window = view->window()->windowHandle();
    const Qt::MouseButton button = m_dice.oneIn(5) ? m_dice.among({Qt::MiddleButton, Qt::RightButton}) : Qt::LeftButton;
    const Qt::KeyboardModifiers modifiers = (m_dice.oneIn(5) ? Qt::ShiftModifier : Qt::NoModifier) |
                                            (m_dice.oneIn(7) ? Qt::ControlModifier : Qt::NoModifier);
    QList<QPoint> path(m_dice.from(2, 7));
    std::ranges::generate(path, [&] { return somePixel(*view); });
    say(fmt::format("  drag with button {} and modifiers {:x} through {} pixels", static_cast<int>(button),
                    modifiers.toInt(), path.size()));
    QTest::mousePress(window, button, modifiers, path.front());
    for (const QPoint pixel : path) {
        if (window) {
            QTest::mouseMove(window, pixel);
        }
        if (window && m_dice.oneIn(30)) {
            m_dice.oneIn(2) ? turnWheel(*window, pixel, 1) : QTest::keyClick(window, Qt::Key_Escape);
        }
        maybePause();
    }
    QTest::mouseRelease(window ? window.data() : m_driver.window.windowHandle(), button, modifiers, path.back());
}

void RandomUser::clickView() {
    if (const View* view = someView()) {
        say("  click");
        QTest::mouseClick(view->window()->windowHandle(), m_dice.oneIn(6) ? Qt::RightButton : Qt::LeftButton, {},
                          somePixel(*view));
    }
}

void RandomUser::drawPolygon() {
    trigger("select.polygon");
    const QPointer<View> view = someView();
    for (int vertices = m_dice.from(1, 6); vertices > 0 && view && view->isVisible(); --vertices) {
        QTest::mouseClick(view->window()->windowHandle(), Qt::LeftButton, {}, somePixel(*view));
        maybePause();
    }
    if (view) {
        QTest::keyClick(&view->canvas(),
                        m_dice.among({Qt::Key_Return, Qt::Key_Return, Qt::Key_Backspace, Qt::Key_Escape}));
    }
}

void RandomUser::useWand() {
    trigger("select.wand");
    if (const View* view = someView()) {
        const QPointer<QWindow> window = view->window()->windowHandle();
        const QPoint pixel = somePixel(*view);
        QTest::mouseClick(window, Qt::LeftButton, {}, pixel);
        m_dice.oneIn(2) ? m_driver.settle() : maybePause();
        if (window) {
            turnWheel(*window, pixel, m_dice.from(-3, 3));
        }
    }
}

} // namespace milliard::test
