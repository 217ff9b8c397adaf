#pragma once

#include "core/geometry/point.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace milliard {

/// Two boxes, for a low and a high limit.
class LimitsEdit : public QWidget {
    Q_OBJECT

public:
    /// Gets a range that is finite and not empty. It throws Error to refuse.
    using Handler = std::function<void(Interval)>;

    LimitsEdit(const QString& name, Handler handler);

    void showLimits(Interval limits);

signals:
    /// Enter was pressed on good limits.
    void finished();

private:
    void commit();
    void showText();

    Handler m_handler;
    Interval m_limits;
    QBoxLayout* m_layout = new QHBoxLayout(this);
    QLineEdit* m_low = new QLineEdit;
    QLineEdit* m_high = new QLineEdit;
};

} // namespace milliard
