#include "widgets/hints/ranking/card_grid.h"

#include "widgets/look/wording.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace milliard {
namespace {

class CardDelegate : public QStyledItemDelegate {
public:
    explicit CardDelegate(CardGrid& grid) : QStyledItemDelegate(&grid), m_grid(grid) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        m_grid.paintCard(*painter, option, index.row());
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return m_grid.gridSize();
    }

private:
    const CardGrid& m_grid;
};

} // namespace

CardGrid::CardGrid(const QString& name, Shape shape) : m_shape(shape) {
    setAccessibleName(name);
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setFrameShape(NoFrame);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSelectionMode(NoSelection);
    setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_Hover);
    setMinimumHeight(2 * fontMetrics().height());
    setItemDelegate(new CardDelegate(*this));
    connect(this, &QListWidget::clicked, this, [this](const QModelIndex& index) { plotCard(index.row()); });
}

void CardGrid::showCards(std::vector<Card> cards) {
    m_cards = std::move(cards);
    // Items are kept, so that the list stays where it was scrolled to when an estimate is replaced.
    while (count() > std::ssize(m_cards)) {
        delete takeItem(count() - 1);
    }
    const QFontMetrics metrics(smallFont(font()));
    m_longestSubtitle = m_cards.empty() ? 0 : m_longestSubtitle;
    for (int place = 0; const Card& card : m_cards) {
        m_longestSubtitle = std::max(m_longestSubtitle, metrics.horizontalAdvance(card.subtitle));
        QListWidgetItem* entry = place < count() ? item(place) : new QListWidgetItem(this);
        entry->setText(QStringList{card.title, card.subtitle, card.figure}.join("; "));
        entry->setToolTip(plainToolTip(card.toolTip));
        ++place;
    }
    fitCards();
    viewport()->update();
}

void CardGrid::paintCard(QPainter& painter, const QStyleOptionViewItem& option, int place) const {
    const Card& card = m_cards[place];
    const Inks inks(palette());
    const bool isLit = isEnabled() && option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
    const QRectF frame = QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5);
    painter.setOpacity(isEnabled() ? 1 : 0.45);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isLit ? inks.accent : mixed(inks.rule, inks.margin, 0.4));
    painter.setBrush(inks.paper);
    painter.drawRoundedRect(frame, 4, 4);

    painter.setFont(smallFont(font()));
    const QFontMetrics metrics = painter.fontMetrics();
    QRectF area = frame.adjusted(5, 2.5, -5, -4.5);
    const auto write = [&](const QString& text, const QColor& colour, Qt::Alignment side, int taken) {
        // Names often differ only at their ends.
        const bool isName = m_shape == Shape::Planes || &text == &card.title;
        painter.setPen(colour);
        painter.drawText(area, static_cast<int>(side | Qt::AlignTop | Qt::TextSingleLine),
                         metrics.elidedText(text, isName ? Qt::ElideMiddle : Qt::ElideRight,
                                            static_cast<int>(area.width()) - taken));
    };
    const QColor ink = card.isApart ? inks.faint : inks.text;
    write(card.figure, m_shape == Shape::Planes ? inks.faint : ink, Qt::AlignRight, 0);
    write(card.title, ink, Qt::AlignLeft, metrics.horizontalAdvance(card.figure + ' '));
    area.setTop(area.top() + metrics.height() - 1);
    write(card.subtitle, m_shape == Shape::Planes ? ink : inks.faint, Qt::AlignLeft, 0);
    area.setTop(area.top() + metrics.height() + 1);
    painter.setOpacity(painter.opacity() * (card.isApart ? 0.55 : 1));
    card.paint(painter, area, inks);
}

void CardGrid::plotCard(int place) const {
    // A copy, since plotting may replace the cards.
    std::function<void()>{m_cards[place].plot}();
}

void CardGrid::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentRow() >= 0) {
        plotCard(currentRow());
    } else {
        QListWidget::keyPressEvent(event);
    }
}

void CardGrid::paintEvent(QPaintEvent* event) {
    // It is disabled for a moment after each lasso, and should not flash.
    QPainter(viewport()).fillRect(event->rect(), Inks(palette()).margin);
    QListWidget::paintEvent(event);
}

void CardGrid::resizeEvent(QResizeEvent* event) {
    fitCards();
    QListWidget::resizeEvent(event);
}

void CardGrid::fitCards() {
    constexpr int margins = 16;
    // Room for the scroll bar is always left, or its coming would change the layout that brought it.
    const int room = width() - verticalScrollBar()->sizeHint().width() - 3;
    const int line = fontMetrics().height();
    const int least =
        m_shape == Shape::Planes ? 7 * line : std::clamp(m_longestSubtitle + margins, 8 * line, 13 * line);
    const int across = std::max(room / least, 1);
    setGridSize({std::max(room / across, line), m_shape == Shape::Planes ? 15 * line / 2 : 9 * line / 2});
}

void paintThumbnail(QPainter& painter, const QRectF& area, const ranking::Thumbnail& thumbnail, const Ramp& ramp,
                    bool isXFlipped, bool isYFlipped) {
    QImage image(thumbnail.side, thumbnail.side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const double top = std::log(std::max(std::ranges::max(thumbnail.counts), 2));
    for (int cell = 0; const int count : thumbnail.counts) {
        if (count > 0) {
            image.setPixel(cell % thumbnail.side, cell / thumbnail.side,
                           ramp[static_cast<std::size_t>(std::log(count) / top * (rampSize - 1))]);
        }
        ++cell;
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area, image.transformed(QTransform::fromScale(isXFlipped ? -1 : 1, isYFlipped ? 1 : -1)));
}

} // namespace milliard
