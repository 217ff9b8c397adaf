#include "widgets/scripting/figure_views.h"

#include "core/script/text_file.h"
#include "widgets/drawing/artwork.h"
#include "widgets/look/wording.h"
#include "widgets/views/view_area.h"

#include <QImageWriter>

namespace milliard {
namespace {

using Format = script::Figure::Format;

/// A large picture gets larger text, instead of a tiny one.
double scaleOf(const script::Figure& figure) {
    if (figure.format != Format::Png) {
        return 1;
    }
    const double usualPixels = figure.views.size() > 1 ? 1350 * 900 : 900 * 600;
    const double suited =
        std::floor(2 * std::sqrt(static_cast<double>(figure.width) * figure.height / usualPixels)) / 2;
    return std::min(figure.scale > 0 ? figure.scale : std::max(suited, 1.0),
                    std::min(figure.width, figure.height) / 200.0);
}

} // namespace

void savePng(const QImage& image, const std::filesystem::path& file) {
    AtomicFile atomic(file);
    QImageWriter writer(qt(atomic.temporaryPath().string()), "png");
    if (!writer.write(image)) {
        fail("cannot write {}: {}", file.string(), writer.errorString().toStdString());
    }
    atomic.commit();
}

FigureViews::FigureViews(Session& session, script::Figure figure)
    : m_figure(std::move(figure)), m_scale(scaleOf(m_figure)),
      m_size(qCeil(m_figure.width / m_scale), qCeil(m_figure.height / m_scale)) {
    // The bins of a page are as fine as print shows.
    constexpr double printRatio = 2;
    const bool isPage = m_figure.format == Format::Pdf || m_figure.format == Format::Svg;
    const Tiling tiling(static_cast<int>(m_figure.views.size()));
    for (const ViewId id : m_figure.views) {
        const QRect cells = tiling.cellsOf(static_cast<int>(m_views.size()));
        const auto cornerAt = [&](int column, int row) {
            return QPoint(m_size.width() * column / tiling.columns, m_size.height() * row / tiling.rows);
        };
        const QRect place(cornerAt(cells.left(), cells.top()),
                          cornerAt(cells.right() + 1, cells.bottom() + 1) - QPoint(1, 1));
        View& view = *m_views.emplace_back(View::make(session, id));
        m_places.push_back(place.topLeft());
        view.setAttribute(Qt::WA_DontShowOnScreen);
        view.setAttribute(Qt::WA_QuitOnClose, false);
        view.setPalette(paletteOf(m_figure.isDark ? Theme::Dark : Theme::Light));
        view.setPixelRatio(!isPage ? m_scale : m_figure.scale > 0 ? m_figure.scale : printRatio);
        view.setFixedSize(place.size());
        view.show();
    }
}

void FigureViews::write(const Executor& executor) const {
    Artwork artwork{m_size};
    for (std::size_t index = 0; index < m_views.size(); ++index) {
        const ViewStatus& status = m_views[index]->status();
        if (status.state != ViewStatus::State::Exact || !status.problems.isEmpty()) {
            fail("cannot draw {}: {}", m_figure.file.string(), status.problems.value(0, status.error).toStdString());
        }
        artwork.add(m_views[index]->figure(), m_places[index]);
    }
    if (m_figure.format == Format::Numbers) {
        BinList bins;
        first().listBins(bins);
        bins.table().write(m_figure.file, executor, {});
    } else if (m_figure.format == Format::Png) {
        savePng(artwork.image(m_scale, {m_figure.width, m_figure.height}), m_figure.file);
    } else {
        script::writeTextFile(m_figure.file,
                              (m_figure.format == Format::Pdf ? artwork.pdf() : artwork.svg()).toStdString());
    }
}

} // namespace milliard
