#pragma once

#include "core/document/document.h"
#include "core/document/navigation.h"
#include "widgets/session/held_queries.h"

#include <QObject>

#include <map>

namespace milliard {

class Activity;

enum class Tool : std::uint8_t { Pan, Lasso, Box, Ellipse, Polygon, Wand };

/// What the parts of one window share: the document, the engine, and where the user's attention is.
/// It belongs to the GUI thread, and must outlive the widgets that use it.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Engine& engine);

    Engine& engine() const { return m_engine; }
    Document& document() { return m_document; }
    const Workspace& workspace() const { return m_document.workspace(); }

    /// Reports a command's refusal instead of throwing it.
    void run(const Command& command);
    /// The same for any work.
    void attempt(const std::function<void()>& work);
    /// Document::replaceRows, which does not make that table the current one.
    void replaceRows(TableId table, const Engine::Opened& opened);

    // The current ones, which follow whatever was last changed or clicked. Null if there is none.
    const TableState* table() const { return workspace().findTable(m_table); }
    const ViewSettings* view() const { return workspace().findView(m_view); }
    const NamedSelection* selection() const;
    /// Null also for one that is only a guest here.
    const NamedSelection* ownSelection() const {
        return selection() != nullptr && !selection()->isGuest ? selection() : nullptr;
    }
    void setTable(TableId table);
    void setView(ViewId view);
    void setSelection(const std::string& name);

    /// Changes the current selection, or makes the table's first.
    Command select(const Selection& selection, Combine how, std::string label) const;
    /// The same for a drag, each of whose steps starts from the selection as it is now.
    std::function<Command(const Selection&)> selector(Combine how, std::string label) const;

    /// The column that was last clicked, which dialogs offer first. It may be another table's.
    const std::string& column() const { return m_column; }
    void setColumn(const std::string& name) { m_column = name; }

    /// A row of the current table.
    std::optional<std::int64_t> pickedRow() const { return m_pickedRow; }
    void pick(std::optional<std::int64_t> row) { set(m_pickedRow, row); }

    Tool tool() const { return m_tool; }
    void setTool(Tool tool) { set(m_tool, tool); }
    Combine combine() const { return m_combine; }
    void setCombine(Combine combine) { set(m_combine, combine); }

    const Navigation& navigation() const { return m_document.navigation(); }
    void navigate(ViewId view, const std::function<void(Navigation&)>& move);

    /// All work that is under way, oldest first.
    const std::vector<Activity*>& activities() const { return m_activities; }
    bool isSettled() const { return m_activities.empty(); }
    /// It stops the indexing too: for good, if that is all that there is to stop.
    void cancelActivities();
    HeldQueries& heldQueries() { return m_heldQueries; }

signals:
    /// The document, or any of the things above but the navigation and the activities.
    void changed();
    void navigated(milliard::ViewId view);
    void activitiesChanged();
    void failed(const QString& message);
    void informed(const QString& message);
    void warned(const QString& message);
    /// The user looks for this column's values.
    void columnSought(const QString& name);

private:
    friend class Activity;

    template <class T>
    void set(T& member, const T& value) {
        if (std::exchange(member, value) != value) {
            emit changed();
        }
    }

    void followChange();
    void settleOn(TableId table);

    Engine& m_engine;
    Document m_document;
    Workspace m_previous;

    TableId m_table{};
    ViewId m_view{};
    /// The name of each table's current selection.
    std::map<TableId, std::string> m_selections;
    std::string m_column;
    std::optional<std::int64_t> m_pickedRow;
    bool m_isReplacingRows = false;
    Tool m_tool = Tool::Pan;
    Combine m_combine = Combine::Replace;
    std::vector<Activity*> m_activities;
    HeldQueries m_heldQueries;
};

} // namespace milliard
