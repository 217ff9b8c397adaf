#include "widgets/actions/help_actions.h"

#include <QApplication>
#include <QMessageBox>
#include <QTextBrowser>

namespace milliard {
namespace {

/// The pages are the manual's own, built into the program.
void showPage(QWidget& window, const QString& title, const QString& page) {
    auto* browser = new QTextBrowser(&window);
    browser->setWindowFlag(Qt::Window);
    browser->setAttribute(Qt::WA_DeleteOnClose);
    browser->setWindowTitle(title);
    browser->setSource(QUrl("qrc:/docs/" + page), QTextDocument::MarkdownResource);
    browser->document()->setDocumentMargin(16);
    browser->resize(860, 680);
    browser->show();
}

void showAbout(QWidget& window) {
    QMessageBox::about(&window, "About Milliard",
                       QString("<h3>Milliard %1</h3><p>An explorer for tables of a billion rows.</p>"
                               "<p>Free software under the GNU General Public License, version 3 or later.</p>")
                           .arg(QApplication::applicationVersion()));
}

} // namespace

void addHelpActions(ActionRegistry& actions, QWidget& window) {
    actions.add({"help.window", "Using the &Window", {}, "F1", [&window] {
                     showPage(window, "Using the Window", "window.md");
                 }});
    actions.add(
        {"help.expressions", "&Expressions", {}, {}, [&window] { showPage(window, "Expressions", "expressions.md"); }});
    actions.add({"help.about", "&About Milliard", {}, {}, [&window] { showAbout(window); }});
}

} // namespace milliard
