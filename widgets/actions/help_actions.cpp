#include "widgets/actions/help_actions.h"

#include "widgets/dialogs/help_window.h"

#include <QApplication>
#include <QMessageBox>

namespace milliard {
namespace {

void showAbout(QWidget& window) {
    QMessageBox::about(&window, "About Milliard",
                       QString("<h3>Milliard %1</h3><p>An explorer for tables of a billion rows.</p>"
                               "<p>Free software under the GNU General Public License, version 3 or later.</p>")
                           .arg(QApplication::applicationVersion()));
}

} // namespace

void addHelpActions(ActionRegistry& actions, QWidget& window) {
    const auto add = [&](const QString& page, const QString& text, const QString& shortcut) {
        actions.add({"help." + page, text, {}, shortcut, [&window, page] {
                         (new HelpWindow(&window))->showPage(QUrl(page + ".md"));
                     }});
    };
    add("window", "&Manual", "F1");
    add("tutorial", "&Tutorial", {});
    add("workbench", "The Table &Workbench", {});
    add("check", "The &Data Check", {});
    add("adql", "AD&QL", {});
    add("aggregate", "Many &Group-bys and Streams", {});
    add("vo", "Archi&ves", {});
    add("federation", "&Matching across Archives", {});
    add("searches", "Cones, Images and Spect&ra", {});
    add("samp", "&About SAMP", {});
    add("engines", "Servers and &Clusters", {});
    add("scripts", "&Scripts", {});
    add("expressions", "&Expressions", {});
    add("functions", "&Functions", {});
    actions.add({"help.about", "&About Milliard", {}, {}, [&window] { showAbout(window); }});
}

} // namespace milliard
