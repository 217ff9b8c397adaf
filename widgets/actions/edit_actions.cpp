#include "widgets/actions/edit_actions.h"

#include "core/query/dialects/dialects.h"
#include "widgets/look/wording.h"

#include <QClipboard>
#include <QGuiApplication>

namespace milliard {

void addEditActions(Session& session, ActionRegistry& actions) {
    Document& document = session.document();
    QAction* undo = actions.add({"edit.undo", "&Undo", "undo", "Ctrl+Z", [&document] { document.undo(); },
                                 [&document] { return !document.undoLabel().empty(); }});
    QAction* redo = actions.add({"edit.redo", "&Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", [&document] { document.redo(); },
                                 [&document] { return !document.redoLabel().empty(); }});
    QObject::connect(&session, &Session::changed, undo, [&document, undo, redo] {
        undo->setText("&Undo " + qt(document.undoLabel()).replace("&", "&&"));
        redo->setText("&Redo " + qt(document.redoLabel()).replace("&", "&&"));
    });
    actions.add({"edit.stop", "&Stop Background Work", {}, "Ctrl+.", [&session] { session.cancelActivities(); }});
}

void addSelectActions(Session& session, ActionRegistry& actions) {
    const auto hasTable = [&session] { return session.table() != nullptr; };
    const auto hasSelection = [&session] { return session.selection() != nullptr; };
    const auto hasRows = [&session] {
        return session.selection() != nullptr && !session.selection()->selection.isBlank();
    };

    const auto addTool = [&](Tool tool, const QString& name, const QString& text, const QString& shortcut) {
        actions.add({"select." + name, text, name, shortcut, [&session, tool] { session.setTool(tool); }, hasTable,
                     [&session, tool] { return session.tool() == tool; }});
    };
    addTool(Tool::Pan, "pan", "&Pan", "V");
    addTool(Tool::Lasso, "lasso", "&Lasso", "L");
    addTool(Tool::Box, "box", "&Box", "R");
    addTool(Tool::Ellipse, "ellipse", "&Ellipse", "E");
    addTool(Tool::Polygon, "polygon", "Pol&ygon", "P");
    addTool(Tool::Wand, "wand", "Ma&gic Wand", "W");
    actions["select.wand"]->setIconText("Wand");

    const auto addWay = [&](Combine how, const QString& name, const QString& text, const QString& toolTip) {
        actions
            .add({"select." + name,
                  text,
                  name,
                  {},
                  [&session, how] { session.setCombine(how); },
                  hasTable,
                  [&session, how] { return session.combine() == how; }})
            ->setToolTip(toolTip);
    };
    addWay(Combine::Replace, "replace", "&Replace", "Replace the selection");
    addWay(Combine::Add, "add", "&Add", "Add to the selection (hold Shift)");
    addWay(Combine::Subtract, "subtract", "&Subtract", "Subtract from the selection (hold Ctrl)");
    addWay(Combine::Intersect, "intersect", "In&tersect", "Intersect with the selection (hold Shift and Ctrl)");

    const auto begin = [&session] {
        session.run(
            commands::setSelection(session.table()->id, session.table()->unusedName("selection"), {}, "New Selection"));
    };
    const auto invert = [&session] {
        session.run(session.select(session.selection()->selection.inverted(), Combine::Replace, "Invert Selection"));
    };
    const auto clear = [&session] { session.run(session.select({}, Combine::Replace, "Clear Selection")); };
    const auto remove = [&session] {
        session.run(commands::removeSelection(session.table()->id, session.selection()->name));
    };
    const auto keep = [&session] { session.run(commands::keepOnly(session.table()->id, session.selection()->name)); };
    const auto keepAll = [&session] { session.run(commands::keepAll(session.table()->id)); };
    actions.add({"select.new", "Ne&w Selection", "plus", "Ctrl+N", begin, hasTable});
    const auto refine = [&session] {
        session.run(commands::refineSelection(session.table()->id, session.selection()->name,
                                              session.table()->unusedName("cut"), {}));
    };
    actions.add({"select.refine", "Re&fine Selection", "refine", "Ctrl+R", refine, hasRows})
        ->setToolTip("Start a selection within this one (Ctrl+R)");
    actions.add({"select.invert", "&Invert", "invert", "Ctrl+I", invert, hasSelection});
    actions.add({"select.clear", "&Clear", {}, "Ctrl+Shift+A", clear, [&session, hasRows] {
                     return hasRows() && session.ownSelection() != nullptr;
                 }});
    actions.add({"select.remove", "Re&move Selection", "clear", "Del", remove,
                 [&session] { return session.ownSelection() != nullptr; }});
    actions.add({"select.keep", "&Keep Only These", "filter", "K", keep, hasRows});
    const auto addCopy = [&](Language language, const QString& name, const QString& text) {
        const auto copy = [&session, language, name] {
            const TableState& table = *session.table();
            QGuiApplication::clipboard()->setText(
                qt(translated(table, *table.where(session.selection()->rows()), language)));
            emit session.informed("Copied " + qt(session.selection()->name) + " as " + name);
        };
        actions.add(
            {"select.copy-" + name.toLower(), text, {}, {}, [&session, copy] { session.attempt(copy); }, hasRows});
    };
    addCopy(Language::Adql, "ADQL", "Copy Selection as AD&QL");
    addCopy(Language::Numpy, "numpy", "Copy Selection as nump&y");
    actions.add({"select.keep-all", "Show All Ro&ws", {}, "Shift+K", keepAll, [&session] {
                     return session.table() != nullptr && session.table()->filter;
                 }});
}

} // namespace milliard
