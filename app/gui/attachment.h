#pragma once

#include "app/gui/main_window.h"

namespace milliard {

/// Ties the window to the program that started it. It runs that program's script, prints a line of JSON whenever the
/// selections of the script's first table change, and closes the window when standard input ends.
class Attachment : public QObject {
public:
    Attachment(MainWindow& window, const std::string& script);

    /// Why the script stopped early, which also ends the application; empty if it did not.
    const std::string& failure() const { return m_failure; }

private:
    void begin(const std::string& error);
    void report();

    Session& m_session;
    TableId m_table{};
    TableRef m_asOpened;
    std::string m_current;
    std::string m_reported;
    std::string m_failure;
};

} // namespace milliard
