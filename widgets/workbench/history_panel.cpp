#include "widgets/workbench/history_panel.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QMenu>
#include <QSplitter>

namespace milliard {
namespace {

constexpr int stepRole = Qt::UserRole;
constexpr int lineRole = Qt::UserRole + 1;

} // namespace

HistoryPanel::HistoryPanel(ScriptRunner& runner, const ActionRegistry& actions) : m_session(runner.session()) {
    auto* console = new Console(runner);
    setFocusProxy(console);
    m_list->setAccessibleName("History");
    m_list->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setUniformItemSizes(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setMinimumHeight(fontMetrics().height());
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* step = m_list->addAction("Step to Here", this, &HistoryPanel::stepToChosen);
    step->setToolTip("Undo or redo up to the marked line (double-click it)");
    m_list->addAction("Copy", this, [this] { QGuiApplication::clipboard()->setText(chosenLines()); });
    m_list->addAction("Put in the Console", this, [this, console] { console->offer(chosenLines()); });

    auto* tools = new QHBoxLayout;
    for (QAction* action : {step, actions["file.save-script"], actions["file.run-script"]}) {
        tools->addWidget(iconButton(action));
    }
    tools->addStretch();
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_list, 1);
    column->addLayout(tools);
    auto* halves = new QSplitter;
    halves->addWidget(left);
    halves->addWidget(console);
    halves->setSizes({500, 500});
    (new QVBoxLayout(this))->addWidget(halves);
    layout()->setContentsMargins({});

    m_soon.setSingleShot(true);
    const auto listSoon = [this] {
        if (isVisible() && !m_soon.isActive()) {
            m_soon.start(100);
        }
    };
    connect(&m_soon, &QTimer::timeout, this, &HistoryPanel::list);
    connect(&m_session, &Session::changed, this, listSoon);
    connect(&m_session, &Session::navigated, this, listSoon);
    connect(&runner, &ScriptRunner::advanced, this, listSoon);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &HistoryPanel::stepToChosen);
}

void HistoryPanel::list() {
    constexpr std::size_t longest = 400;
    const Document& document = m_session.document();
    const Inks inks(palette());
    int row = 0;
    const auto show = [&](const std::string& line, std::size_t step) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        const bool isNew = item->data(lineRole) != qt(line);
        const bool isUndone = step > document.presentStep();
        item->setData(stepRole, static_cast<qulonglong>(step));
        item->setForeground(isUndone ? inks.rule : step == 0 ? inks.faint : inks.text);
        if (isNew) {
            item->setData(lineRole, qt(line));
            item->setText(qt(line).left(longest));
            item->setToolTip(plainToolTip(item->text()));
            item->setSelected(false);
        }
        ++row;
        return isNew && !isUndone;
    };
    bool hasNews = false;
    for (std::size_t step = 0; step < document.steps().size(); ++step) {
        for (const std::string& line : document.steps()[step].lines) {
            hasNews |= show(line, step);
        }
        for (const Document::Note& note : document.steps()[step].notes) {
            hasNews |= show(note.line, step);
        }
    }
    while (m_list->count() > row) {
        delete m_list->takeItem(row);
    }
    if (hasNews && document.redoLabel().empty()) {
        m_list->scrollToBottom();
    }
}

void HistoryPanel::stepToChosen() {
    if (const QListWidgetItem* item = m_list->currentItem()) {
        m_session.document().stepTo(item->data(stepRole).toULongLong());
    }
}

QString HistoryPanel::chosenLines() const {
    QStringList lines;
    for (int row = 0; row < m_list->count(); ++row) {
        if (m_list->item(row)->isSelected()) {
            lines << m_list->item(row)->data(lineRole).toString();
        }
    }
    return lines.join('\n');
}

} // namespace milliard
