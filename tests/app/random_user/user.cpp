#include "tests/app/random_user/user.h"

#include "tests/app/random_user/phrases.h"
#include "tests/app/random_user/vitals.h"
#include "widgets/controls/limits_edit.h"
#include "widgets/workbench/sheet.h"
#include "widgets/workbench/workbench.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSlider>

#include <fstream>

namespace milliard::test {
namespace {

/// No other action is left connected, so that no stray click can reach an archive, a hub, or the Parquet program.
const QRegularExpression harmless(R"(^((view|select|table|rows|analyse|window|edit|query)\..*|file\.(close|follow))$)");

constexpr std::size_t mostTables = 4;
constexpr std::int64_t mostRows = 20'000;
constexpr std::ptrdiff_t mostViews = 6;

void note(const QString& text) {
    say("  " + QString(text).replace('\n', "; ").toStdString());
}

void enter(QLineEdit& box, const QString& text) {
    note(box.accessibleName() + ": " + text);
    box.setFocus();
    box.selectAll();
    box.insert(text);
    QTest::keyClick(&box, Qt::Key_Return);
}

/// Free text goes only into boxes for expressions and limits: others may take it for the name of a star or a server.
QList<QWidget*> controlsIn(const QWidget& parent) {
    QList<QWidget*> controls = parent.findChildren<QWidget*>();
    controls.removeIf([](const QWidget* widget) {
        const bool isControl = std::ranges::any_of(std::array{"QAbstractButton", "QAbstractItemView", "QComboBox",
                                                              "QAbstractSpinBox", "QSlider", "milliard::LimitsEdit"},
                                                   [widget](const char* kind) { return widget->inherits(kind); }) ||
                               dynamic_cast<const ExpressionEdit*>(widget) != nullptr ||
                               dynamic_cast<const Sheet*>(widget) != nullptr;
        return !isControl || !widget->isVisible() || !widget->isEnabled() || widget->visibleRegion().isEmpty();
    });
    return controls;
}

} // namespace

RandomUser::RandomUser(WindowDriver& driver, QStringList sources) : m_driver(driver), m_sources(std::move(sources)) {
    for (QAction* action : driver.window.actions()) {
        if (harmless.match(action->objectName()).hasMatch()) {
            m_actions << action->objectName();
        } else {
            QObject::disconnect(action, &QAction::triggered, nullptr, nullptr);
        }
    }
    QObject::connect(&m_session, &Session::failed, &driver.window, [](const QString& why) { note("refused: " + why); });
}

void RandomUser::act(Dice dice) {
    static constexpr std::array<std::pair<int, void (RandomUser::*)()>, 13> habits{{{2, &RandomUser::open},
                                                                                    {1, &RandomUser::appendToFile},
                                                                                    {32, &RandomUser::runAction},
                                                                                    {18, &RandomUser::enterLine},
                                                                                    {1, &RandomUser::enterQuery},
                                                                                    {2, &RandomUser::editCell},
                                                                                    {15, &RandomUser::workPanel},
                                                                                    {1, &RandomUser::resize},
                                                                                    {7, &RandomUser::zoom},
                                                                                    {14, &RandomUser::drag},
                                                                                    {3, &RandomUser::clickView},
                                                                                    {2, &RandomUser::drawPolygon},
                                                                                    {2, &RandomUser::useWand}}};
    m_dice = dice;
    int percent = m_dice.from(0, 99);
    if (QWidget* popup = QApplication::activePopupWidget()) {
        popup->close();
    }
    if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
        answerDialog(*dialog);
    } else if (m_session.table() == nullptr) {
        m_dice.oneIn(3) ? trigger("edit.undo") : open();
    } else if (!makeRoom()) {
        const auto habit = std::ranges::find_if(habits, [&](const auto& each) { return (percent -= each.first) < 0; });
        (this->*habit->second)();
    }
    m_dice.oneIn(5) ? m_driver.settle() : maybePause();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void RandomUser::comeToRest() {
    m_driver.settle();
    while (QWidget* top = QApplication::activePopupWidget() != nullptr ? QApplication::activePopupWidget()
                                                                       : QApplication::activeModalWidget()) {
        top->close();
        m_driver.settle();
    }
    // What was cancelled waits for the user's next move.
    if (std::exchange(m_hasCancelled, false) && m_session.table() != nullptr) {
        m_session.setTable(m_session.table()->id);
        for (const ViewSettings& view : m_session.workspace().views) {
            m_session.navigate(view.id, [](Navigation&) {});
        }
        m_driver.settle();
    }
}

void RandomUser::quit() {
    if (m_session.table() != nullptr && QApplication::activeModalWidget() == nullptr) {
        enterLine();
        maybePause();
    }
    note(QString("quit with %1 jobs under way").arg(m_session.activities().size()));
    m_driver.window.close();
    if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
        box->button(m_dice.among({QMessageBox::Save, QMessageBox::Discard}))->click();
        QCoreApplication::processEvents();
    }
}

