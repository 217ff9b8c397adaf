#include "widgets/look/icons.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace milliard {
namespace {

class PaintedIcon : public QIconEngine {
public:
    using Painting = std::function<void(QPainter&, const QRectF&, QIcon::Mode)>;

    explicit PaintedIcon(Painting painting) : m_painting(std::move(painting)) {}

    QIconEngine* clone() const override { return new PaintedIcon(m_painting); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const int side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        m_painting(*painter,
                   QRect(rect.x() + (rect.width() - side) / 2, rect.y() + (rect.height() - side) / 2, side, side),
                   mode);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        // A narrow window leaves some buttons no room.
        if (size.isEmpty()) {
            return {};
        }
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Painting m_painting;
};

} // namespace

QIcon themedIcon(const QString& name) {
    QFile file(":/icons/" + name + ".svg");
    const QByteArray drawing = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    return QIcon(new PaintedIcon([drawing](QPainter& painter, const QRectF& square, QIcon::Mode mode) {
        const QColor ink =
            QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                          mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::WindowText);
        QSvgRenderer(QByteArray(drawing).replace("#000000", ink.name().toLatin1())).render(&painter, square);
    }));
}

QIcon colourDot(const QColor& colour) {
    return QIcon(new PaintedIcon([colour](QPainter& painter, const QRectF& square, QIcon::Mode mode) {
        painter.setPen(mode == QIcon::Selected ? QPen(Qt::white) : QPen(Qt::NoPen));
        painter.setBrush(colour);
        painter.drawEllipse(square.center(), square.width() * 0.36, square.width() * 0.36);
    }));
}

} // namespace milliard
