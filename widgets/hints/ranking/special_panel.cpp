#include "widgets/hints/ranking/special_panel.h"

#include "core/document/first_views.h"
#include "core/insight/ranking/overlay.h"
#include "core/insight/ranking/wording.h"
#include "widgets/look/wording.h"

#include <QPainter>
#include <QPainterPath>
#include <QSplitter>

namespace milliard {
namespace {

QPainterPath outlineOfBars(std::span<const double> bars, const QRectF& area, bool areApart) {
    const double width = area.width() / static_cast<double>(bars.size());
    const double gap = areApart ? width / 8 : 0;
    QPainterPath outline(area.bottomLeft());
    for (double left = area.left(); const double bar : bars) {
        const double top = area.bottom() - bar * area.height();
        if (areApart && bar > 0) {
            outline.addRect(QRectF(QPointF(left + gap, top), QPointF(left + width - gap, area.bottom())));
        } else if (!areApart) {
            outline.lineTo(left, top);
            outline.lineTo(left + width, top);
        }
        left += width;
    }
    if (!areApart) {
        outline.lineTo(area.bottomRight());
    }
    return outline;
}

/// As dots, which are larger where there are more rows: a tight clump would be a single pixel.
void paintSelectedCells(QPainter& painter, const QRectF& area, const ranking::Thumbnail& thumbnail, QColor colour,
                        const ViewSettings& view) {
    const double most = std::ranges::max(thumbnail.counts);
    const double occupied = static_cast<double>(std::ranges::count_if(thumbnail.counts, std::identity()));
    const double largest = std::clamp(40 / std::sqrt(occupied + 1), 1.0, 3.2);
    const auto shareAt = [&](int bin, bool isReversed) {
        return (isReversed ? thumbnail.side - bin - 0.5 : bin + 0.5) / thumbnail.side;
    };
    painter.setPen(Qt::NoPen);
    for (int cell = 0; const int count : thumbnail.counts) {
        if (count > 0) {
            const double strength = std::sqrt(count / most);
            const double radius = std::lerp(0.7, largest, strength);
            painter.setBrush(translucent(colour, 0.45 + 0.55 * strength));
            painter.drawEllipse(QPointF(area.left() + area.width() * shareAt(cell % thumbnail.side, view.x.isFlipped),
                                        area.top() + area.height() * shareAt(cell / thumbnail.side, !view.y.isFlipped)),
                                radius, radius);
        }
        ++cell;
    }
}

} // namespace

SpecialPanel::SpecialPanel(Session& session, const Executor& executor)
    : RankingPanel(session, executor, "Ranking columns") {
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->addWidget(m_columns);
    halves->addWidget(m_pairs);
    halves->setSizes({5500, 4500});
    setBody(halves);
    m_pairs->hide();
}

void SpecialPanel::follow(const TableState& table) {
    const NamedSelection* selection = session().selection();
    if (selection == nullptr || (selection->selection.isBlank() && selection->isApplied)) {
        showInstead("Select some rows, as with a lasso, to see in which columns they differ from the rest.");
        return;
    }
    if (const QColor colour(QRgb{selection->colour}); std::exchange(m_colour, colour) != colour) {
        m_columns->viewport()->update();
        m_pairs->viewport()->update();
    }
    rank(table, table.where(selection->rows()),
         [this, rows = selection->rows()](const ranking::Means& means, const Progress& progress, const auto& post) {
             const auto newsOf = [this](ranking::Special special) -> News {
                 return std::bind_front(&SpecialPanel::showRanking, this,
                                        std::make_shared<const ranking::Special>(std::move(special)));
             };
             return newsOf(ranking::findSpecial(means, rows, {}, progress,
                                                [&](const ranking::Special& estimate) { post(newsOf(estimate)); }));
         });
}

void SpecialPanel::clearCards() {
    m_columns->showCards({});
    m_pairs->showCards({});
    m_pairs->hide();
}

void SpecialPanel::showRanking(const std::shared_ptr<const ranking::Special>& special) {
    std::vector<Card> columns;
    for (const ranking::SpecialColumn& column : special->columns) {
        columns.push_back(cardOf(std::shared_ptr<const ranking::SpecialColumn>(special, &column)));
    }
    std::vector<Card> pairs;
    for (const ranking::SpecialPair& pair : special->pairs) {
        pairs.push_back(cardOf(std::shared_ptr<const ranking::SpecialPair>(special, &pair)));
    }
    // The first estimate has no pairs yet, and the columns should not jump for that.
    m_pairs->setVisible(!pairs.empty() || (!special->isExact && !m_pairs->isHidden()));
    m_columns->showCards(std::move(columns));
    m_pairs->showCards(std::move(pairs));
    showSummary(qt(summaryOf(*special)));
}

Card SpecialPanel::cardOf(const std::shared_ptr<const ranking::SpecialColumn>& column) {
    const QString name = qt(column->subject.name);
    const QString score = qt(ranking::scoreText(column->score));
    const auto typicalIn = [&](const ranking::Spread& spread) {
        QString text = qt(typicalOf(*column, spread));
        return text.startsWith('-') ? text.replace(0, 1, QChar(0x2212)) : text;
    };
    const QString selected = typicalIn(column->selected);
    const QString rest = typicalIn(column->rest);
    const QString remark = qt(remarkOn(*column));
    const auto paint = [this, column](QPainter& painter, const QRectF& area, const Inks& inks) {
        const ranking::Overlay overlay = overlayOf(*column);
        painter.fillPath(outlineOfBars(overlay.rest, area, !overlay.range), mixed(inks.paper, inks.text, 0.3));
        painter.setPen(QPen(m_colour, 1));
        painter.setBrush(translucent(m_colour, 0.5));
        painter.drawPath(outlineOfBars(overlay.selected, area, !overlay.range));
    };
    const auto plotColumn = [this, column] {
        const bool isPresence = column->binning == ranking::SpecialColumn::Binning::Presence;
        const Expression& shown = column->subject.shown;
        ViewSettings view =
            histogramView(session().table()->scope(), isPresence ? Expression::call("is null", {shown}) : shown);
        view.histogram = {.isNormalised = true};
        const std::optional<Interval> range = isFloat(column->subject.type) ? overlayOf(*column).range : std::nullopt;
        plot(view, range ? std::vector{*range} : std::vector<Interval>());
    };
    return {name,
            score,
            remark.isEmpty() ? selected + " vs " + rest : remark,
            QString("%1 gives %2 of what it takes to tell the selection from the rest.\nSelected: %3\nThe rest: %4")
                .arg(name, score, selected, rest),
            !remark.isEmpty(),
            paint,
            plotColumn};
}

Card SpecialPanel::cardOf(const std::shared_ptr<const ranking::SpecialPair>& pair) {
    const ViewSettings view = viewOf(pair->x, pair->y);
    const auto paint = [this, pair, view](QPainter& painter, const QRectF& area, const Inks& inks) {
        paintThumbnail(painter, area, pair->rest,
                       rampThrough({mixed(inks.paper, inks.text, 0.13), mixed(inks.paper, inks.text, 0.55)}),
                       view.x.isFlipped, view.y.isFlipped);
        paintSelectedCells(painter, area, pair->selected, m_colour, view);
    };
    const QString score = qt(ranking::scoreText(pair->score));
    return {qt(pair->x.name),
            "+" + qt(ranking::scoreText(pair->gain)),
            qt(pair->y.name),
            QString("Together, %1 and %2 give %3 of what it takes to tell the selection from the rest, and the better "
                    "of them alone %4. These figures are from a sample.")
                .arg(qt(pair->x.name), qt(pair->y.name), score, qt(ranking::scoreText(pair->score - pair->gain))),
            false,
            paint,
            [this, pair, view] { plot(view, std::array{pair->rest.range.x, pair->rest.range.y}); }};
}

} // namespace milliard
