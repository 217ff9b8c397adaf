#include "widgets/session/session.h"

#include "widgets/look/wording.h"
#include "widgets/session/activity.h"

#include <QScopedValueRollback>

namespace milliard {
namespace {

/// What changes only when the table itself is worked on.
TableState withoutGuests(TableState state) {
    state.table = state.stored;
    std::erase_if(state.selections, std::mem_fn(&NamedSelection::isGuest));
    return state;
}

} // namespace

Session::Session(Engine& engine) : m_engine(engine) {
    m_document.setListener([this] { followChange(); });
}

void Session::run(const Command& command) {
    attempt([&] { m_document.run(command); });
}

void Session::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        m_document.dropPreview();
        emit failed(sentence(error.what()));
    }
}

void Session::replaceRows(TableId table, const Engine::Opened& opened) {
    const QScopedValueRollback replacing(m_isReplacingRows, true);
    m_document.replaceRows(table, opened);
}

const NamedSelection* Session::selection() const {
    const auto name = m_selections.find(m_table);
    return table() != nullptr && name != m_selections.end() ? table()->findSelection(name->second) : nullptr;
}

void Session::setTable(TableId table) {
    settleOn(table);
    emit changed();
}

void Session::setView(ViewId view) {
    const ViewSettings* settings = workspace().findView(view);
    if (settings != nullptr && view != m_view) {
        m_view = view;
        setTable(settings->table);
    }
}

void Session::setSelection(const std::string& name) {
    set(m_selections[m_table], name);
}

Command Session::select(const Selection& selection, Combine how, std::string label) const {
    return selector(how, std::move(label))(selection);
}

std::function<Command(const Selection&)> Session::selector(Combine how, std::string label) const {
    const NamedSelection* current = selection();
    return [table = m_table, name = ownSelection() != nullptr ? current->name : table()->unusedName("selection"),
            before = current != nullptr ? current->selection : Selection(), how,
            label = std::move(label)](const Selection& drawn) {
        return commands::setSelection(table, name, before.combined(how, drawn), label);
    };
}

void Session::navigate(ViewId view, const std::function<void(Navigation&)>& move) {
    m_document.navigate(move);
    emit navigated(view);
}

void Session::cancelActivities() {
    m_engine.stopIndexing(m_activities.empty() ? Engine::Stop::ForGood : Engine::Stop::ForNow);
    // Cancelling one may end it, or others.
    for (Activity* activity : std::vector(m_activities)) {
        if (std::ranges::count(m_activities, activity) > 0) {
            activity->cancel();
        }
    }
}

void Session::followChange() {
    TableId touched = m_table;
    for (const ViewSettings& view : workspace().views) {
        if (std::ranges::count(m_previous.views, view) == 0) {
            const bool isInNewTable = m_previous.findTable(view.table) == nullptr;
            touched = view.table;
            m_view = isInNewTable ? ViewId{} : view.id;
        }
    }
    for (const TableState& state : workspace().tables) {
        const TableState* before = m_previous.findTable(state.id);
        if (before == nullptr || withoutGuests(*before) != withoutGuests(state)) {
            touched = state.id;
        }
        for (const NamedSelection& named : state.selections) {
            const NamedSelection* earlier = before != nullptr ? before->findSelection(named.name) : nullptr;
            if (!named.isGuest && (earlier == nullptr || earlier->selection != named.selection)) {
                m_selections[state.id] = named.name;
            }
        }
    }
    if (table() != nullptr && m_pickedRow >= table()->info().rows) {
        m_pickedRow.reset();
    }
    m_previous = workspace();
    setTable(m_isReplacingRows ? m_table : touched);
}

void Session::settleOn(TableId table) {
    if (workspace().findTable(table) == nullptr) {
        table = workspace().tables.empty() ? TableId{} : workspace().tables.back().id;
    }
    if (std::exchange(m_table, table) != table) {
        m_pickedRow.reset();
    }
    if (view() == nullptr || view()->table != table) {
        const auto first = std::ranges::find(workspace().views, table, &ViewSettings::table);
        m_view = first == workspace().views.end() ? ViewId{} : first->id;
    }
    if (selection() == nullptr && this->table() != nullptr && !this->table()->selections.empty()) {
        m_selections[table] = this->table()->selections.back().name;
    }
}

} // namespace milliard
