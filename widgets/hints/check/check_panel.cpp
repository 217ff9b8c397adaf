#include "widgets/hints/check/check_panel.h"

#include "core/insight/check/remedies.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>

namespace milliard {
namespace {

enum FindingCell : std::uint8_t { NameCell, RowsCell, TextCell, SelectCell, NullifyCell };

} // namespace

CheckPanel::CheckPanel(Session& session, ActionRegistry& actions)
    : m_session(session), m_actions(actions), m_checker(new Checker(session, this)),
      m_offer(iconButton("search", "Data check", [this] { m_actions["analyse.check"]->trigger(); })),
      m_status(faintLabel()) {
    m_offer->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_offer->setToolTip("Sentinels such as −999, duplicate ids, impossible coordinates, constant and empty columns");
    // It claims no room that the row of tabs lacks, so the views keep their size.
    m_offer->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Ignored);
    m_offer->setMinimumWidth(1);
    m_start = iconButton(actions.add({"analyse.check",
                                      "Chec&k the Data",
                                      "search",
                                      {},
                                      [this] {
                                          emit needed();
                                          m_checker->ask();
                                      },
                                      [&session] { return session.table() != nullptr; }}));
    m_nullifyAll = iconButton(actions.add({"analyse.nullify",
                                           "Make &All Sentinels Null",
                                           "clear",
                                           {},
                                           [this] { nullify(m_shown->each); },
                                           [this] { return m_canNullify; }}));
    m_start->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_nullifyAll->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_status->setAccessibleName("State of the check");
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    m_list->setAccessibleName("Findings");
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setAlternatingRowColors(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setSelectionMode(QAbstractItemView::NoSelection);
    m_list->setHeaderLabels({"column", "rows", " finding", {}, {}});
    m_list->headerItem()->setTextAlignment(RowsCell, Qt::AlignVCenter | Qt::AlignRight);
    m_list->header()->setSectionsMovable(false);
    m_list->setMouseTracking(true);
    setFocusProxy(m_list);

    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(6, 0, 0, 0);
    tools->addWidget(m_status, 1);
    tools->addWidget(m_start);
    tools->addWidget(m_nullifyAll);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tools);
    column->addWidget(m_list, 1);

    connect(m_checker, &Checker::changed, this, &CheckPanel::refresh);
    connect(m_list, &QTreeWidget::itemEntered, this, [this](const QTreeWidgetItem* item, int cell) {
        const bool isLink = cell >= SelectCell && !item->text(cell).isEmpty();
        m_list->viewport()->setCursor(isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
    });
    connect(m_list, &QTreeWidget::viewportEntered, this, [this] { m_list->viewport()->unsetCursor(); });
    connect(m_list, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int cell) {
        const checking::Finding* finding = findingAt(item);
        if (cell == SelectCell) {
            select(finding);
        } else if (cell == NullifyCell && finding != nullptr && !item->text(cell).isEmpty()) {
            nullify({finding, 1});
        }
    });
    refresh();
}

void CheckPanel::showEvent(QShowEvent* /*event*/) {
    m_checker->setWatched(true);
}

void CheckPanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_checker->setWatched(false);
    }
}

void CheckPanel::keyPressEvent(QKeyEvent* event) {
    const checking::Finding* finding = findingAt(m_list->currentItem());
    if (finding == nullptr || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        nullify({finding, 1});
    } else {
        select(finding);
    }
}

void CheckPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        fillList();
    }
}

