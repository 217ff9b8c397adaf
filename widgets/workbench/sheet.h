#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/workbench/sheet_grid.h"

#include <QLineEdit>

namespace milliard {

/// What the mouse and the keyboard do in the grid: moving, marking, copying, sorting, arranging and typing.
class Sheet : public SheetGrid {
    Q_OBJECT

public:
    explicit Sheet(ScriptRunner& runner);

    void copy(bool withNames);
    /// Changes the current table's settings, as one step of undo.
    void change(std::string label, const std::function<void(SheetSettings&)>& edit);

signals:
    void pasteRequested();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Grip : std::uint8_t { None, Cells, Heading, Edge };

    /// Empty for a key that is not ours.
    std::function<void()> actionFor(const QKeyEvent& key);
    /// The column whose right edge is there; -1 if none's is.
    int edgeAt(QPoint pixel) const;
    void sortBy(int column);
    void moveColumn(int from, int to);

    /// The start of the line that edits the cursor's cell; empty if it is not read yet. Throws Error if it is
    /// read-only.
    std::string cellLine() const;
    void startTyping(const std::optional<QString>& text);
    bool finishTyping();
    void stopTyping();

    ScriptRunner& m_runner;
    QLineEdit* m_editor = new QLineEdit(viewport());
    std::string m_editedCell;
    bool m_editsText = false;
    Grip m_grip = Grip::None;
    int m_gripped = 0;
    Asker m_copier{session(), "Copying"};
};

} // namespace milliard
