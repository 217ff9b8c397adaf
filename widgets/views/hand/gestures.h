#pragma once

#include "widgets/views/view.h"

#include <QElapsedTimer>

namespace milliard {

/// Turns the mouse, wheel and keys on a view's canvas into navigation, picks and edits of regions.
class Gestures : public QObject {
public:
    /// It becomes the view's child.
    explicit Gestures(View& view);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Press {
        Qt::MouseButton button;
        QPointF pixel;
        Qt::KeyboardModifiers modifiers;
    };

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void followMove();
    void release(const QMouseEvent& event);
    void click(const Press& press);
    bool key(int key);
    void zoom(QPointF pixel, double factor);
    void cancel();
    /// What a gesture that is under way takes for granted.
    Digest premises() const;

    Drag beginDrag(const Press& press);
    Drag navigate(const Press& press);

    View& m_view;
    std::optional<Press> m_press;
    std::optional<Drag> m_drag;
    /// The last move, until the view has followed it.
    std::optional<Press> m_moved;
    QElapsedTimer m_sinceZoom;
    Digest m_premises;
};

} // namespace milliard