void CheckPanel::refresh() {
    const TableState* table = m_session.table();
    const Checker::State state = m_checker->state();
    if (std::exchange(m_shown, state.findings) != state.findings) {
        fillList();
    }
    const bool isKnown = state.isCurrent && m_shown != nullptr;
    const bool canNullify =
        isKnown && table->stored->abilities().isHere && !checking::sentinelsAmong(m_shown->each).empty();
    if (std::exchange(m_canNullify, canNullify) != canNullify) {
        m_actions.update();
    }
    const bool isOffered = !isKnown && !state.isBusy;
    m_start->setVisible(isOffered);
    m_nullifyAll->setVisible(!isOffered);
    m_list->setEnabled(!isOffered);

    const QString tally = isKnown ? sentence(m_shown->tally()) : QString();
    const bool hasFault = isKnown && std::ranges::any_of(m_shown->each, &checking::Finding::isFault);
    m_offer->setIcon(themedIcon(hasFault ? "warning" : "search"));
    m_offer->setText(isKnown ? tally : state.isBusy ? "Checking…" : "Check the data");
    m_offer->setHidden(isVisible() || table == nullptr || !table->stored->abilities().hasRowNumbers);
    if (isKnown) {
        m_status->setText(tally + " in " + rowsText(m_shown->rows) + (table->filter ? " that are kept" : ""));
    } else if (state.isBusy) {
        m_status->setText("Checking…");
    } else if (state.isCurrent) {
        m_status->setText(sentence(state.error));
    } else if (table != nullptr) {
        m_status->setText("A check reads all " + rowsText(table->info().rows) + ", and sorts their ids.");
    }
}

void CheckPanel::fillList() {
    m_list->clear();
    if (!m_shown) {
        return;
    }
    const Inks inks(palette());
    const QColor link = mixed(inks.accent, inks.text, 0.25);
    const bool isHere = m_session.table() != nullptr && m_session.table()->stored->abilities().isHere;
    const QIcon warning = themedIcon("warning");
    const QIcon plain = themedIcon("columns");
    QList<QTreeWidgetItem*> items;
    for (const checking::Finding& finding : m_shown->each) {
        const bool isSentinel = finding.kind == checking::Finding::Kind::Sentinel;
        QTreeWidgetItem* item = items.emplace_back(
            new QTreeWidgetItem({qt(finding.column), countText(finding.rows), " " + qt(finding.text).simplified(),
                                 "Select", isSentinel && isHere ? "Make null" : ""}));
        item->setIcon(NameCell, finding.isFault() ? warning : plain);
        item->setTextAlignment(RowsCell, Qt::AlignVCenter | Qt::AlignRight);
        item->setToolTip(TextCell, plainToolTip(qt(finding.text)));
        item->setToolTip(SelectCell, "Make a selection of these rows (Enter)");
        item->setToolTip(NullifyCell, isSentinel && isHere ? "The file changes only when you save (Shift+Enter)" : "");
        item->setForeground(SelectCell, link);
        item->setForeground(NullifyCell, link);
    }
    m_list->addTopLevelItems(items);
    for (const FindingCell cell : {NameCell, RowsCell, TextCell, SelectCell}) {
        m_list->resizeColumnToContents(cell);
        m_list->setColumnWidth(
            cell, std::min(m_list->columnWidth(cell) + 12, (cell == TextCell ? 31 : 12) * fontMetrics().height()));
    }
    for (const std::string& remark : m_shown->remarks) {
        auto* item = new QTreeWidgetItem(m_list, {qt(remark) + "."});
        item->setFirstColumnSpanned(true);
        item->setForeground(NameCell, inks.faint);
    }
}

const checking::Finding* CheckPanel::findingAt(const QTreeWidgetItem* item) const {
    const int row = m_list->indexFromItem(item).row();
    return m_shown && row >= 0 && row < std::ssize(m_shown->each) ? &m_shown->each[row] : nullptr;
}

void CheckPanel::select(const checking::Finding* finding) {
    if (finding == nullptr) {
        return;
    }
    m_tasks.start("Selecting",
                  [&session = m_session, table = *m_session.table(),
                   finding = *finding](const Progress& progress) -> Tasks::Sequel {
                      return [&session, name = checking::selectionNameFor(table, finding),
                              command = checking::selectFinding(session.engine(), table, finding, progress)] {
                          session.run(command);
                          session.setSelection(name);
                      };
                  });
}

void CheckPanel::nullify(std::span<const checking::Finding> findings) {
    const std::vector<checking::Sentinel> sentinels = checking::sentinelsAmong(findings);
    if (sentinels.empty()) {
        return;
    }
    m_tasks.start(
        "Making nulls",
        [&session = m_session, table = *m_session.table(), sentinels](const Progress& progress) -> Tasks::Sequel {
            return [&session, command = checking::nullify(session.engine(), table, sentinels, progress)] {
                session.run(command);
            };
        });
}

} // namespace milliard
