#include "app/gui/menus.h"

#include "widgets/controls/mnemonics.h"
#include "widgets/views/view_kinds.h"

#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace milliard {
namespace {

QStringList newViewIds() {
    QStringList ids;
    std::ranges::transform(viewMakers(), std::back_inserter(ids), &ViewMaker::actionId);
    return ids;
}

} // namespace

QMenu* buildMenus(QMainWindow& window, const ActionRegistry& actions, FileActions& files) {
    const auto addMenu = [&actions](auto* parent, const QString& title, const QStringList& ids) {
        QMenu* menu = parent->addMenu(title);
        actions.fill(*menu, ids);
        return menu;
    };
    QMenu* file = addMenu(window.menuBar(), "&File",
                          {"file.open", "file.open-folder", "file.open-database", "file.open-url", "file.import"});
    files.listRecentIn(*file->addMenu("Open &Recent"));
    actions.fill(*file, {"file.demo",
                         "-",
                         "file.open-workspace",
                         "file.continue",
                         "file.save-workspace",
                         "file.save-workspace-as",
                         "-",
                         "file.run-script",
                         "file.save-script",
                         "-",
                         "table.save",
                         "file.export-selection",
                         "file.export-table",
                         "view.save-image",
                         "view.save-bins",
                         "view.save-healpix",
                         "-",
                         "file.follow",
                         "file.reopen",
                         "file.close",
                         "file.quit"});
    addMenu(window.menuBar(), "&Edit",
            {"edit.undo", "edit.redo", "-", "view.copy-image", "view.copy-script", "rows.copy", "rows.copy-named",
             "select.copy-adql", "select.copy-numpy", "-", "edit.stop", "window.preferences"});

    const QStringList axes{"view.log-x", "view.log-y",        "view.flip-x", "view.flip-y",
                           "view.swap",  "view.equal-aspect", "view.limits"};
    const QStringList wraps{"view.wrap-none", "view.wrap-180", "view.wrap-360", "view.wrap-other"};
    QMenu* view = addMenu(window.menuBar(), "&View",
                          newViewIds() + QStringList{"view.add-layer", "-", "view.home", "view.fit",
                                                     "view.fit-selection", "view.back", "view.forward", "-"});
    addMenu(view, "&Axes", axes + QStringList{"view.log-z", "view.flip-z", "-"} + wraps);
    addMenu(view, "Sk&y", {"view.grid", "view.image", "view.remove-image", "view.add-cells"});
    addMenu(view, "Histo&gram", {"view.narrower", "view.wider", "view.cumulative", "view.normalised"});
    actions.fill(*view, {"view.lock-colours", "view.bins", "-", "view.maximise", "view.detach", "view.close", "-",
                         "window.rows", "window.statistics", "window.cuts", "window.header", "window.check",
                         "window.query", "window.history", "-", "window.panel-left", "window.panel-right"});
    addMenu(view, "&Theme", {"window.system", "window.light", "window.dark"});

    addMenu(window.menuBar(), "&Select",
            {"select.pan",
             "select.lasso",
             "select.box",
             "select.ellipse",
             "select.polygon",
             "select.wand",
             "select.expression",
             "select.ids",
             "select.cone",
             "select.outliers",
             "select.slab",
             "-",
             "select.replace",
             "select.add",
             "select.subtract",
             "select.intersect",
             "-",
             "select.invert",
             "select.clear",
             "select.keep",
             "select.keep-all",
             "-",
             "select.new",
             "select.refine",
             "select.rename",
             "select.colour",
             "select.visible",
             "select.remove"});
    addMenu(window.menuBar(), "&Table",
            {"table.find-column",
             "table.show-column",
             "table.plot-column",
             "-",
             "table.new-column",
             "table.edit-column",
             "table.remove-column",
             "-",
             "rows.go",
             "rows.find",
             "rows.selected",
             "table.columns",
             "rows.freeze",
             "rows.hide",
             "table.format",
             "-",
             "table.unlock",
             "rows.append",
             "table.set",
             "table.labels",
             "table.keyword",
             "-",
             "table.rename"});
    QMenu* analyse = addMenu(window.menuBar(), "&Analyse",
                             {"window.statistics", "window.cuts", "window.special", "window.planes", "analyse.clumps",
                              "-", "analyse.check", "analyse.nullify", "-"});
    actions.fill(*analyse, {"analyse.copy", "analyse.sort", "analyse.group", "-", "analyse.join", "analyse.match", "-",
                            "analyse.cluster", "analyse.classify", "-", "window.query", "query.run"});
    QMenu* vo = addMenu(window.menuBar(), "V&O",
                        {"vo.tap", "vo.cone", "vo.images", "vo.spectra", "vo.registry", "-", "vo.row-image",
                         "vo.row-spectrum", "-", "vo.nodes", "vo.sign-in", "-"});
    addMenu(vo, "SA&MP",
            {"samp.connect", "samp.announce", "-", "samp.table", "samp.selection", "samp.row", "samp.position",
             "samp.centre", "-", "help.samp"});
    addMenu(window.menuBar(), "&Help",
            {"help.window", "help.tutorial", "help.workbench", "help.check", "help.adql", "help.aggregate", "help.vo",
             "help.federation", "help.searches", "help.engines", "help.scripts", "help.expressions", "help.functions",
             "-", "help.about"});

    auto* context = new QMenu(&window);
    context->setObjectName("view menu");
    actions.fill(*context, QStringList{"view.home", "view.fit", "view.fit-selection", "-"} + axes);
    addMenu(context, "&Wrap Point", wraps);
    actions.fill(*context,
                 {"-", "view.add-layer", "view.copy-image", "view.copy-script", "view.save-image", "view.save-bins"});
    settleMnemonics(window.findChildren<QMenu*>());
    return context;
}

void buildToolBar(QMainWindow& window, const ActionRegistry& actions) {
    QToolBar* bar = window.addToolBar("Tools");
    bar->setObjectName("Tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    QStringList labelled{"select.pan", "select.lasso", "select.box", "select.ellipse", "select.polygon", "select.wand"};
    actions.fill(*bar, QStringList{"file.open", "edit.undo", "edit.redo", "-"} + labelled +
                           QStringList{"-", "select.replace", "select.add", "select.subtract", "select.intersect", "-",
                                       "view.home", "view.fit", "-"} +
                           newViewIds());
    for (const ViewMaker& maker : viewMakers()) {
        if (!maker.toolText.isEmpty()) {
            labelled << maker.actionId();
        }
    }
    for (const QString& id : std::as_const(labelled)) {
        qobject_cast<QToolButton*>(bar->widgetForAction(actions[id]))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spacer);
    actions.fill(*bar, {"window.panel-left", "window.panel-right"});
}

} // namespace milliard
