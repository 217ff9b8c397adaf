#include "widgets/look/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace milliard {
namespace {

QPalette paletteFrom(QColor window, QColor base, QColor text, QColor accent) {
    QPalette palette(mixed(window, text, 0.05), window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mixed(text, window, 0.6));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mixed(base, text, 0.04));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, mixed(text, base, 0.45));
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, mixed(accent, text, 0.25));
    return palette;
}

/// Fusion without its gradients and grips, which compete with the plots.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const Inks inks(option->palette);
        if (element == PE_PanelButtonTool) {
            const bool isDown = option->state.testAnyFlags(State_On | State_Sunken);
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(isDown ? translucent(inks.accent, inks.isDark ? 0.5 : 0.25)
                                     : translucent(inks.text, 0.1));
            painter->drawRoundedRect(option->rect.adjusted(1, 1, -1, -1), 4, 4);
            painter->restore();
        } else if (element == PE_IndicatorToolBarSeparator) {
            painter->fillRect(QRect(option->rect.center().x(), option->rect.top() + 6, 1, option->rect.height() - 12),
                              inks.rule);
        } else if ((element == PE_IndicatorCheckBox || element == PE_FrameLineEdit) && inks.isDark &&
                   !(element == PE_FrameLineEdit && option->state.testFlag(State_HasFocus))) {
            // Fusion derives the box's outline from the window's colour, and it vanishes in the dark.
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            painter->save();
            painter->setPen(translucent(inks.faint, element == PE_FrameLineEdit ? 0.3 : 0.6));
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        } else if (element == PE_PanelMenu) {
            // Without a shadow, only its outline parts a menu from what is beneath.
            painter->fillRect(option->rect, inks.rule);
            painter->fillRect(option->rect.adjusted(1, 1, -1, -1), inks.margin);
        } else if (element != PE_IndicatorDockWidgetResizeHandle && element != PE_FrameStatusBarItem) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        // Stock icons are none of our set, and etched text is blurred in the dark.
        const bool isOff = hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText;
        return isOff ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_MenuHMargin || metric == PM_MenuVMargin ? 1
                                                                    : QProxyStyle::pixelMetric(metric, option, widget);
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        if (element != CE_ToolBar) {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }
};

} // namespace

void applyTheme(Theme theme) {
    if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new FlatStyle);
    }
    QApplication::setPalette(paletteOf(theme));
}

QPalette paletteOf(Theme theme) {
    // What a palette does not set is left to the system. Qt 6.4 keeps this one black in KDE's dark schemes.
    QPalette palette;
    palette.setResolveMask(0);
    palette.setColor(QPalette::PlaceholderText, QRgb{0x808080});
    if (theme == Theme::Light) {
        palette = paletteFrom(QRgb{0xf1f2f4}, Qt::white, QRgb{0x1d2127}, QRgb{0x2f6fde});
    } else if (theme == Theme::Dark) {
        palette = paletteFrom(QRgb{0x22252b}, QRgb{0x16181d}, QRgb{0xe2e5ea}, QRgb{0x3b74d6});
    }
    return palette;
}

Inks::Inks(const QPalette& palette)
    : isDark(palette.color(QPalette::Window).lightnessF() < 0.5),
      paper(isDark ? mixed(palette.color(QPalette::Base), Qt::black, 0.65) : palette.color(QPalette::Base)),
      margin(palette.color(QPalette::Active, QPalette::Base)), text(palette.color(QPalette::Active, QPalette::Text)),
      faint(mixed(text, margin, 0.35)), rule(mixed(text, margin, 0.75)),
      accent(palette.color(QPalette::Active, QPalette::Highlight)), error(isDark ? QRgb{0xff7b72} : QRgb{0xc4262e}) {}

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto channel = [share](int a, int b) { return qRound(a + share * (b - a)); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

QColor translucent(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QFont smallFont(QFont font) {
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

} // namespace milliard
