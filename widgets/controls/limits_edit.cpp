#include "widgets/controls/limits_edit.h"

#include "core/base/error.h"
#include "widgets/look/wording.h"

#include <QToolTip>

#include <cmath>

namespace milliard {
namespace {

/// A box that was left alone keeps the digits that it does not show.
double numberIn(const QLineEdit& box, double shown) {
    bool isNumber = true;
    const double number = box.isModified() ? box.text().replace(u'−', '-').toDouble(&isNumber) : shown;
    if (!isNumber || !std::isfinite(number)) {
        fail("write a limit as a number, such as -2.5 or 1e6");
    }
    return number;
}

} // namespace

LimitsEdit::LimitsEdit(const QString& name, Handler handler) : m_handler(std::move(handler)) {
    m_layout->setContentsMargins({});
    m_layout->setSpacing(4);
    setAccessibleName(name);
    setFocusProxy(m_low);
    m_low->setAccessibleName(name + ", low");
    m_high->setAccessibleName(name + ", high");
    for (QLineEdit* box : {m_low, m_high}) {
        m_layout->addWidget(box);
        connect(box, &QLineEdit::editingFinished, this, [this, box] {
            commit();
            if (box->hasFocus() && !box->isModified()) {
                emit finished();
            }
        });
    }
}

void LimitsEdit::showLimits(Interval limits) {
    if (std::exchange(m_limits, limits) != limits) {
        showText();
    }
}

void LimitsEdit::showText() {
    const double resolution = m_limits.size() / 200;
    for (const auto& [box, value] : {std::pair{m_low, m_limits.low}, std::pair{m_high, m_limits.high}}) {
        // A log axis's low limit can be far smaller than its range.
        const bool isDwarfed = value > 0 && value < 10 * resolution;
        box->setText(isDwarfed ? numberText(value, 2) : resolvedText(value, resolution));
        box->setCursorPosition(0);
    }
    const auto fitsInHalf = [this](const QLineEdit* box) {
        return fontMetrics().horizontalAdvance(box->text()) + 12 <= width() / 2;
    };
    m_layout->setDirection(fitsInHalf(m_low) && fitsInHalf(m_high) ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void LimitsEdit::commit() {
    if (!m_low->isModified() && !m_high->isModified()) {
        return;
    }
    try {
        const Interval limits{numberIn(*m_low, m_limits.low), numberIn(*m_high, m_limits.high)};
        if (limits.size() <= 0) {
            // The text stays, since the other limit may be about to follow.
            fail("the low limit must be below the high one");
        }
        m_handler(limits);
        showText();
    } catch (const Error& error) {
        QToolTip::showText(mapToGlobal(QPoint(0, height() / 2)), sentence(error.what()), this);
    }
}

} // namespace milliard
