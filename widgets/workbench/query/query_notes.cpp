#include "widgets/workbench/query/query_notes.h"

#include "core/base/text.h"
#include "core/document/script_word.h"
#include "widgets/look/wording.h"
#include "widgets/workbench/text_list.h"

#include <QListWidget>

namespace milliard {
namespace {

constexpr int serviceRole = Qt::UserRole + 1;

std::vector<std::string> cellsOf(const remote::Step& step) {
    const auto bytes = [&](std::uint64_t count) { return step.address.empty() ? "" : bytesText(count).toStdString(); };
    const auto rows = [](std::int64_t count) { return count > 0 ? withCommas(count) : ""; };
    const std::string spared = step.rowsSpared > 0 ? withCommas(step.rowsSpared) + " outside its footprint" : "";
    return {std::string(step.kindName()), step.table,
            rows(step.rowsSent),          rows(step.rowsReceived),
            withCommas(step.rows),        bytes(step.traffic.sent),
            bytes(step.traffic.received), step.way + (step.way.empty() || spared.empty() ? "" : "; ") + spared};
}

} // namespace

QueryNotes::QueryNotes(ScriptRunner& runner) : m_earlier(new QListWidget), m_plan(new TextList("Plan of the query")) {
    setDocumentMode(true);
    setTabBarAutoHide(true);
    m_earlier->setAccessibleName("Earlier queries");
    m_earlier->setFrameShape(QFrame::NoFrame);
    m_earlier->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_earlier->setMinimumHeight(fontMetrics().height());
    addTab(m_earlier, "Earlier");
    m_plan->setParent(this);
    m_plan->hide();

    for (const auto picked : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(m_earlier, picked, this, [this](const QListWidgetItem* item) {
            emit chosen(item->data(Qt::UserRole).toString(), item->data(serviceRole).toString());
        });
    }
    connect(&runner, &ScriptRunner::stepEnded, this, [this](const remote::Step& step) {
        if (m_isListening) {
            m_steps.push_back(step);
            showSteps();
        }
    });
}

void QueryNotes::listEarlier(const QStringList& queries, bool haveServices) {
    m_earlier->clear();
    for (const QString& entry : queries) {
        const QString query = entry.section('\n', haveServices ? 1 : 0);
        auto* item = new QListWidgetItem(query.left(300).simplified(), m_earlier);
        item->setData(Qt::UserRole, query);
        item->setData(serviceRole, haveServices ? entry.section('\n', 0, 0) : QString());
        item->setToolTip(plainToolTip(entry.left(1000)));
    }
    setVisible(!queries.isEmpty());
}

void QueryNotes::beginPlan() {
    if (indexOf(m_plan) < 0) {
        addTab(m_plan, "Plan");
    }
    setCurrentWidget(m_plan);
    m_steps.clear();
    m_isListening = true;
    showSteps();
}

void QueryNotes::showSteps() {
    TextTable rows{{"Step", "Table", "Sent", "Received", "Rows", "Up", "Down", "How"}};
    std::ranges::transform(m_steps, std::back_inserter(rows), cellsOf);
    m_plan->showRows(rows, "<<>>>>><");
    for (int row = 0; row < std::ssize(m_steps); ++row) {
        const remote::Step& step = m_steps[static_cast<std::size_t>(row)];
        const QString about = plainToolTip((step.address.empty() ? "Here" : qt(step.address)) + "\n" + qt(step.adql));
        m_plan->topLevelItem(row)->setToolTip(0, about);
        m_plan->topLevelItem(row)->setToolTip(1, about);
    }
    m_plan->scrollToBottom();
}

std::vector<remote::Node> nodesOf(const Preferences& preferences) {
    std::vector<remote::Node> nodes;
    for (const QString& text : preferences.nodes()) {
        try {
            nodes.push_back(remote::Node::read(text.toStdString()));
        } catch (const Error&) {
            // The settings have been edited by hand, and the dialog of nodes will say what is wrong.
            continue;
        }
    }
    return nodes;
}

std::string queryLine(const std::string& query, std::span<const remote::Node> nodes) {
    std::string line = "query " + scriptWord(query);
    for (const std::string& prefix : remote::nodesIn(query)) {
        const auto node = std::ranges::find(nodes, prefix, [](const remote::Node& each) { return lowered(each.name); });
        line += node != nodes.end() ? fmt::format(" node {} = {}", scriptWord(prefix), scriptList(node->urls)) : "";
    }
    return line;
}

} // namespace milliard
