#pragma once

#include "tests/app/random_user/dice.h"
#include "tests/app/window_driver.h"

namespace milliard::test {

/// Works a window at random, and says what it does. It waits for nothing, and leaves alone all that could reach the
/// network or another program.
class RandomUser {
public:
    /// It opens `sources`, and may change them.
    RandomUser(WindowDriver& driver, QStringList sources);

    void act(Dice dice);
    /// Closes what is open on top of the window, and has it take up any work that was cancelled.
    void comeToRest();
    void quit();

private:
    void open();
    void appendToFile();
    void runAction();
    void trigger(const QString& id);
    void enterLine();
    void enterQuery();
    void editCell();
    void workPanel();
    void resize();

    void zoom();
    void drag();
    void clickView();
    void drawPolygon();
    void useWand();

    bool makeRoom();
    void answerDialog(QDialog& dialog);
    void work(QWidget& control);
    /// Null if none is on show.
    View* someView();
    /// In the pixels of the widget's window.
    QPoint somePixel(const QWidget& widget);
    void turnWheel(QWindow& window, QPoint pixel, int notches);
    /// Lets events and answers in, or not.
    void maybePause();

    WindowDriver& m_driver;
    Session& m_session = m_driver.session;
    QStringList m_sources;
    QStringList m_actions;
    Dice m_dice{0, 0};
    bool m_hasCancelled = false;
};

} // namespace milliard::test
