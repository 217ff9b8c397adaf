#pragma once

#include "core/insight/ranking/thumbnail.h"
#include "widgets/look/colour_maps.h"
#include "widgets/look/theme.h"

#include <QListWidget>

namespace milliard {

/// One entry of a ranking: two lines of text above a small picture.
struct Card {
    QString title;
    /// Beside the title.
    QString figure;
    QString subtitle;
    QString toolTip;
    /// It is listed only for completeness.
    bool isApart = false;
    std::function<void(QPainter&, const QRectF&, const Inks&)> paint;
    std::function<void()> plot;
};

/// Cards in reading order. A click or Enter plots one.
class CardGrid : public QListWidget {
public:
    /// The pictures of planes are about square, and their two lines name the axes.
    enum class Shape : bool { Histograms, Planes };

    CardGrid(const QString& name, Shape shape);

    void showCards(std::vector<Card> cards);
    void paintCard(QPainter& painter, const QStyleOptionViewItem& option, int place) const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void plotCard(int place) const;
    void fitCards();

    Shape m_shape;
    std::vector<Card> m_cards;
    /// In pixels. It only grows while there are cards, so that they hold still from one selection to the next.
    int m_longestSubtitle = 0;
};

/// On a logarithmic scale. Empty bins are left as they are.
void paintThumbnail(QPainter& painter, const QRectF& area, const ranking::Thumbnail& thumbnail, const Ramp& ramp,
                    bool isXFlipped, bool isYFlipped);

} // namespace milliard
