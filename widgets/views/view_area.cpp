#include "widgets/views/view_area.h"

#include "core/base/text.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/views/hand/every_move.h"

namespace milliard {

ViewArea::ViewArea(Session& session)
    : m_session(session), m_grid(new QGridLayout),
      m_hint(faintLabel("Add a view from the toolbar, or double-click a column.")) {
    new EveryMove(session, this);
    m_hint->setAlignment(Qt::AlignCenter);
    m_grid->setSpacing(4);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    // Many views shrink to fit, instead of pushing the window off the screen.
    column->setSizeConstraint(QLayout::SetNoConstraint);
    setMinimumSize(300, 200);
    column->addWidget(m_hint);
    column->addLayout(m_grid);
    connect(&session, &Session::changed, this, &ViewArea::followSession);
    followSession();
}

ViewFrame* ViewArea::frame(ViewId id) const {
    const auto found = m_frames.find(id);
    return found == m_frames.end() ? nullptr : found->second;
}

View* ViewArea::currentView() const {
    const ViewFrame* current = m_session.view() != nullptr ? frame(m_session.view()->id) : nullptr;
    return current != nullptr ? &current->view() : nullptr;
}

View* ViewArea::watchedView() const {
    for (const auto& [id, frame] : m_frames) {
        if (frame->isVisible() && !frame->view().status().readout.isEmpty()) {
            return &frame->view();
        }
    }
    return currentView();
}

void ViewArea::followSession() {
    std::erase_if(m_frames, [this](const auto& entry) {
        const bool isGone = m_session.workspace().findView(entry.first) == nullptr;
        if (isGone) {
            // Its own close button may be what brought us here.
            entry.second->hide();
            entry.second->deleteLater();
            m_detached.erase(entry.first);
        }
        return isGone;
    });
    for (const ViewSettings& view : m_session.workspace().views) {
        if (!m_frames.contains(view.id)) {
            addFrame(view.id);
            m_maximised.reset();
        }
    }
    if (m_maximised && m_session.view() != nullptr && !isDetached(m_session.view()->id)) {
        m_maximised = m_frames.contains(*m_maximised) ? std::optional(m_session.view()->id) : std::nullopt;
    }
    tile();
    emit statusChanged();
}

void ViewArea::addFrame(ViewId id) {
    auto* frame = new ViewFrame(m_session, id, this);
    // Otherwise that of another table would appear, in no cell, when the area does.
    frame->hide();
    m_frames[id] = frame;
    View* view = &frame->view();
    connect(frame, &ViewFrame::maximiseToggled, this, [this, id] { toggleMaximised(id); });
    connect(frame, &ViewFrame::detachToggled, this, [this, id] { toggleDetached(id); });
    connect(view, &View::statusChanged, this, &ViewArea::statusChanged);
    connect(view, &QWidget::customContextMenuRequested, this,
            [this, view](QPoint place) { emit menuRequested(view->mapToGlobal(place)); });
}

void ViewArea::tile() {
    std::vector<ViewFrame*> tiled;
    for (const ViewSettings& view : m_session.workspace().views) {
        frame(view.id)->showPlacement(isMaximised(view.id), isDetached(view.id));
        const bool isShown = m_session.table()->id == view.table;
        if (isDetached(view.id)) {
            frame(view.id)->setVisible(isShown);
        } else if (isShown) {
            tiled.push_back(frame(view.id));
        }
    }
    if (m_maximised && std::ranges::count(tiled, frame(*m_maximised)) > 0) {
        tiled = {frame(*m_maximised)};
    }
    m_hint->setVisible(tiled.empty());
    if (tiled == m_tiled) {
        return;
    }
    m_tiled = tiled;
    const QWidget* typing = window()->focusWidget();
    const bool isTypingElsewhere = typing != nullptr && typing->isVisible() && typing->property("keepsFocus").toBool();

    while (QLayoutItem* item = m_grid->takeAt(0)) {
        if (!item->widget()->isWindow() && std::ranges::count(tiled, item->widget()) == 0) {
            item->widget()->hide();
        }
        delete item;
    }
    const Tiling tiling(static_cast<int>(tiled.size()));
    for (int index = 0; index < tiling.count; ++index) {
        tiled[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        const QRect cells = tiling.cellsOf(index);
        m_grid->addWidget(tiled[index], cells.top(), cells.left(), 1, cells.width());
    }
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        m_grid->setColumnStretch(column, column < tiling.columns ? 1 : 0);
    }
    for (int row = 0; row < m_grid->rowCount(); ++row) {
        m_grid->setRowStretch(row, row < tiling.rows ? 1 : 0);
    }
    std::ranges::for_each(tiled, &QWidget::show);
    // Qt would give the keyboard to an axis box, which would swallow the tools' shortcuts.
    if (View* view = currentView(); view != nullptr && !isDetached(view->settings().id) && !isTypingElsewhere) {
        view->setFocus();
    }
}

void ViewArea::remember(script::Layout& layout) const {
    layout["table"] = m_session.table() != nullptr ? std::to_string(static_cast<int>(m_session.table()->id)) : "";
    layout["view"] = m_session.view() != nullptr ? std::to_string(static_cast<int>(m_session.view()->id)) : "";
    layout["selection"] = m_session.selection() != nullptr ? m_session.selection()->name : "";
    layout["maximised"] = m_maximised ? "yes" : "";
    for (const ViewId id : m_detached) {
        layout[fmt::format("detached {}", static_cast<int>(id))] = frame(id)->saveGeometry().toBase64().toStdString();
    }
}

void ViewArea::arrange(script::Layout given) {
    for (const auto& [id, shown] : m_frames) {
        if (const std::string& geometry = given[fmt::format("detached {}", static_cast<int>(id))]; !geometry.empty()) {
            toggleDetached(id);
            shown->restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(geometry)));
        }
    }
    m_session.setTable(TableId{numberIn<int>(given["table"]).value_or(0)});
    m_session.setView(ViewId{numberIn<int>(given["view"]).value_or(0)});
    if (m_session.table() != nullptr && m_session.table()->findSelection(given["selection"]) != nullptr) {
        m_session.setSelection(given["selection"]);
    }
    if (!given["maximised"].empty() && m_session.view() != nullptr) {
        toggleMaximised(m_session.view()->id);
    }
}

void ViewArea::toggleMaximised(ViewId id) {
    m_maximised = isMaximised(id) || isDetached(id) ? std::nullopt : std::optional(id);
    m_session.setView(id);
    tile();
    emit placementChanged();
}

void ViewArea::toggleDetached(ViewId id) {
    ViewFrame* moved = frame(id);
    if (m_detached.erase(id) == 0) {
        m_detached.insert(id);
        m_grid->removeWidget(moved);
        moved->setParent(this, Qt::Window);
        moved->setGeometry({mapToGlobal(QPoint(40, 40)), QSize(760, 560)});
    } else {
        moved->setParent(this, Qt::Widget);
    }
    m_maximised.reset();
    m_session.setView(id);
    tile();
    moved->view().setFocus();
    emit placementChanged();
}

} // namespace milliard
