#include "widgets/views/hand/gestures.h"

#include "widgets/views/hand/region_editor.h"

#include <QGestureEvent>

namespace milliard {

Gestures::Gestures(View& view) : QObject(&view), m_view(view), m_premises(premises()) {
    view.canvas().installEventFilter(this);
    view.canvas().grabGesture(Qt::PinchGesture);
    connect(&view.session(), &Session::changed, this, [this] {
        if (const Digest now = premises(); std::exchange(m_premises, now) != now) {
            cancel();
        }
    });
}

Digest Gestures::premises() const {
    const Session& session = m_view.session();
    const ViewSettings* view = session.workspace().findView(m_view.settings().id);
    if (view == nullptr || session.table()->id != view->table) {
        return {};
    }
    Digest key = Digest().with(static_cast<int>(session.tool())).with(view->panels);
    for (const Direction direction : view->directions()) {
        key = key.with(view->axis(direction).coordinate().digest());
    }
    return key;
}

bool Gestures::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto mouse = [event]() -> const QMouseEvent& { return *static_cast<QMouseEvent*>(event); };
    switch (event->type()) {
    case QEvent::MouseButtonDblClick:
        if (m_view.regionEditor().isBuildingPolygon()) {
            m_view.regionEditor().closePolygon();
            return true;
        }
        [[fallthrough]];
    case QEvent::MouseButtonPress:
        press(mouse());
        return true;
    case QEvent::MouseMove:
        move(mouse());
        return true;
    case QEvent::MouseButtonRelease:
        release(mouse());
        return true;
    case QEvent::Leave:
        followMove();
        m_view.hover(std::nullopt);
        return false;
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        const double notches = wheel->angleDelta().y() / 120.0;
        if (wheel->modifiers().testFlag(Qt::ControlModifier) || m_drag ||
            !m_view.regionEditor().wand().turn(wheel->position(), notches)) {
            zoom(wheel->position(), std::pow(0.8, notches));
        }
        return true;
    }
    case QEvent::NativeGesture:
        if (const auto* gesture = static_cast<QNativeGestureEvent*>(event);
            gesture->gestureType() == Qt::ZoomNativeGesture) {
            // Qt 6.4 leaves its position() in the window's coordinates.
            zoom(m_view.mapFromGlobal(gesture->globalPosition()), 1 / std::max(1 + gesture->value(), 0.1));
        }
        return true;
    case QEvent::Gesture:
        if (const auto* pinch =
                static_cast<QPinchGesture*>(static_cast<QGestureEvent*>(event)->gesture(Qt::PinchGesture))) {
            zoom(m_view.mapFromGlobal(pinch->centerPoint()), 1 / std::max(pinch->scaleFactor(), 0.1));
        }
        return true;
    case QEvent::ShortcutOverride:
        // No shortcut may change the document under a gesture that is editing it.
        event->setAccepted(m_drag.has_value());
        return m_drag.has_value();
    case QEvent::KeyPress:
        return key(static_cast<QKeyEvent*>(event)->key());
    case QEvent::ContextMenu:
        // The right button also stretches, so its menu waits for the release.
        return static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Mouse;
    default:
        return false;
    }
}

void Gestures::press(const QMouseEvent& event) {
    m_view.session().setView(m_view.settings().id);
    if (!m_press) {
        m_press = {event.button(), event.position(), event.modifiers()};
    }
}

void Gestures::move(const QMouseEvent& event) {
    constexpr double slack = 3;
    if (m_press && !m_drag && m_view.isReady() && (event.position() - m_press->pixel).manhattanLength() > slack) {
        m_drag = beginDrag(*m_press);
    }
    if (m_drag && m_drag->takesEveryMove) {
        m_drag->move(event.position());
    }
    const bool wasWaiting =
        std::exchange(m_moved, Press{event.button(), event.position(), event.modifiers()}).has_value();
    if (QCoreApplication::testAttribute(Qt::AA_CompressHighFrequencyEvents)) {
        followMove();
    } else if (!wasWaiting) {
        QMetaObject::invokeMethod(this, &Gestures::followMove, Qt::QueuedConnection);
    }
}