bool RandomUser::makeRoom() {
    const Workspace& workspace = m_session.workspace();
    if (workspace.tables.size() > mostTables || m_session.table()->info().rows > mostRows) {
        if (m_session.table()->info().rows <= mostRows) {
            m_session.setTable(m_dice.among(workspace.tables).id);
        }
        const std::size_t before = workspace.tables.size();
        trigger("file.close");
        // One that another's layer or selection uses has to stay.
        return workspace.tables.size() < before;
    }
    if (std::ranges::count(workspace.views, m_session.table()->id, &ViewSettings::table) > mostViews) {
        m_session.setView(m_dice.among(workspace.views).id);
        trigger("view.close");
        return true;
    }
    return false;
}

void RandomUser::open() {
    const QString source = m_dice.among(m_sources);
    note("open " + source);
    m_driver.window.files().open(source);
}

void RandomUser::appendToFile() {
    note("append to few.csv");
    std::ofstream("few.csv", std::ios::app)
        << fmt::format("{},{},{},1\n", m_dice.from(0, 3000), m_dice.from(0, 359), m_dice.from(-89, 89));
}

void RandomUser::runAction() {
    const QString id = m_dice.oneIn(4) ? m_dice.among({"edit.undo", "edit.undo", "edit.undo", "edit.redo", "edit.redo",
                                                       "edit.stop", "select.new", "view.home"})
                                       : m_dice.among(m_actions);
    trigger(id);
}

void RandomUser::trigger(const QString& id) {
    QAction* action = m_driver.window.registry()[id];
    note(id + (action->isEnabled() ? "" : ", which is off"));
    m_hasCancelled |= id == "edit.stop";
    // With the keyboard anywhere else, a letter might be typed into a box.
    const bool isOnCanvas = dynamic_cast<PlotCanvas*>(QApplication::focusWidget()) != nullptr;
    if (isOnCanvas && m_driver.window.isActiveWindow() && !action->shortcut().isEmpty()) {
        QTest::keySequence(m_driver.window.windowHandle(), action->shortcut());
    } else if (action->isEnabled()) {
        action->trigger();
    }
}

void RandomUser::enterLine() {
    enter(m_driver.named<QLineEdit>("Console"), Phrases(m_session, m_dice).line());
}

void RandomUser::enterQuery() {
    const QString query = Phrases(m_session, m_dice).query();
    note(query);
    m_driver.named<QPlainTextEdit>("ADQL query").setPlainText(query);
    trigger("query.run");
}

void RandomUser::editCell() {
    for (const char* id : {"window.rows", "table.unlock"}) {
        if (!m_driver.window.registry()[id]->isChecked()) {
            trigger(id);
        }
    }
    m_driver.settle();
    auto& sheet = m_driver.named<Sheet>("Rows");
    if (!sheet.viewport()->visibleRegion().isEmpty()) {
        QTest::mouseClick(m_driver.window.windowHandle(), Qt::LeftButton, {}, somePixel(*sheet.viewport()));
        maybePause();
        QTest::keyClick(&sheet, Qt::Key_Return);
        maybePause();
    }
    if (auto& cell = m_driver.named<QLineEdit>("Cell"); cell.isVisible()) {
        enter(cell, m_dice.among({"7", "-0.5", "1e30", "", "text"}));
    }
}

void RandomUser::workPanel() {
    QList<QWidget*> panels{&m_driver.window.views()};
    for (QWidget* part : m_driver.window.findChildren<QWidget*>()) {
        if (part->inherits("QDockWidget") || dynamic_cast<Workbench*>(part) != nullptr) {
            panels << part;
        }
    }
    panels.removeIf([](const QWidget* panel) { return controlsIn(*panel).isEmpty(); });
    // The widgets' order changes as they are raised, and the order of their places does not.
    const auto placeOf = [](const QWidget* widget) {
        return std::pair(widget->mapToGlobal(QPoint()).x(), widget->mapToGlobal(QPoint()).y());
    };
    std::ranges::stable_sort(panels, {}, placeOf);
    QList<QWidget*> controls = controlsIn(*m_dice.among(panels));
    std::ranges::stable_sort(controls, {}, placeOf);
    work(*m_dice.among(controls));
}

