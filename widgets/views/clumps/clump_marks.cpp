#include "widgets/views/clumps/clump_marks.h"

#include "widgets/look/wording.h"
#include "widgets/views/sky/sky_view.h"

#include <QPainterPath>

#include <condition_variable>

namespace milliard {
namespace {

/// It holds all that is in view.
Cap capOfWindow(const SkyWindow& window) {
    if (!window.isFilled()) {
        return {};
    }
    const QRectF& area = window.projection.area;
    Cap cap{window.directionNear(area.center()), 0};
    for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()}) {
        cap.radius = std::max(cap.radius, angleBetween(cap.centre, window.directionNear(corner)));
    }
    return cap;
}

Digest withRangesOf(Digest key, const clumps::Scene& scene) {
    const Interval x = scene.x.value_or(Interval());
    const Interval y = scene.y.value_or(Interval());
    const Cap cap = scene.cap.value_or(Cap());
    for (const double number : {x.low, x.high, y.low, y.high, cap.centre.x, cap.centre.y, cap.centre.z, cap.radius}) {
        key = key.with(number);
    }
    return key;
}

/// A pan or a zoom has many steps, and only its last is worth a search.
void waitForHandToRest(const Progress& progress) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, progress.stopToken(), std::chrono::milliseconds(120),
                                           [] { return false; });
    progress.throwIfCancelled();
}

} // namespace

clumps::Scene clumpSceneOf(View& view, std::optional<Expression> where) {
    clumps::Scene scene{view.table(), view.settings(), std::move(where)};
    if (const auto* sky = dynamic_cast<const SkyView*>(&view)) {
        scene.cap = capOfWindow(sky->skyWindow());
    } else {
        scene.x = view.range(Direction::X);
        scene.y = view.range(Direction::Y);
    }
    return scene;
}

void ClumpMarks::ask() {
    const TableState& table = m_view.table();
    std::vector<Finding> wanted;
    Digest subject;
    for (const LayerSettings& layer : m_view.settings().layers) {
        if (layer.kind == LayerSettings::Kind::Clumps) {
            wanted.push_back({layer, table.where(layer.part(LayerSettings::Part::Where))});
            const SummaryRequest axes{{table.scope().resolve(m_view.settings().x.coordinate()),
                                       table.scope().resolve(m_view.settings().y.coordinate())}};
            subject = subject.with(Query{table.table, wanted.back().where, axes}.key())
                          .with(std::string_view(layer.script()));
        }
    }
    if (std::exchange(m_subject, subject) != subject) {
        stop();
        m_findings.clear();
    }
    if (wanted.empty()) {
        return;
    }
    const clumps::Scene scene = clumpSceneOf(m_view, {});
    if (const Digest asked = withRangesOf(subject, scene); std::exchange(m_asked, asked) == asked) {
        return;
    }
    m_tasks.dropAll();
    m_tasks.start(
        "Finding clumps",
        [this, wanted, scene, &engine = m_view.session().engine()](const Progress& progress) -> Tasks::Sequel {
            waitForHandToRest(progress);
            std::vector<Finding> found = wanted;
            for (Finding& finding : found) {
                clumps::Scene own = scene;
                own.where = finding.where;
                try {
                    finding.peaks = clumps::findClumps(engine, own, progress);
                } catch (const Error& error) {
                    finding.error = error.what();
                }
            }
            return [this, found] {
                m_findings = found;
                m_onChange();
            };
        });
}

void ClumpMarks::stop() {
    m_tasks.dropAll();
    m_asked = {};
}

QColor ClumpMarks::inkOf(const Finding& finding) const {
    return finding.layer.ink ? QColor(*finding.layer.ink) : Inks(m_view.palette()).text;
}

std::vector<ClumpMarks::Ring> ClumpMarks::ringsOf(const Finding& finding) const {
    constexpr std::size_t mostAlwaysRinged = 8;
    const PanePtr pane = m_view.panes()[0];
    const Point pixel = pane->projection().pixelSize();
    const QFontMetricsF metrics(smallFont(m_view.font()));
    std::vector<Ring> rings;
    std::vector<QRectF> labels;
    for (const clumps::Peak& peak : finding.peaks) {
        const std::optional<QPointF> centre = pane->pixelOf(peak.centre);
        if (!centre || !pane->area().contains(*centre)) {
            continue;
        }
        const double radius = std::clamp(0.6 * std::sqrt(peak.width.x / pixel.x * peak.width.y / pixel.y), 4.5, 40.0);
        Ring& ring = rings.emplace_back(Ring{&peak, *centre, radius, QString::number(rings.size() + 1), {}});
        // In a crowd, the lesser ones are only dots.
        const auto isInTheWay = [&ring](const Ring& other) {
            return !other.label.isEmpty() && QLineF(ring.centre, other.centre).length() < 20;
        };
        if (rings.size() > mostAlwaysRinged && std::ranges::any_of(rings, isInTheWay)) {
            ring.radius = 1.5;
            continue;
        }
        QRectF label(0, 0, metrics.horizontalAdvance(ring.number) + 2, metrics.capHeight() + 4);
        for (const QPointF side : {QPointF(1, -1), QPointF(-1, -1), QPointF(1, 1), QPointF(-1, 1)}) {
            label.moveCenter(*centre + QPointF(side.x() * (0.7 * radius + label.width() / 2),
                                               side.y() * (0.7 * radius + label.height() / 2)));
            if (pane->area().contains(label) &&
                std::ranges::none_of(labels, [&label](const QRectF& other) { return other.intersects(label); })) {
                ring.label = labels.emplace_back(label);
                break;
            }
        }
    }
    return rings;
}

void ClumpMarks::explain(std::vector<LegendEntry>& legend, QStringList& problems) const {
    for (const Finding& finding : m_findings) {
        if (!finding.error.empty()) {
            problems << qt("No clumps: " + finding.error);
            continue;
        }
        const auto count = std::ssize(ringsOf(finding));
        legend.push_back({count == 0   ? "no clump stands out"
                          : count == 1 ? "1 clump"
                                       : countText(count) + " clumps, by significance",
                          rampThrough({inkOf(finding), inkOf(finding)}), 8});
    }
}

void ClumpMarks::paint(QPainter& painter) const {
    const QColor rim = translucent(Inks(m_view.palette()).paper, 0.8);
    const QFont font = smallFont(m_view.font());
    for (const Finding& finding : m_findings) {
        QPainterPath circles;
        QPainterPath numbers;
        for (const Ring& ring : ringsOf(finding)) {
            circles.addEllipse(ring.centre, ring.radius, ring.radius);
            if (!ring.label.isEmpty()) {
                numbers.addText(ring.label.bottomLeft() + QPointF(1, -2), font, ring.number);
            }
        }
        painter.strokePath(circles, QPen(rim, 2.8));
        painter.strokePath(circles, QPen(inkOf(finding), 1.1));
        painter.strokePath(numbers, QPen(rim, 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.fillPath(numbers, inkOf(finding));
    }
}

std::optional<ClumpMarks::Mark> ClumpMarks::markAt(QPointF pixel) const {
    std::optional<Mark> mark;
    double nearest = HUGE_VAL;
    for (const Finding& finding : m_findings) {
        for (const Ring& ring : ringsOf(finding)) {
            const double distance = QLineF(pixel, ring.centre).length();
            if ((distance <= ring.radius + 2 || ring.label.contains(pixel)) && distance < nearest) {
                nearest = distance;
                mark = Mark{*ring.peak, finding.where};
            }
        }
    }
    return mark;
}

} // namespace milliard