void Gestures::followMove() {
    const std::optional<Press> moved = std::exchange(m_moved, std::nullopt);
    if (!moved || !m_view.isVisible()) {
        return;
    }
    RegionEditor& editor = m_view.regionEditor();
    if (m_drag && !m_drag->takesEveryMove) {
        m_drag->move(moved->pixel);
    } else if (editor.isBuildingPolygon()) {
        editor.aimAt(moved->pixel);
    } else if (!m_drag && m_view.isReady()) {
        m_view.canvas().setCursor(m_view.grabAt(moved->pixel, moved->modifiers)
                                      ? Qt::SizeVerCursor
                                      : editor.cursorAt(moved->pixel, moved->modifiers));
    }
    m_view.hover(moved->pixel);
}

void Gestures::release(const QMouseEvent& event) {
    followMove();
    if (!m_press || event.button() != m_press->button) {
        return;
    }
    const Press pressed = *std::exchange(m_press, std::nullopt);
    if (const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt)) {
        drag->finish();
    } else {
        click(pressed);
    }
}

void Gestures::click(const Press& press) {
    if (press.button == Qt::RightButton) {
        emit m_view.customContextMenuRequested(press.pixel.toPoint());
    } else if (press.button != Qt::LeftButton || !m_view.isReady() ||
               !m_view.paneAt(press.pixel)->area().contains(press.pixel)) {
        return;
    } else if (m_view.ownSelecting().isEmpty() && m_view.regionEditor().takesClicksAt(press.pixel)) {
        m_view.regionEditor().addVertex(press.pixel, press.modifiers);
    } else if (m_view.ownSelecting().isEmpty() && m_view.session().tool() == Tool::Wand) {
        m_view.regionEditor().wand().clickAt(press.pixel, combineFor(press.modifiers, m_view.session().combine()));
    } else if (m_view.table().table->abilities().hasRowNumbers) {
        m_view.pickAt(press.pixel, press.modifiers);
    }
}

bool Gestures::key(int key) {
    RegionEditor& editor = m_view.regionEditor();
    if (key == Qt::Key_Escape && (m_drag || editor.isBuildingPolygon() || m_view.session().tool() == Tool::Wand)) {
        cancel();
    } else if (editor.isBuildingPolygon() && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        editor.closePolygon();
    } else if (editor.isBuildingPolygon() && key == Qt::Key_Backspace) {
        editor.removeVertex();
    } else if (key == Qt::Key_Escape && m_view.session().pickedRow()) {
        m_view.session().pick(std::nullopt);
    } else {
        return false;
    }
    return true;
}

void Gestures::cancel() {
    m_press.reset();
    if (const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt)) {
        drag->cancel();
    }
    m_view.regionEditor().dropDraft();
    m_view.regionEditor().wand().letGo();
}

Drag Gestures::beginDrag(const Press& press) {
    if (press.button == Qt::LeftButton) {
        if (std::optional<Drag> drag = m_view.grabAt(press.pixel, press.modifiers)) {
            return *drag;
        }
        if (std::optional<Drag> drag = m_view.ownSelecting().isEmpty()
                                           ? m_view.regionEditor().grabAt(press.pixel, press.modifiers)
                                           : std::nullopt) {
            return *drag;
        }
    }
    return navigate(press);
}

Drag Gestures::navigate(const Press& press) {
    m_view.markHistory();
    m_view.canvas().setCursor(press.button == Qt::RightButton ? Qt::SizeAllCursor : Qt::ClosedHandCursor);
    // Each step starts from the view as it is, so the wheel can turn in mid-drag.
    const auto move = [this, press, last = press.pixel](QPointF pixel) mutable {
        m_view.paneAt(press.pixel)->pull({press.button, press.pixel, std::exchange(last, pixel), pixel});
    };
    const auto goBack = [this] {
        m_view.session().navigate(m_view.settings().id,
                                  [this](Navigation& navigation) { navigation.goBack(m_view.settings().id); });
    };
    return {move, [] {}, goBack};
}

void Gestures::zoom(QPointF pixel, double factor) {
    constexpr qint64 pauseBetweenZooms = 600;
    if (!m_view.isReady()) {
        return;
    }
    m_view.session().setView(m_view.settings().id);
    if (!m_sinceZoom.isValid() || m_sinceZoom.hasExpired(pauseBetweenZooms)) {
        m_view.markHistory();
    }
    m_sinceZoom.start();
    m_view.paneAt(pixel)->zoom(pixel, factor);
}

} // namespace milliard