void RandomUser::work(QWidget& control) {
    const auto* button = qobject_cast<QAbstractButton*>(&control);
    note(QString("work the %1 '%2'")
             .arg(control.metaObject()->className(), button != nullptr ? button->text() : control.accessibleName()));
    const QPointer<QWindow> window = control.window()->windowHandle();
    const QPointer<QWidget> alive = &control;
    if (auto* box = dynamic_cast<ExpressionEdit*>(&control)) {
        enter(*box, Phrases(m_session, m_dice).expression());
    } else if (qobject_cast<LimitsEdit*>(&control) != nullptr) {
        enter(*m_dice.among(control.findChildren<QLineEdit*>()), m_dice.among({"0", "-3", "17.5", "1e308", "1e-320"}));
    } else if (button != nullptr) {
        QTest::mouseClick(window, Qt::LeftButton, {}, somePixel(control));
    } else if (const auto* area = qobject_cast<QAbstractScrollArea*>(&control)) {
        const QPoint pixel = somePixel(*area->viewport());
        m_dice.oneIn(4) ? QTest::mouseDClick(window, Qt::LeftButton, {}, pixel)
                        : QTest::mouseClick(window, m_dice.oneIn(8) ? Qt::RightButton : Qt::LeftButton, {}, pixel);
    }
    const bool takesArrows = alive && (alive->inherits("QAbstractScrollArea") || alive->inherits("QComboBox") ||
                                       alive->inherits("QAbstractSpinBox") || alive->inherits("QSlider"));
    const Qt::Key key = m_dice.among({Qt::Key_Down, Qt::Key_Down, Qt::Key_Up, Qt::Key_PageDown});
    for (int presses = takesArrows ? m_dice.from(1, 3) : 0; presses > 0 && alive; --presses) {
        QTest::keyClick(alive.data(), key);
    }
}

void RandomUser::answerDialog(QDialog& dialog) {
    note("answer " + dialog.windowTitle());
    const QPointer<QDialog> alive = &dialog;
    const auto* buttons = dialog.findChild<QDialogButtonBox*>();
    if (buttons != nullptr && qobject_cast<QFileDialog*>(&dialog) == nullptr && !m_dice.oneIn(6)) {
        QCoreApplication::processEvents();
        for (int changes = m_dice.from(0, 3); changes > 0 && alive && alive->isVisible(); --changes) {
            QList<QWidget*> controls = controlsIn(dialog);
            controls.removeIf([](const QWidget* control) { return control->inherits("QPushButton"); });
            if (!controls.isEmpty()) {
                work(*m_dice.among(controls));
            }
        }
        if (alive && alive->isVisible()) {
            QTest::keyClick(&dialog, Qt::Key_Return);
        }
    }
    if (alive && alive->isVisible()) {
        alive->close();
    }
    m_driver.window.activateWindow();
}

void RandomUser::resize() {
    const QSize size{m_dice.from(700, 1400), m_dice.from(450, 850)};
    note(QString("resize to %1 by %2").arg(size.width()).arg(size.height()));
    m_driver.window.resize(size);
}

View* RandomUser::someView() {
    QList<View*> shown;
    for (std::size_t index = 0; index < m_session.workspace().views.size(); ++index) {
        if (View& view = m_driver.view(index); view.isVisible() && !view.visibleRegion().isEmpty()) {
            shown << &view;
        }
    }
    View* view = shown.isEmpty() ? nullptr : m_dice.among(shown);
    if (view != nullptr) {
        note(QString("in view %1, %2")
                 .arg(static_cast<int>(view->settings().id))
                 .arg(QString::fromStdString(view->settings().script())));
    }
    return view;
}

QPoint RandomUser::somePixel(const QWidget& widget) {
    const QRect seen = widget.visibleRegion().boundingRect();
    const auto within = [this](int first, int length) {
        return first + length * (m_dice.from(0, 499) + m_dice.from(0, 499)) / 1000;
    };
    return widget.mapTo(widget.window(), QPoint{within(seen.left(), seen.width()), within(seen.top(), seen.height())});
}

void RandomUser::maybePause() {
    if (m_dice.oneIn(2)) {
        QCoreApplication::processEvents();
    } else if (m_dice.oneIn(3)) {
        QTest::qWait(m_dice.from(1, 20));
    }
}

} // namespace milliard::test
