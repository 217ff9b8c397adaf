#pragma once

#include "widgets/controls/expression_edit.h"
#include "widgets/panels/column_painter.h"
#include "widgets/session/action_registry.h"

#include <QTreeWidget>

namespace milliard {

/// The current table's columns, to search and to drag onto axes, and the form that defines a virtual one.
class ColumnsPanel : public QWidget {
public:
    ColumnsPanel(Session& session, ActionRegistry& actions);

    QSize sizeHint() const override { return {200, 480}; }

protected:
    bool eventFilter(QObject* box, QEvent* event) override;

private:
    void addActions(ActionRegistry& actions);
    QWidget* makeForm();
    void followSession();
    void applySearch();

    /// Empty if none is chosen.
    std::string chosenName() const;
    const Definition* chosenVirtualColumn() const;
    /// With null, for a new column.
    void openForm(const Definition* column);
    void plotChosen();

    Session& m_session;
    QLineEdit* m_search = new QLineEdit;
    QTreeWidget* m_list;
    ColumnPainter* m_painter;
    QLineEdit* m_name = new QLineEdit;
    ExpressionEdit* m_formula = nullptr;
    QWidget* m_form;
    /// The virtual column that the form is changing.
    std::string m_edited;

    TableRef m_listedTable;
    std::vector<Definition> m_listedDefinitions;
};

} // namespace milliard
