#include "widgets/controls/mnemonics.h"

#include <QKeyEvent>

#include <map>

namespace milliard {
namespace {

class LettersFirst : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* /*menu*/, QEvent* event) override {
        if (event->type() == QEvent::ShortcutOverride &&
            static_cast<QKeyEvent*>(event)->modifiers() == Qt::NoModifier) {
            event->accept();
            return true;
        }
        return false;
    }
};

} // namespace

void settleMnemonics(const QList<QMenu*>& menus) {
    // An action may stand in several menus.
    std::map<const QObject*, QString> taken;
    const auto claim = [&taken](const QAction& action, QChar letter) {
        const QObjectList places = action.associatedObjects();
        const auto hasIt = [&](const QObject* place) {
            return place->inherits("QMenu") && taken[place].contains(letter, Qt::CaseInsensitive);
        };
        if (!letter.isLetterOrNumber() || std::ranges::any_of(places, hasIt)) {
            return false;
        }
        for (const QObject* place : places) {
            taken[place] += letter;
        }
        return true;
    };

    QList<QAction*> met;
    QList<QAction*> waiting;
    for (QMenu* menu : menus) {
        menu->installEventFilter(new LettersFirst(menu));
        for (QAction* action : menu->actions()) {
            // Such as a recent file's name, which is the user's text.
            if (action->objectName().isEmpty() && action->menu() == nullptr) {
                continue;
            }
            const qsizetype mark = action->text().indexOf('&');
            if (!met.contains(action) && (mark < 0 || !claim(*action, action->text().at(mark + 1)))) {
                waiting << action;
            }
            met << action;
        }
    }
    for (QAction* action : std::as_const(waiting)) {
        QString text = action->text().remove('&');
        const auto letter = std::find_if(text.cbegin(), text.cend(), [&](QChar each) { return claim(*action, each); });
        action->setText(letter != text.cend() ? text.insert(letter - text.cbegin(), '&') : text);
    }
}

} // namespace milliard
