#pragma once

#include "widgets/scripting/script_runner.h"

#include <QLineEdit>
#include <QPlainTextEdit>

namespace milliard {

/// Takes lines of the command language, and shows what they print. Up and Down bring back earlier ones.
class Console : public QWidget {
public:
    explicit Console(ScriptRunner& runner);

    /// Puts a line in the box, to be changed and run.
    void offer(const QString& line);

protected:
    bool eventFilter(QObject* input, QEvent* event) override;

private:
    void enter();
    void write(const QString& text, const QColor& colour);

    ScriptRunner& m_runner;
    QPlainTextEdit* m_output = new QPlainTextEdit;
    QLineEdit* m_input = new QLineEdit;
    QStringList m_entered;
    qsizetype m_recalled = 0;
};

} // namespace milliard
